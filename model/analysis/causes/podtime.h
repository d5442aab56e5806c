#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// Where a pod's time went, as means in seconds, by the keys under `podTime`. `total` is the sum of `queue`,
/// `choosingNode`, `binding`, `startingOnNode` and `unaccounted`. `binding` is that of `clientLimit` and `apiCall`.
Measures podTimeOf(const Timeline& timeline, Span range);

struct ReasonCount {
    QString reason;
    /// The most at any moment.
    double pods = 0;
    std::optional<double> podsAtEnd;
};

/// The scheduler's reasons for the unschedulable pods, the commonest first. Nothing if the run did not record them.
std::optional<std::vector<ReasonCount>> pendingReasonsIn(const Timeline& timeline, Span range);
/// The one that ruled out the most nodes for the most pods at that time. Empty if there is none.
QString leadingReasonAt(const Timeline& timeline, Instant time);

struct NamedPods {
    /// Of those that started in the range, and of those that had not when they were last named in it.
    std::vector<NamedPod> slowest;
    std::vector<NamedPod> oldest;
};

/// Nothing if the run names no pods.
std::optional<NamedPods> namedPodsIn(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
