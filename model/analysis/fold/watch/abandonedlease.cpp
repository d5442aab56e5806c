#include "model/analysis/fold/watch/abandonedlease.h"

namespace leaseline::analysis {

namespace {

/// A scheduler gets its leader gauge when it joins the election, right after filling its cache. So one that works
/// without that gauge has leader election off.
std::optional<Instant> byMissingGauge(const Timeline& timeline, const LeaseTrack& lease)
{
    constexpr Duration startingTime = 30s;
    if (timeline.scheduler().routes.size() != 1)
        return std::nullopt;
    const auto& route = timeline.scheduler().routes.front();
    const auto replica = timeline.scheduler().replicas.find(route.name);
    if (replica == timeline.scheduler().replicas.end() || !timeline.healthOf({Source::Scheduler, route.name}).isGood())
        return std::nullopt;
    const auto& state = replica->second;
    const Instant started = state.processStarted.value_or(Instant());
    // Prometheus may drop the gauge, so with that route the Lease must also have no holder.
    const bool isStore = route.kind == RouteKind::Prometheus;
    const bool isAfterLease = !lease.wasRenewedInSight() || started > lease.lastRenewal();
    const bool isAtWork = state.hasWorked || (!isStore && state.seen - started > startingTime);
    return !state.leaderStatus && isAfterLease && isAtWork && (!isStore || !lease.isHeld()) ? std::optional(started)
                                                                                            : std::nullopt;
}

/// Looks for binds while the Lease has no holder. A leader that has lost the Lease still finishes the binds that it
/// began, so only binds well after that count.
std::optional<Instant> byBinds(const Timeline& timeline, const LeaseTrack& lease)
{
    constexpr Duration lastBindsTime = 5s;
    // The newest binds don't count either: they may be a new leader's, whose takeover the Lease watch has not shown
    // yet.
    constexpr Duration leaseWatchDelay = 3s;
    if (lease.isHeld() || lease.leaderless.empty() || !timeline.healthOf({Source::Leases, lease.watch}).isGood())
        return std::nullopt;
    const Instant free =
        lease.leaderless.back().from + (lease.wasRenewedInSight() ? lease.duration + lastBindsTime : 0s);
    const Instant until = lease.watchedUntil - leaseWatchDelay;
    if (until <= free)
        return std::nullopt;
    for (const auto& interval : endingIn(timeline.pods.intervals, {std::max(free, until - 30s), until})) {
        if (interval.timed && timeline.podsOf(interval).bound > 0)
            return interval.span.from;
    }
    return std::nullopt;
}

} // namespace

std::optional<Instant> workingWithoutLeaseSince(const Timeline& timeline, const LeaseTrack& lease)
{
    // With a pod selector, binds prove nothing: a pod that loses a selected label leaves the watch just as a bound one
    // does.
    const auto since = byMissingGauge(timeline, lease);
    return since || !timeline.run.podSelector.isEmpty() ? since : byBinds(timeline, lease);
}

} // namespace leaseline::analysis
