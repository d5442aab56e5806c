#include "model/analysis/histogramlog.h"

namespace leaseline::analysis {

namespace {

constexpr quint32 keyMask = (1U << 11) - 1;
constexpr quint32 countMask = (1U << 21) - 1;
/// No scheduler comes near this between two scrapes, and it bounds what a false count can take.
constexpr double largestCount = 1e9;

} // namespace

void HistogramLog::add(Instant time, const QString& name, const metrics::Histogram& histogram)
{
    if (histogram.isEmpty())
        return;
    if (m_moments.empty() || m_moments.back().time != time)
        m_moments.push_back({time, m_entries.size()});

    auto& known = m_keysByName[name];
    for (const auto& bucket : histogram.buckets()) {
        auto key = std::ranges::find_if(known, [&](quint32 each) {
            return m_keys[each].upperBound == bucket.upperBound && m_keys[each].lowerBound == bucket.lowerBound;
        });
        if (key == known.end()) {
            if (m_keys.size() > keyMask)
                continue;
            key = known.insert(key, quint32(m_keys.size()));
            m_keys.push_back({name, bucket.lowerBound, bucket.upperBound});
        }
        for (auto left = quint32(std::llround(std::min(bucket.count, largestCount))); left > 0;
             left -= m_entries.back().count)
            m_entries.push_back({*key & keyMask, std::min(left, countMask) & countMask});
    }
}

std::map<QString, metrics::Histogram> HistogramLog::sum(Span range) const
{
    const auto placeAfter = [this](Instant time) {
        const auto next = std::ranges::upper_bound(m_moments, time, {}, &Moment::time);
        return next == m_moments.end() ? m_entries.size() : next->first;
    };
    std::vector<double> counts(m_keys.size());
    for (size_t place = placeAfter(range.from), end = placeAfter(range.to); place < end; ++place)
        counts[m_entries[place].key] += m_entries[place].count;

    std::map<QString, metrics::Histogram> sums;
    for (size_t key = 0; key < m_keys.size(); ++key) {
        if (counts[key] > 0)
            sums[m_keys[key].name] += {m_keys[key].lowerBound, m_keys[key].upperBound, counts[key]};
    }
    return sums;
}

} // namespace leaseline::analysis
