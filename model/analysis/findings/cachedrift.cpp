#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

namespace {

/// Far longer than an informer lags, also under load.
constexpr Duration driftTime = 10s;
/// A cache keeps a deleted node until that node's pods are collected.
constexpr Duration deletedNodeTime = 2min;
/// With no other replica to compare, only time tells a dead count from a steady one.
constexpr Duration loneReplicaTime = 1min;
constexpr qint64 bindsThatMustShow = 20;

std::optional<QString> nodeDrift(const Timeline& timeline, double cached, Instant seen)
{
    const auto& totals = timeline.series(Metric::Nodes, "total");
    const auto total = totals.valueAt(seen);
    if (!total || cached == *total)
        return std::nullopt;
    const auto recent = totals.around({seen - (cached > *total ? deletedNodeTime : 2s), seen});
    const auto [least, most] = std::ranges::minmax(recent, {}, &Point::value);
    if (cached >= least.value && cached <= most.value)
        return std::nullopt;
    return "counts " + counted(qint64(cached), "node") + ", and the API server has " + formatNumber(*total);
}

std::optional<QString> podDrift(const Timeline& timeline, const QString& name, Instant seen)
{
    const auto counts = timeline.series(Metric::CachePods, name).around({seen - driftTime, seen});
    if (counts.size() < 3 || counts.front().time > seen - driftTime
        || std::any_of(counts.begin() + 1, counts.end(),
                       [&](const Point& point) { return point.startsRun || point.value != counts.front().value; }))
        return std::nullopt;
    // Where a pod is deleted for each that is bound, every count stands still. So another replica's must differ.
    const auto& all = timeline.family(Metric::CachePods).series;
    const bool anotherMoved = std::ranges::any_of(all, [&](const auto& other) {
        const auto early = other.second.valueAt(counts.front().time + 2s);
        const auto late = other.second.valueAt(seen - 3s);
        return early && late && std::abs(*late - *early) >= bindsThatMustShow / 2.0;
    });
    if (all.size() > 1 && !anotherMoved)
        return std::nullopt;
    // Binds near the end may not show yet.
    qint64 binds = 0;
    for (const auto& interval : endingIn(timeline.pods, {counts.front().time + 1s, seen - 3s}))
        binds += interval.timed ? interval.binds() : 0;
    if (binds < bindsThatMustShow)
        return std::nullopt;
    return "has counted " + counted(qint64(counts.front().value), "pod") + " for "
           + formatDuration(seen - counts.front().time) + ", while " + formatNumber(double(binds)) + " were bound";
}

} // namespace

Symptoms findCacheDrift(const Timeline& timeline)
{
    Symptoms symptoms;
    for (const auto& [name, replica] : timeline.replicas) {
        const auto cached = timeline.series(Metric::CacheNodes, name).valueAt(timeline.end);
        // An empty cache is a cold standby's, or that of a process that is still starting.
        if (!cached || (*cached == 0 && !replica.hasScheduled))
            continue;
        const auto nodes = nodeDrift(timeline, *cached, replica.seen);
        const auto pods = podDrift(timeline, name, replica.seen);
        if (!nodes && !pods)
            continue;
        symptoms.push_back(
            {.target = name,
             .title = name + "'s cache has drifted",
             .message = name + ' '
                        + (nodes && pods ? *nodes + "; it " + *pods
                           : nodes       ? *nodes
                                         : *pods)
                        + ". Its informers don't feed its cache.",
             .nextStep = "See its log for failing watches, and restart it before it schedules from that cache.",
             .evidence = replica.seen,
             .patience = nodes                          ? driftTime
                         : timeline.replicas.size() > 1 ? 0s
                                                        : loneReplicaTime});
    }
    return symptoms;
}

} // namespace leaseline::analysis
