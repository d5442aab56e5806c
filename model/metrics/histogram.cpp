#include "model/metrics/histogram.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace leaseline::metrics {

Histogram Histogram::fromCumulative(std::span<const CumulativeBucket> buckets)
{
    Histogram histogram;
    if (buckets.size() < 2 || !std::isinf(buckets.back().upperBound))
        return histogram;
    histogram.m_buckets.reserve(buckets.size());
    double below = 0;
    double lowerBound = std::min(0.0, buckets.front().upperBound);
    for (const auto& [upperBound, count] : buckets) {
        if (count > below && std::isfinite(count)) {
            histogram.m_buckets.push_back({lowerBound, upperBound, count - below});
            below = count;
        }
        if (std::isfinite(upperBound))
            lowerBound = upperBound;
    }
    return histogram;
}

Histogram& Histogram::operator+=(const Histogram& other)
{
    for (const auto& bucket : other.m_buckets)
        *this += bucket;
    return *this;
}

Histogram& Histogram::operator+=(const Bucket& bucket)
{
    const auto place = std::ranges::lower_bound(m_buckets, bucket.upperBound, {}, &Bucket::upperBound);
    if (place == m_buckets.end() || place->upperBound != bucket.upperBound) {
        m_buckets.insert(place, bucket);
        return *this;
    }
    // Two releases may differ in their bounds. Only the wider bucket holds the counts of both.
    place->lowerBound = std::min(place->lowerBound, bucket.lowerBound);
    place->count += bucket.count;
    return *this;
}

double Histogram::count() const
{
    return std::accumulate(m_buckets.begin(), m_buckets.end(), 0.0,
                           [](double sum, const Bucket& bucket) { return sum + bucket.count; });
}

std::optional<Histogram::Bucket> Histogram::bucketOf(double share) const
{
    const double rank = share * count();
    double upTo = 0;
    const auto found =
        std::ranges::find_if(m_buckets, [&](const Bucket& bucket) { return (upTo += bucket.count) >= rank; });
    return found != m_buckets.end() ? std::optional(*found) : std::nullopt;
}

std::optional<Quantile> Histogram::quantile(double share) const
{
    const double rank = share * count();
    double below = 0;
    for (const auto& bucket : m_buckets) {
        if (below + bucket.count >= rank) {
            if (std::isinf(bucket.upperBound))
                return Quantile{bucket.lowerBound, true};
            return Quantile{std::lerp(bucket.lowerBound, bucket.upperBound, (rank - below) / bucket.count)};
        }
        below += bucket.count;
    }
    return std::nullopt;
}

} // namespace leaseline::metrics
