#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

// The state at a timeline's end, as the status tiles show it.

/// The successful attempts of the last ten seconds, or of the last two scrapes if those take longer.
struct RecentAttempts {
    Span span;
    metrics::Histogram latency;
    /// With no latencies, this tells an idle leader from one that does not report them.
    bool anyBound = false;
};

RecentAttempts recentAttemptsOf(const Timeline& timeline);

/// Nothing if the source that `podSourceNow` gives has not told of it.
std::optional<Backlog> backlogNow(const Timeline& timeline);
/// Pods a second, over the last five seconds or two scrapes. Nothing if too little of that was timed.
std::optional<double> throughputNow(const Timeline& timeline);

} // namespace leaseline::analysis
