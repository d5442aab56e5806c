#pragma once

#include "model/base/times.h"

#include <vector>

namespace leaseline {

/// Counts pods' waits in buckets that are each 2% wider than the one before. A bucket's middle is therefore within 1%
/// of every wait in it.
struct WaitHistogram {
    struct Bucket {
        /// Holds waits from 1.02^index microseconds up to the next bucket.
        int index = 0;
        int count = 0;
    };

    /// Only the buckets that are not empty, in rising order.
    std::vector<Bucket> buckets;
    Duration longest = 0s;

    /// How far a quantile may be from the true one, as a factor.
    static constexpr double precision = 1.01;

    void add(Duration wait, int count = 1);
    WaitHistogram& operator+=(const WaitHistogram& other);
    qint64 count() const;
    /// Those of its waits that are longer than so many seconds.
    WaitHistogram longerThan(double seconds) const;
    /// In seconds.
    std::optional<double> mean() const;
    /// In seconds, by nearest rank.
    std::optional<double> quantile(double share) const;
};

} // namespace leaseline
