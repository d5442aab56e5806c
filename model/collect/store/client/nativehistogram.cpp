#include "model/collect/store/client/nativehistogram.h"

#include "model/metrics/exposition.h"

#include <cmath>

namespace leaseline::prometheus {

namespace {

/// A client or a store halves a histogram's resolution when it has too many buckets. We merge all buckets to this
/// coarse resolution, so that such a change does not show.
constexpr double bucketsPerDoubling = 4;
/// The resolution of the finest exponential schema.
constexpr double mostBucketsPerDoubling = 256;

/// A bucket's lower and upper bound.
using Bounds = std::pair<double, double>;

bool isExponentialBound(double bound)
{
    const double index = std::log2(bound) * mostBucketsPerDoubling;
    return bound > 0 && std::abs(index - std::round(index)) < 1e-6;
}

/// Custom bounds, which a classic histogram keeps when a store converts it, stay as they are.
Bounds coarsened(Bounds bounds)
{
    const auto [lower, upper] = bounds;
    if (!isExponentialBound(lower) || !isExponentialBound(upper))
        return bounds;
    return {std::exp2(std::floor(std::log2(lower) * bucketsPerDoubling + 1e-6) / bucketsPerDoubling),
            std::exp2(std::ceil(std::log2(upper) * bucketsPerDoubling - 1e-6) / bucketsPerDoubling)};
}

/// Each bucket is `[boundary rule, lower, upper, count]`.
std::optional<std::map<Bounds, double>> countsIn(const kube::Json& histogram)
{
    std::map<Bounds, double> counts;
    for (const auto& bucket : histogram["buckets"].items()) {
        const auto lower = metrics::parseNumber(bucket.at(1).view());
        const auto upper = metrics::parseNumber(bucket.at(2).view());
        const auto count = metrics::parseNumber(bucket.at(3).view());
        if (!lower || !upper || !count || !(*lower <= *upper) || !std::isfinite(*count))
            return std::nullopt;
        counts[coarsened({*lower, *upper})] += *count;
    }
    return counts;
}

} // namespace

std::optional<std::vector<TimeSeries>> classicSeriesOf(const Labels& labels, const std::vector<kube::Json>& pairs)
{
    std::vector<Sample> counts;
    std::vector<Sample> sums;
    std::map<Bounds, std::vector<Sample>> buckets;
    for (const auto& pair : pairs) {
        const auto time = sampleTimeOf(pair);
        const auto count = metrics::parseNumber(pair.at(1)["count"].view());
        const auto sum = metrics::parseNumber(pair.at(1)["sum"].view());
        const auto inBuckets = countsIn(pair.at(1));
        if (!time || !count || !sum || !inBuckets)
            return std::nullopt;
        counts.push_back({*time, *count});
        sums.push_back({*time, *sum});
        for (const auto& [bounds, inBucket] : *inBuckets)
            buckets[bounds].push_back({*time, inBucket});
    }

    std::vector<TimeSeries> all;
    const auto add = [&](const char* suffix, Labels more, std::vector<Sample> samples) {
        more.insert(labels.begin(), labels.end());
        more["__name__"] += suffix;
        all.push_back({std::move(more), std::move(samples), true});
    };
    add("_count", {}, counts);
    add("_sum", {}, sums);
    for (auto& [bounds, samples] : buckets) {
        const auto [lower, upper] = bounds;
        const QString bucket = spellBound(upper);
        add("_bucket", {{nativeBucketLabel, bucket}, {"le", "+Inf"}}, samples);
        if (std::isfinite(upper))
            add("_bucket", {{nativeBucketLabel, bucket}, {"le", bucket}}, samples);
        if (lower > 0 && lower < upper) {
            for (auto& sample : samples)
                sample.value = 0;
            add("_bucket", {{nativeBucketLabel, bucket}, {"le", spellBound(lower)}}, samples);
        }
    }
    return all;
}

} // namespace leaseline::prometheus
