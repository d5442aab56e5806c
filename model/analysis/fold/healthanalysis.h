#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// Keeps each target's health: when it gave data, and why it did not.
class HealthAnalysis {
public:
    HealthAnalysis(const Timeline& timeline, std::map<Target, Health>& health)
        : m_timeline(timeline)
        , m_health(health)
    {
    }

    void answered(const Target& target, Instant time);
    void failed(const Gap& gap) { m_health[gap.target].failed(gap); }
    /// The gap for a collector's failure, in the light of the API server's health. None if it is no news, or if it only
    /// shows that the cluster hides the target.
    std::optional<Gap> gapFor(const SourceFailed& failure, Instant time);
    /// Leaseline was suspended or stopped.
    void slept(Span span);

    /// Nobody asks this target any more.
    void close(const Target& target, Instant time) { m_health[target].close(time); }
    /// A replica's failures since its last data have turned out to have this one cause. So did those of the whole
    /// component since the gap's start.
    void explain(const Gap& gap);

private:
    bool isHidden(const SourceFailed& failure) const;

    const Timeline& m_timeline;
    std::map<Target, Health>& m_health;
};

} // namespace leaseline::analysis
