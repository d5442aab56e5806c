#pragma once

#include "model/base/times.h"
#include "model/metrics/histogram.h"

#include <map>

namespace leaseline::analysis {

/// Named histograms over time, at four bytes for each bucket in use, to be added up over any range.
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
    struct Entry {
        quint32 key : 11;
        quint32 count : 21;
    };
    struct Moment {
        Instant time;
        /// Where its entries start.
        size_t first = 0;
    };

    std::vector<Key> m_keys;
    std::map<QString, std::vector<quint32>> m_keysByName;
    std::vector<Entry> m_entries;
    std::vector<Moment> m_moments;
};

} // namespace leaseline::analysis
