#include "model/analysis/fold/watch/abandonedlease.h"

namespace leaseline::analysis {

namespace {

/// A scheduler has a leader gauge from when it joins the election, which is once its cache is full.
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
    // A store may have dropped the gauge, so there the process must be one that never held the Lease.
    const bool isStore = route.kind == RouteKind::Prometheus;
    const bool isAfterLease = !lease.wasRenewedInSight() || started > lease.lastRenewal();
    const bool isAtWork = state.hasWorked || (!isStore && state.seen - started > startingTime);
    return !state.leaderStatus && isAfterLease && isAtWork && (!isStore || !lease.isHeld()) ? std::optional(started)
                                                                                            : std::nullopt;
}

/// A leader that has lost the Lease still finishes the binds that it has begun, so these must come well after that.
std::optional<Instant> byBinds(const Timeline& timeline, const LeaseTrack& lease)
{
    constexpr Duration lastBindsTime = 5s;
    // Nor may the news of a takeover be on its way.
    constexpr Duration newsTime = 3s;
    if (lease.isHeld() || lease.leaderless.empty() || !timeline.healthOf({Source::Leases, lease.watch}).isGood())
        return std::nullopt;
    const Instant free =
        lease.leaderless.back().from + (lease.wasRenewedInSight() ? lease.duration + lastBindsTime : 0s);
    const Instant until = lease.watchedUntil - newsTime;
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
    // A pod that loses a selected label looks bound.
    const auto since = byMissingGauge(timeline, lease);
    return since || !timeline.run.podSelector.isEmpty() ? since : byBinds(timeline, lease);
}

} // namespace leaseline::analysis
