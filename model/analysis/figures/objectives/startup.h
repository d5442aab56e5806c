#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// The start-ups that ended in a range, and those that were under way at its end.
struct Startups {
    /// Two histograms bound the truth: one takes each unknown time to be as short as it can be, and one as long.
    WaitHistogram least;
    WaitHistogram most;
    /// Why the two differ.
    Reason whyApart;
    /// Whether the watch showed every pod, and showed it on time.
    Proof sight;

    double started = 0;
    double notStarted = 0;
    double failed = 0;
    double deleted = 0;
    double apartStarted = 0;
    double apartNotStarted = 0;

    Measure quantile(double share) const;
};

/// Nothing if the run has no start-up data for the range.
std::optional<Startups> startupsIn(const Timeline& timeline, Span range);
Reason whyNoStartups(const Timeline& timeline);

/// `count`, `notStarted`, `failed`, `deleted`, `p50`, `p90`, `p99` and `max`.
Measures podStartupOf(const Timeline& timeline, Span range);
/// `p50`, `p90` and `p99` of the two parts of the start-ups that were timed.
Measures untilBoundOf(const Timeline& timeline, Span range);
Measures onNodeOf(const Timeline& timeline, Span range);
/// `count` and `notStarted` of the pods that were ever unschedulable or gated.
Measures startupsApartOf(const Timeline& timeline, Span range);

/// Whether the pod watch counted every event of the range. A break after which it could resume loses none.
Proof proofOfPodCounts(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
