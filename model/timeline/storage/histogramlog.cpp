#include "model/timeline/storage/histogramlog.h"

namespace leaseline {

void HistogramLog::add(Instant time, const QString& name, const metrics::Histogram& histogram)
{
    if (histogram.isEmpty())
        return;
    auto& keys = m_keys[name];
    for (const auto& bucket : histogram.buckets()) {
        const auto [key, isNew] = keys.try_emplace({bucket.upperBound, bucket.lowerBound}, m_keyCount);
        m_keyCount += isNew ? 1 : 0;
        m_counts.add(time, key->second, bucket.count);
    }
}

std::map<QString, metrics::Histogram> HistogramLog::sum(Span range) const
{
    const auto counts = m_counts.sum(range);
    std::map<QString, metrics::Histogram> sums;
    for (const auto& [name, keys] : m_keys) {
        for (const auto& [bounds, key] : keys) {
            if (key < counts.size() && counts[key] > 0)
                sums[name] += {bounds.second, bounds.first, counts[key]};
        }
    }
    return sums;
}

} // namespace leaseline
