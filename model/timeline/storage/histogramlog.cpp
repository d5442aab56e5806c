#include "model/timeline/storage/histogramlog.h"

namespace leaseline {

void HistogramLog::add(Instant time, const QString& name, const metrics::Histogram& histogram)
{
    if (histogram.isEmpty())
        return;
    // The keys are edited only for a new bucket, so that snapshots go on sharing them.
    const auto known = m_keys.find(name);
    auto keys = known != m_keys.end() ? known->second : SharedMap<Bounds, size_t>();
    const size_t keysBefore = m_keyCount;
    for (const auto& bucket : histogram.buckets()) {
        const Bounds bounds{bucket.upperBound, bucket.lowerBound};
        auto key = keys.find(bounds);
        if (key == keys.end())
            key = keys.edit().emplace(bounds, m_keyCount++).first;
        m_counts.add(time, key->second, bucket.count);
    }
    if (m_keyCount != keysBefore)
        m_keys.edit()[name] = keys;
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
