#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

/// Far longer than an informer lags, also under load.
constexpr Duration driftTime = 10s;
/// After an outage of the API server, an informer may wait a minute before it tries again.
constexpr Duration reconnectTime = 90s;
/// Two replicas are scraped at different moments, so a smaller difference between their counts proves nothing.
constexpr double leastPodDifference = 10;

struct NodeDrift {
    evidence::CacheDrift::NodeCount count;
    /// The true number of nodes is known up to this time.
    Instant knownUntil;
};

std::optional<NodeDrift> nodeDrift(const Timeline& timeline, const QString& name, const ReplicaState& replica,
                                   double cached)
{
    const auto& totals = timeline.series(metric::nodes, "total");
    const auto total = totals.valueAt(replica.seen);
    // If the count still changes, the informer works and is only behind.
    if (!total || cached == *total
        || replica.seen - timeline.series(metric::cacheNodes, name).unchangedSince() < driftTime / 2)
        return std::nullopt;
    const auto [least, most] = std::ranges::minmax(totals.around({replica.seen - 2s, replica.seen}), {}, &Point::value);
    if (cached >= least.value && cached <= most.value)
        return std::nullopt;

    const bool anotherAgrees = std::ranges::any_of(timeline.scheduler().replicas, [&](const auto& other) {
        return other.first != name && timeline.series(metric::cacheNodes, other.first).valueAt(timeline.end) == total;
    });
    // A healthy cache also counts deleted or made-up nodes while pods name them, so too many nodes are drift only if
    // another replica has the right count.
    if (cached > *total && !anotherAgrees)
        return std::nullopt;
    // Unless another replica agrees with it, our own count is trusted only up to the last answer of the node watch.
    return NodeDrift{{cached, *total},
                     anotherAgrees ? replica.seen
                                   : std::min(replica.seen, timeline.healthOf(Source::Nodes).lastAnswer())};
}

/// Compares with the caches of other replicas, because the API server's count of pods can't be used: a cache leaves out
/// finished pods, and every count stands still while one pod ends for each that is bound.
std::optional<evidence::CacheDrift::PodCount> podDrift(const Timeline& timeline, const QString& name,
                                                       const ReplicaState& replica)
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
        if (!early || !now || std::abs(*now - *early) < leastPodDifference)
            continue;
        const auto [least, most] = std::ranges::minmax(counts.around({seen - 3s, seen}), {}, &Point::value);
        if (*own <= least.value - leastPodDifference || *own >= most.value + leastPodDifference)
            return evidence::CacheDrift::PodCount{*own, seen - stillSince, other};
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
        // An empty cache is normal in a cold standby, and in a process that is still starting.
        if (!cached || (*cached == 0 && !replica.hasWorked))
            continue;
        const auto nodes = nodeDrift(timeline, name, replica, *cached);
        const auto pods = podDrift(timeline, name, replica);
        if (!nodes && !pods)
            continue;
        symptoms.push_back(
            {.target = name,
             .evidence = evidence::CacheDrift{.replica = name,
                                              .nodes = nodes ? std::optional(nodes->count) : std::nullopt,
                                              .pods = pods},
             .evidenceAt = pods ? replica.seen : nodes->knownUntil,
             .mustLast = driftTime,
             .firstSeen = replica.seen});
    }
    return symptoms;
}

} // namespace leaseline::analysis
