#pragma once

#include "model/collect/store/client/answer.h"

namespace leaseline::prometheus {

/// Tells the buckets of a native histogram apart, once they are series.
inline constexpr const char* nativeBucketLabel = "native_bucket";

/// Turns the `[time, histogram]` pairs of a native histogram into `_count`, `_sum` and `_bucket` series. Gives nothing
/// if a pair is malformed.
///
/// A store lists only the buckets that are in use, so new bounds keep appearing, and cumulative series could not be
/// differenced. Each bucket is therefore a small classic histogram of its own, which starts from zero.
std::optional<std::vector<TimeSeries>> classicSeriesOf(const Labels& labels, const std::vector<kube::Json>& pairs);

} // namespace leaseline::prometheus
