#include "model/observation/waithistogram.h"

#include <cmath>
#include <numeric>

namespace leaseline {

namespace {

constexpr double growth = 1.02;

void addBucket(std::vector<WaitHistogram::Bucket>& buckets, WaitHistogram::Bucket bucket)
{
    const auto place = std::ranges::lower_bound(buckets, bucket.index, {}, &WaitHistogram::Bucket::index);
    if (place != buckets.end() && place->index == bucket.index)
        place->count = int(std::min<qint64>(qint64(place->count) + bucket.count, INT_MAX));
    else
        buckets.insert(place, bucket);
}

} // namespace

void WaitHistogram::add(Duration wait, int count)
{
    if (count <= 0)
        return;
    addBucket(buckets, {int(std::log(std::max(1.0, double(wait.count()))) / std::log(growth)), count});
    longest = std::max(longest, wait);
}

WaitHistogram& WaitHistogram::operator+=(const WaitHistogram& other)
{
    for (const auto& bucket : other.buckets)
        addBucket(buckets, bucket);
    longest = std::max(longest, other.longest);
    return *this;
}

qint64 WaitHistogram::count() const
{
    return std::accumulate(buckets.begin(), buckets.end(), qint64(0),
                           [](qint64 sum, const Bucket& bucket) { return sum + bucket.count; });
}

WaitHistogram WaitHistogram::longerThan(double seconds) const
{
    WaitHistogram longer;
    std::ranges::copy_if(buckets, std::back_inserter(longer.buckets),
                         [&](const Bucket& bucket) { return std::pow(growth, bucket.index) / 1e6 > seconds; });
    longer.longest = longer.buckets.empty() ? 0s : longest;
    return longer;
}

std::optional<double> WaitHistogram::mean() const
{
    double seconds = 0;
    for (const auto& bucket : buckets)
        seconds += bucket.count * std::pow(growth, bucket.index + 0.5) / 1e6;
    return buckets.empty() ? std::nullopt : std::optional(seconds / double(count()));
}

std::optional<double> WaitHistogram::quantile(double share) const
{
    const double rank = share * double(count()) - 1e-9;
    double seen = 0;
    for (const auto& bucket : buckets) {
        seen += bucket.count;
        if (seen >= rank)
            return std::min(std::pow(growth, bucket.index + 0.5) / 1e6, toSeconds(longest));
    }
    return std::nullopt;
}

} // namespace leaseline
