#include "model/observation/waithistogram.h"

#include <cmath>
#include <numeric>

namespace leaseline {

namespace {

constexpr double growth = 1.02;

} // namespace

void WaitHistogram::add(Duration wait)
{
    const int index = int(std::log(std::max(1.0, double(wait.count()))) / std::log(growth));
    const auto place = std::ranges::lower_bound(buckets, index, {}, &Bucket::index);
    if (place != buckets.end() && place->index == index)
        ++place->count;
    else
        buckets.insert(place, {index, 1});
    longest = std::max(longest, wait);
}

qint64 WaitHistogram::count() const
{
    return std::accumulate(buckets.begin(), buckets.end(), qint64(0),
                           [](qint64 sum, const Bucket& bucket) { return sum + bucket.count; });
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
