#pragma once

#include "model/collect/store/client/answer.h"

namespace leaseline::prometheus {

/// The label that says which bucket of a native histogram a series was made from.
inline constexpr const char* nativeBucketLabel = "native_bucket";

/// Turns the `[time, histogram]` pairs of a native histogram into `_count`, `_sum` and `_bucket` series. Returns
/// nothing if a pair is malformed.
///
/// A store lists only the buckets that are in use, so new bounds keep appearing. A cumulative series for a new bound
/// would start with all the counts below it, which would look like an increase. So each native bucket becomes a small
/// classic histogram of its own, which starts from zero.
std::optional<std::vector<TimeSeries>> classicSeriesOf(const Labels& labels, const std::vector<kube::Json>& pairs);

} // namespace leaseline::prometheus
