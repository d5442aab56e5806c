#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

/// Pods a second. `mean` is the binds over the time in which a pod waited or was bound. `p50`, `p90`, `p99` and `max`
/// are clusterloader2's: over 5 s steps, by nearest rank. A step counts only if it is whole, was seen throughout, and
/// had a pod that waited or was bound.
namespace leaseline::analysis {

Measures throughputOf(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
