#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

// Two sources tell of binds and of pending pods: the pod watch, and the leading scheduler's metrics. The pod watch sees
// more, so it counts wherever it has data. Every tile, lane and figure asks here which of the two to use.

/// `Source::Pods` or `Source::Scheduler`. Nothing if neither has a sample in the range.
std::optional<Source> podSourceOf(const Timeline& timeline, Span range);
/// The same for a view of the whole run, and of its present. With no data it gives the source that was meant to work,
/// so that the view shows that one's gaps.
Source podSourceOfRun(const Timeline& timeline);
Source podSourceNow(const Timeline& timeline);

/// Whether the pod watch takes the place of an essential metric that the leader does not record.
bool podWatchStandsInFor(const Timeline& timeline, MetricId id);
/// The leader knows only its own pods. That is all that was asked for, unless the pod watch was meant to work.
Proof proofOfLeaderAsStandIn(const Timeline& timeline);

} // namespace leaseline::analysis
