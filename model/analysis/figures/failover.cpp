#include "model/analysis/figures/failover.h"

#include "model/analysis/figures/podwaits.h"
#include "model/base/text.h"
#include "model/report/wording/wording.h"

namespace leaseline::analysis {

namespace {

using Phase = Failover::Phase;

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
    const bool hasLeader = failover.phase != Phase::Leaderless;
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
        // A pod was waiting if it outlasted an interval of the stall, or was there in the one with the takeover.
        anyWaited = anyWaited || (interval.span.to <= change.at ? waiting : own.waitingPeak - interval.held) > 0;
        peak = std::max(peak, std::min(interval.peak, own.waitingPeak + own.backlog.unschedulable + own.backlog.gated));
        longest = std::max(longest, interval.ownWaits.longest);
        // A backlog that never passed its earlier level has not drained until the new leader has touched it.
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
        failover.phase = Phase::Draining;
    // A watch that is falling behind is some way behind before that shows.
    const auto next = endingIn(timeline.pods.intervals, {seenTo, stillOpen});
    const bool fellBehind = !next.empty() && next.front().lagged;
    const bool lostSight = (seenTo < change.at || !anyWaited) && timeline.end - seenTo >= 3s;
    if (!drained && (fellBehind || (!stillWatching && lostSight))) {
        failover.phase = hasLeader ? Phase::Over : Phase::Leaderless;
        failover.whyNoRecovery = timeline.run.podWatch ? "the pod watch did not see it all" : "the pod watch is off";
        return;
    }
    if (!anyWaited) {
        failover.whyNoRecovery = stillWatching ? "" : "no schedulable pod was waiting";
        return;
    }
    failover.backlogPeak = peak;
    if (!drained) {
        failover.recoveryProof = Proof::atLeast("the backlog was not seen to drain");
        const auto last = endingIn(timeline.pods.intervals, {stall, seenTo}).end() - 1;
        longest = std::max(longest, stillWaitingAt(timeline, last, PodScope::Own).ages.longest);
    }
    if (longest > 0s)
        failover.longestWait = longest;
    if (drained)
        failover.drain = std::max(Duration::zero(), *drained - change.at);
    // A bind after the drain is another pod's: those that waited turned out not to fit.
    if (!hasLeader || !firstBind || *firstBind > drained.value_or(seenTo))
        return;
    failover.firstBind = std::max(Duration::zero(), *firstBind - change.at);
    if (lastBind)
        failover.bindStall = *firstBind - *lastBind;
}

void addStandby(Failover& failover, const Timeline& timeline)
{
    const auto& change = failover.change;
    // Its route may be gone by now, and its series are still there.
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
        failover.whyNoRecovery = "the change was not observed";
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
    Failover failover{.phase = Phase::Leaderless,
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

QString storyOf(const Failover& failover)
{
    using Kind = LeadershipChange::Kind;
    const auto& change = failover.change;
    const char* how = change.uncertainty                ? " lost the lease between two samples"
                      : change.kind == Kind::Unobserved ? " lost the lease while our watch was down or behind"
                      : change.kind == Kind::Expired    ? " stopped renewing"
                      : change.missedRenewals           ? " missed renewals, then released the lease"
                                                        : " released the lease";
    if (change.to.isEmpty())
        return change.from + how + "; nobody has taken over yet.";
    const char* warmth = !failover.standbyWasCold ? "" : *failover.standbyWasCold ? ", cold" : ", warm";
    const QString who = change.from != change.to      ? change.to
                        : change.newProcessOnSameHost ? "a new process there"
                                                      : "it";
    return change.from + how + "; " + who + " took over" + warmth + '.';
}

std::vector<std::pair<QString, QString>> figuresOf(const Failover& failover, const Timeline& timeline)
{
    const bool goesOn = failover.phase != Phase::Over && !timeline.ended;
    const QString soFar = goesOn ? " so far" : "";
    const auto timeOr = [&](std::optional<Duration> duration, const QString& suffix = {}) -> QString {
        return duration ? formatDuration(*duration) + suffix : goesOn ? "not yet" : "unknown";
    };
    const QString ofRecovery = failover.recoveryProof.isExact() ? "" : goesOn ? soFar : " or more";
    const auto& renewal = failover.lastRenewal;
    std::vector<std::pair<QString, QString>> figures{
        {"Last renewal", renewal ? report::formatFineMoment(timeline, *renewal) : "unknown"},
        {"Without a leader", timeOr(failover.change.leaderless,
                                    failover.phase == Phase::Leaderless && goesOn                           ? soFar
                                    : failover.phase == Phase::Leaderless || failover.change.releasedUnseen ? " or more"
                                                                                                            : "")}};
    if (const auto& uncertainty = failover.change.uncertainty)
        figures.front() = {"Time is late by up to", formatDuration(*uncertainty)};
    if (!isSchedulerLease(failover.change.lease))
        return figures;
    if (failover.whyNoRecovery.isEmpty())
        figures.insert(
            figures.end(),
            {{"First bind after takeover",
              failover.firstBind ? formatSeconds(toSeconds(*failover.firstBind)) : timeOr({})},
             {"Backlog peak", failover.backlogPeak ? counted(*failover.backlogPeak, "pod") + ofRecovery : "none yet"},
             {"Backlog drained in", timeOr(failover.drain)},
             {"Longest wait of a pod", timeOr(failover.longestWait, ofRecovery)}});
    else
        figures.emplace_back("Recovery", failover.whyNoRecovery);
    if (failover.standbyMemory)
        figures.emplace_back("Standby memory before", formatBytes(*failover.standbyMemory));
    return figures;
}

} // namespace leaseline::analysis
