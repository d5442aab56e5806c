#pragma once

#include "model/metrics/histogram.h"
#include "model/timeline/storage/copyonwrite.h"
#include "model/timeline/storage/countlog.h"

#include <map>

namespace leaseline {

/// Named histograms over time, to be added up over any range.
class HistogramLog {
public:
    /// Times must never decrease.
    void add(Instant time, const QString& name, const metrics::Histogram& histogram);
    /// For each name, the sum of the histograms that were added after the range's start and up to its end.
    std::map<QString, metrics::Histogram> sum(Span range) const;

private:
    /// A bucket's upper bound, then its lower bound.
    using Bounds = std::pair<double, double>;

    /// For each name and bucket, its key in `m_counts`.
    SharedMap<QString, SharedMap<Bounds, size_t>> m_keys;
    size_t m_keyCount = 0;
    CountLog m_counts;
};

} // namespace leaseline
