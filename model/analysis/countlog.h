#pragma once

#include "model/analysis/history.h"
#include "model/base/times.h"

#include <vector>

namespace leaseline::analysis {

/// Counts by key over time, at four bytes each, to be added up over any range.
class CountLog {
public:
    static constexpr size_t keyLimit = 2048;

    /// Times must not fall. A key that is not below the limit is left out.
    void add(Instant time, size_t key, double count);
    /// By key, of what was added after the range's start, up to its end.
    std::vector<double> sum(Span range) const;

private:
    struct Entry {
        quint32 key : 11;
        quint32 count : 21;
    };
    struct Moment {
        Instant time;
        /// Where its entries start.
        std::ptrdiff_t first = 0;
    };

    History<Entry> m_entries;
    History<Moment> m_moments;
};

} // namespace leaseline::analysis
