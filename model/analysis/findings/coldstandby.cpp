#include "model/analysis/figures/failover.h"
#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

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
        QString message = name + " is a standby with an empty cache, as delayCacheUntilActive makes it.";
        const auto own = latest(metric::schedulerMemory, name);
        const auto leaders = latest(metric::schedulerMemory, timeline.scheduler().leaderRoute);
        if (own && leaders > own)
            message += QString(" It uses %1, which is %2 less than the leader.")
                           .arg(formatBytes(*own), formatBytes(*leaders - *own));
        else if (own && leaders)
            message += QString(" It uses %1, which is no less than the leader.").arg(formatBytes(*own));
        // The gauge of its cache lags by a second, and so does any cache behind the very first node.
        const bool isSettled = replica.processStarted < replica.seen - 10s && replica.seen < Instant(2s);
        symptoms.push_back({.target = name,
                            .title = name + " is a cold standby",
                            .message = message,
                            .nextStep =
                                "It must list every node and pod before its first bind. If that delay matters more "
                                "than the memory, turn delayCacheUntilActive off.",
                            .evidence = replica.seen,
                            .patience = isSettled ? 0s : 2s});
    }
    return symptoms;
}

QString delayPaidBy(const Timeline& timeline, const Finding& coldStandby)
{
    for (size_t index = 0; index < timeline.leadership.changes.size(); ++index) {
        const auto& change = timeline.leadership.changes[index];
        if (!isSchedulerLease(change.lease) || !coldStandby.span.contains(change.at)
            || timeline.routeNameOf(change.to) != coldStandby.target)
            continue;
        if (const auto delay = failoverOf(timeline, index).firstBind)
            return " When it took over, its first bind came after " + formatSeconds(toSeconds(*delay)) + '.';
    }
    return {};
}

} // namespace leaseline::analysis
