#pragma once

#include "model/analysis/countlog.h"
#include "model/metrics/histogram.h"

#include <map>

namespace leaseline::analysis {

/// Named histograms over time, to be added up over any range.
class HistogramLog {
public:
    /// Times must not fall.
    void add(Instant time, const QString& name, const metrics::Histogram& histogram);
    /// Of those that were added after the range's start, up to its end.
    std::map<QString, metrics::Histogram> sum(Span range) const;

private:
    struct Key {
        QString name;
        double lowerBound = 0;
        double upperBound = 0;
    };

    std::vector<Key> m_keys;
    std::map<QString, std::vector<quint32>> m_keysByName;
    CountLog m_counts;
};

} // namespace leaseline::analysis
