#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findColdStandby(const Timeline& timeline)
{
    const auto latest = [&](MetricId id, const QString& name) {
        return timeline.series(id, name).valueAt(timeline.end);
    };
    if (!(latest(metric::nodes, "total") > 0 || latest(metric::cacheNodes, timeline.scheduler().leaderRoute) > 0))
        return {};
    Symptoms symptoms;
    for (const auto& [name, replica] : timeline.scheduler().replicas) {
        // A warm standby fills its cache before it joins the election, and only then has a leader gauge.
        if (name == timeline.scheduler().leaderRoute || replica.leaderStatus != false
            || latest(metric::cacheNodes, name) != 0)
            continue;
        // The cache's gauge lags by a second, and the cache itself lags behind a cluster's first node. So an empty
        // cache must stay empty for a while, unless the process had been running long before the recording began.
        const bool predatesRun = replica.processStarted < replica.seen - 10s && replica.seen < Instant(2s);
        symptoms.push_back({.target = name,
                            .evidence = evidence::ColdStandby{.replica = name,
                                                              .ownBytes = latest(metric::schedulerMemory, name),
                                                              .leaderBytes = latest(metric::schedulerMemory,
                                                                                    timeline.scheduler().leaderRoute)},
                            .evidenceAt = replica.seen,
                            .mustLast = predatesRun ? 0s : 2s});
    }
    return symptoms;
}

} // namespace leaseline::analysis
