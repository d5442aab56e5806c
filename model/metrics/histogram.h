#pragma once

#include <optional>
#include <span>
#include <vector>

namespace leaseline::metrics {

struct Quantile {
    double value = 0;
    /// The true value is unknown, and more than `value`.
    bool aboveTopBucket = false;
};

/// Counts in buckets, of which only those in use are kept. Histograms add up; quantiles never do.
class Histogram {
public:
    struct CumulativeBucket {
        double upperBound = 0;
        double count = 0;
    };

    struct Bucket {
        double lowerBound = 0;
        double upperBound = 0;
        double count = 0;
    };

    /// Takes buckets in rising order. Without a last bound of +Inf the histogram is empty, as in Prometheus.
    static Histogram fromCumulative(std::span<const CumulativeBucket> buckets);

    Histogram& operator+=(const Histogram& other);

    Histogram& operator+=(const Bucket& bucket);
    const std::vector<Bucket>& buckets() const { return m_buckets; }
    double count() const;
    bool isEmpty() const { return m_buckets.empty(); }

    /// Interpolates as Prometheus's `histogram_quantile` does, for a share above 0 and up to 1.
    std::optional<Quantile> quantile(double share) const;
    /// The bucket that holds that quantile, which is all that the counts prove of it.
    std::optional<Bucket> bucketOf(double share) const;

private:
    std::vector<Bucket> m_buckets;
};

} // namespace leaseline::metrics
