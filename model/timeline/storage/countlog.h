#pragma once

#include "model/base/times.h"
#include "model/timeline/storage/history.h"

#include <vector>

namespace leaseline {

/// Counts by key over time, at about two bytes each, to be added up over any range.
class CountLog {
public:
    /// Times must never decrease. Number the keys from 0 without large holes, since `sum` has a place for each.
    void add(Instant time, size_t key, double count);
    /// The totals of what was added after the range's start and up to its end, indexed by key. Key 0, and every key
    /// that was ever added, is a valid index.
    std::vector<double> sum(Span range) const;

private:
    /// A place at which reading can begin.
    struct Landmark {
        Instant time;
        std::ptrdiff_t offset = 0;
    };

    void beginMoment(Instant time);
    void write(quint64 number);

    /// Pairs of numbers, at seven bits to a byte. A 0 begins a moment, and is followed by the step of the time, which
    /// is 0 at a landmark. Any other is the step of the key within the moment, and is followed by the count.
    History<quint8> m_bytes;
    History<Landmark> m_landmarks;
    size_t m_moments = 0;
    Instant m_time;
    size_t m_key = 0;
    size_t m_keyCount = 1;
};

} // namespace leaseline
