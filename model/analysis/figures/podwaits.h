#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// The pods that are waiting at the end of an interval, without those that are gated, held or fit nowhere.
struct StillWaiting {
    int count = 0;
    /// How long each has waited at the least.
    WaitHistogram ages;
    /// They have waited longer than a pod takes to be bound, so they are not just the ones under way.
    bool areOverdue = false;
};

/// We have only counts, so the ages are lower bounds: they assume that the pods which still wait are those that were
/// created last.
StillWaiting stillWaitingAt(const Timeline& timeline, History<PodInterval>::const_iterator interval, PodScope scope);

/// `Own` if our scheduler had any pod in these intervals, and otherwise `All`.
PodScope scopeOf(const Timeline& timeline, Stretch<PodInterval> intervals);

/// `count`, `stillWaiting`, `p50`, `p90`, `p99` and `max`.
Measures podWaitsOf(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
