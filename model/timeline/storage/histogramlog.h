#pragma once

#include "model/metrics/histogram.h"
#include "model/timeline/storage/countlog.h"

#include <map>

namespace leaseline {

/// Named histograms over time, to be added up over any range.
class HistogramLog {
public:
    /// Times must not fall.
    void add(Instant time, const QString& name, const metrics::Histogram& histogram);
    /// Of those that were added after the range's start, up to its end.
    std::map<QString, metrics::Histogram> sum(Span range) const;

private:
    /// Upper, then lower.
    using Bounds = std::pair<double, double>;

    /// For each name and bucket, its key in `m_counts`.
    std::map<QString, std::map<Bounds, size_t>> m_keys;
    size_t m_keyCount = 0;
    CountLog m_counts;
};

} // namespace leaseline
