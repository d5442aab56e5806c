#pragma once

#include "model/base/times.h"
#include "model/timeline/storage/history.h"

#include <vector>

namespace leaseline {

/// Counts by key over time, at four bytes each, to be added up over any range.
class CountLog {
public:
    /// Times must never decrease. Number the keys from 0 without large holes: a key of 2,048 or more takes more bytes.
    void add(Instant time, size_t key, double count);
    /// The totals of what was added after the range's start and up to its end, indexed by key. Every key that was
    /// ever added is a valid index.
    std::vector<double> sum(Span range) const;

private:
    static constexpr int keyBits = 11;

    /// A key that does not fit is spread over several entries. All but the last have a count of 0.
    struct Entry {
        quint32 key : keyBits;
        quint32 count : 21;
    };
    struct Moment {
        Instant time;
        /// The index of the first entry that was added at this time.
        std::ptrdiff_t first = 0;
    };

    History<Entry> m_entries;
    History<Moment> m_moments;
    size_t m_keyCount = size_t(1) << keyBits;
};

} // namespace leaseline
