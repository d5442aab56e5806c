#include "model/analysis/figures/failover.h"

#include "model/analysis/figures/podwaits.h"

namespace leaseline::analysis {

namespace {

/// The Lease and the pods come on two watches, so a new leader's first bind may be seen just before its takeover.
constexpr Duration watchSkew = 250ms;
constexpr Duration calmBefore = 10s;

/// Finds the last bind before the boundary, and the first after it, among the pods of our scheduler.
std::pair<std::optional<Instant>, std::optional<Instant>> bindsAround(const Timeline& timeline, Instant boundary)
{
    std::optional<Instant> last;
    std::optional<Instant> first;
    const auto look = [&](const PodInterval& interval) {
        for (const auto& scheduler : interval.schedulers) {
            if (!timeline.scheduling.profiles.contains(scheduler.schedulerName))
                continue;
            for (const auto& burst : scheduler.binds) {
                if (burst.first < boundary)
                    last = std::max(last.value_or(Instant()), std::min(burst.last, boundary));
                if (burst.last >= boundary)
                    first = std::min(first.value_or(stillOpen), std::max(burst.first, boundary));
            }
        }
        return interval.timed;
    };
    const auto after = endingIn(timeline.pods.intervals, {boundary, timeline.end});
    for (auto interval = after.begin(); interval != after.end() && !first && look(*interval);)
        ++interval;
    const auto before = endingIn(timeline.pods.intervals, {Instant(), boundary});
    for (auto interval = before.rbegin(); interval != before.rend() && !last && look(*interval);)
        ++interval;
    return {last, first};
}

void addRecovery(Failover& failover, const Timeline& timeline)
{
    const auto& change = failover.change;
    const bool hasLeader = failover.phase != Failover::Phase::Leaderless;
    const Instant lost = change.at - change.leaderless.value_or(0s);
    const Instant boundary = hasLeader ? change.at - std::min(watchSkew, (change.at - lost) / 2) : timeline.end;
    const auto [lastBind, firstBind] = bindsAround(timeline, boundary);
    const Instant stall = std::max(lastBind.value_or(Instant()), failover.lastRenewal.value_or(lost));

    int calm = 0;
    for (const auto& interval : endingIn(timeline.pods.intervals, {stall - calmBefore, stall}))
        calm = std::max(calm, timeline.podsOf(interval).waitingPeak);

    bool anyWaited = false;
    std::optional<Instant> drained;
    int peak = 0;
    Duration longest = 0s;
    Instant seenTo = stall;
    for (const auto& interval : endingIn(timeline.pods.intervals, {stall, timeline.end})) {
        if (!interval.timed || !interval.follows(seenTo))
            break;
        seenTo = interval.span.to;
        const auto own = timeline.podsOf(interval);
        const int waiting = own.backlog.waiting - interval.held;
        // A pod counts as having waited if it was still there at the end of an interval before the takeover, or at any
        // moment of the interval with the takeover.
        anyWaited = anyWaited || (interval.span.to <= change.at ? waiting : own.waitingPeak - interval.held) > 0;
        peak = std::max(peak, std::min(interval.peak, own.waitingPeak + own.backlog.unschedulable + own.backlog.gated));
        longest = std::max(longest, interval.ownWaits.longest);
        // Until the new leader has bound a pod, only an empty backlog counts as drained. Afterwards its level from
        // before the failover does too.
        const bool isBack =
            firstBind.value_or(stillOpen) <= interval.span.to ? own.backlog.waiting <= calm : waiting == 0;
        if (hasLeader && interval.span.to > change.at && (isBack || !anyWaited)) {
            drained = own.lastBind.value_or(interval.span.to);
            break;
        }
    }

    const bool stillWatching =
        !drained && !timeline.ended && timeline.healthOf(Source::Pods).isGood() && timeline.end - seenTo < 3s;
    if (hasLeader && stillWatching)
        failover.phase = Failover::Phase::Draining;
    // A lag is noticed only some time after it began, so the last intervals before a lagging one may be wrong too.
    const auto next = endingIn(timeline.pods.intervals, {seenTo, stillOpen});
    const bool fellBehind = !next.empty() && next.front().lagged;
    const bool lostSight = (seenTo < change.at || !anyWaited) && timeline.end - seenTo >= 3s;
    if (!drained && (fellBehind || (!stillWatching && lostSight))) {
        failover.phase = hasLeader ? Failover::Phase::Over : Failover::Phase::Leaderless;
        failover.whyNoRecovery = timeline.run.podWatch ? Why::RecoveryUnseen : Why::PodWatchOff;
        return;
    }
    if (!anyWaited) {
        failover.whyNoRecovery = stillWatching ? std::nullopt : std::optional(Why::NoPodWaited);
        return;
    }
    failover.backlogPeak = peak;
    if (!drained) {
        failover.recoveryProof = Proof::atLeast(Why::DrainUnseen);
        const auto last = endingIn(timeline.pods.intervals, {stall, seenTo}).end() - 1;
        longest = std::max(longest, stillWaitingAt(timeline, last, PodScope::Own).ages.longest);
    }
    if (longest > 0s)
        failover.longestWait = longest;
    if (drained)
        failover.drain = std::max(Duration::zero(), *drained - change.at);
    // If the first bind came after the drain, the pods that waited turned out not to fit, and that bind is of a later
    // pod.
    if (!hasLeader || !firstBind || *firstBind > drained.value_or(seenTo))
        return;
    failover.firstBind = std::max(Duration::zero(), *firstBind - change.at);
    if (lastBind)
        failover.bindStall = *firstBind - *lastBind;
}

void addStandby(Failover& failover, const Timeline& timeline)
{
    const auto& change = failover.change;
    // The series are found by name, which works even if the route is gone by now.
    const auto name = timeline.routeNameOf(change.to);
    if (change.from == change.to
        && timeline.healthOf({Source::Scheduler, name}).covered({change.at - 1s, change.at}) == 0s)
        return;
    failover.standbyMemory = timeline.series(metric::schedulerMemory, name).valueAt(change.at);
    const auto cached = timeline.series(metric::cacheNodes, name).valueAt(change.at);
    if (cached && (*cached > 0 || timeline.series(metric::nodes, "total").valueAt(change.at) != 0))
        failover.standbyWasCold = *cached == 0;
}

} // namespace

Failover failoverOf(const Timeline& timeline, size_t changeIndex)
{
    Failover failover{.number = changeIndex + 1, .change = timeline.leadership.changes.at(changeIndex)};
    const auto& change = failover.change;
    if (change.kind == LeadershipChange::Kind::Unobserved) {
        failover.whyNoRecovery = Why::ChangeUnobserved;
        return failover;
    }
    if (change.sinceLastRenewal)
        failover.lastRenewal = change.at - *change.sinceLastRenewal;
    if (isSchedulerLease(change.lease)) {
        addRecovery(failover, timeline);
        addStandby(failover, timeline);
    }
    return failover;
}

std::optional<Failover> openFailover(const Timeline& timeline)
{
    const auto* lease = timeline.schedulerLease();
    if (lease == nullptr || lease->holder.isEmpty() || lease->leaderless.empty() || !lease->leaderless.back().isOpen())
        return std::nullopt;
    using Kind = LeadershipChange::Kind;
    Failover failover{.phase = Failover::Phase::Leaderless,
                      .number = timeline.leadership.changes.size() + 1,
                      .change = {.lease = lease->name,
                                 .at = timeline.end,
                                 .kind = lease->state == LeaseTrack::State::Released ? Kind::Released : Kind::Expired,
                                 .from = hostOfHolder(lease->holder),
                                 .leaderless = timeline.end - lease->leaderless.back().from},
                      .lastRenewal = lease->lastRenewal()};
    addRecovery(failover, timeline);
    return failover;
}

} // namespace leaseline::analysis
