#pragma once

#include "model/base/times.h"
#include "model/timeline/storage/history.h"

#include <vector>

namespace leaseline {

/// Counts by key over time, at four bytes each, to be added up over any range.
class CountLog {
public:
    /// Times must not fall. Keys should be numbered from 0 without large holes. One from 2,048 up takes more bytes.
    void add(Instant time, size_t key, double count);
    /// By key, of what was added after the range's start, up to its end. Every key that was ever added has a place.
    std::vector<double> sum(Span range) const;

private:
    static constexpr int keyBits = 11;

    /// An entry that counts nothing holds the higher bits of the next one's key.
    struct Entry {
        quint32 key : keyBits;
        quint32 count : 21;
    };
    struct Moment {
        Instant time;
        /// Where its entries start.
        std::ptrdiff_t first = 0;
    };

    History<Entry> m_entries;
    History<Moment> m_moments;
    size_t m_keys = size_t(1) << keyBits;
};

} // namespace leaseline
