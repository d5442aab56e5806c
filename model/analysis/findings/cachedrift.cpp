#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

namespace {

/// Far longer than an informer lags, also under load.
constexpr Duration driftTime = 10s;
/// After an outage of the API server, an informer may wait a minute before it tries again.
constexpr Duration reconnectTime = 90s;
constexpr double podsThatMustShow = 10;

struct Drift {
    QString text;
    /// Up to when the other side of the comparison is known.
    Instant evidence;
};

std::optional<Drift> nodeDrift(const Timeline& timeline, const QString& name, const ReplicaState& replica,
                               double cached)
{
    const auto& totals = timeline.series(metric::nodes, "total");
    const auto total = totals.valueAt(replica.seen);
    // A count that moves is fed, and only behind.
    if (!total || cached == *total
        || replica.seen - timeline.series(metric::cacheNodes, name).unchangedSince() < driftTime / 2)
        return std::nullopt;
    const auto [least, most] = std::ranges::minmax(totals.around({replica.seen - 2s, replica.seen}), {}, &Point::value);
    if (cached >= least.value && cached <= most.value)
        return std::nullopt;

    const bool anotherAgrees = std::ranges::any_of(timeline.scheduler().replicas, [&](const auto& other) {
        return other.first != name && timeline.series(metric::cacheNodes, other.first).valueAt(timeline.end) == total;
    });
    // Every healthy cache also counts the deleted or made-up nodes that pods still name. And our own count may be the
    // stale one, until the node watch has proved itself.
    if (cached > *total && !anotherAgrees)
        return std::nullopt;
    return Drift{"counts " + counted(qint64(cached), "node") + ", and the API server has " + formatNumber(*total),
                 anotherAgrees ? replica.seen : std::min(replica.seen, timeline.healthOf(Source::Nodes).lastAnswer())};
}

/// The API server's count of pods is no measure: a cache leaves out those that have finished, and where a pod goes
/// for each that is bound, every count stands still. Only another replica's cache is.
std::optional<Drift> podDrift(const Timeline& timeline, const QString& name, const ReplicaState& replica)
{
    const Instant seen = replica.seen;
    const auto& boundPods = timeline.series(metric::cacheBoundPods, name);
    const auto own = boundPods.valueAt(seen);
    const Instant stillSince = boundPods.unchangedSince();
    if (!own || seen - stillSince < driftTime)
        return std::nullopt;
    for (const auto& [other, counts] : timeline.family(metric::cacheBoundPods).series) {
        const auto early = counts.valueAt(stillSince + 2s);
        const auto now = counts.valueAt(seen);
        if (!early || !now || std::abs(*now - *early) < podsThatMustShow)
            continue;
        const auto [least, most] = std::ranges::minmax(counts.around({seen - 3s, seen}), {}, &Point::value);
        if (*own <= least.value - podsThatMustShow || *own >= most.value + podsThatMustShow)
            return Drift{QString("has counted %1 for %2, while %3's count has moved")
                             .arg(counted(qint64(*own), "bound pod"), formatDuration(seen - stillSince), other),
                         seen};
    }
    return std::nullopt;
}

bool informersMayBeReconnecting(const Timeline& timeline)
{
    const bool hadOutage = timeline.healthOf(Source::ApiServer).hadOutageAfter(timeline.end - reconnectTime);
    return hadOutage || (timeline.historyLost && timeline.historyLost->first > timeline.end - reconnectTime);
}

} // namespace

Symptoms findCacheDrift(const Timeline& timeline)
{
    if (informersMayBeReconnecting(timeline))
        return {};
    Symptoms symptoms;
    for (const auto& [name, replica] : timeline.scheduler().replicas) {
        const auto cached = timeline.series(metric::cacheNodes, name).valueAt(timeline.end);
        // An empty cache is a cold standby's, or that of a process that is still starting.
        if (!cached || (*cached == 0 && !replica.hasWorked))
            continue;
        const auto nodes = nodeDrift(timeline, name, replica, *cached);
        const auto pods = podDrift(timeline, name, replica);
        if (!nodes && !pods)
            continue;
        const auto evidence = nodes && pods ? nodes->text + "; it " + pods->text : (nodes ? nodes : pods)->text;
        symptoms.push_back(
            {.target = name,
             .title = name + "'s cache has drifted",
             .message = name + ' ' + evidence + ". Its informers don't feed its cache.",
             .nextStep = "See its log for failing watches, and restart it before it schedules from that cache.",
             .evidence = (pods ? pods : nodes)->evidence,
             .patience = driftTime,
             .firstSeen = replica.seen});
    }
    return symptoms;
}

} // namespace leaseline::analysis
