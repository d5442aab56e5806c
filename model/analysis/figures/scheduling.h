#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// By the pod watch. Without start-ups, it does not see a pod that is created with a node.
Measure podsCreatedOf(const Timeline& timeline, Span range);

// These three come from the pod watch or from the leader's metrics, as `podSourceOf` says.
Measure podsBoundOf(const Timeline& timeline, Span range);
Measure pendingPeakOf(const Timeline& timeline, Span range);
Measure pendingLastOf(const Timeline& timeline, Span range);

/// `count`, `p50`, `p90` and `p99` of the successful attempts of every leader in the range.
Measures attemptLatencyOf(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
