#include "model/analysis/histogramlog.h"

namespace leaseline::analysis {

void HistogramLog::add(Instant time, const QString& name, const metrics::Histogram& histogram)
{
    if (histogram.isEmpty())
        return;
    auto& known = m_keysByName[name];
    for (const auto& bucket : histogram.buckets()) {
        auto key = std::ranges::find_if(known, [&](quint32 each) {
            return m_keys[each].upperBound == bucket.upperBound && m_keys[each].lowerBound == bucket.lowerBound;
        });
        if (key == known.end()) {
            if (m_keys.size() == CountLog::keyLimit)
                continue;
            key = known.insert(key, quint32(m_keys.size()));
            m_keys.push_back({name, bucket.lowerBound, bucket.upperBound});
        }
        m_counts.add(time, *key, bucket.count);
    }
}

std::map<QString, metrics::Histogram> HistogramLog::sum(Span range) const
{
    const auto counts = m_counts.sum(range);
    std::map<QString, metrics::Histogram> sums;
    for (size_t key = 0; key < m_keys.size(); ++key) {
        if (counts[key] > 0)
            sums[m_keys[key].name] += {m_keys[key].lowerBound, m_keys[key].upperBound, counts[key]};
    }
    return sums;
}

} // namespace leaseline::analysis
