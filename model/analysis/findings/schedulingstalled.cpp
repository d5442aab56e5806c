#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

constexpr Duration stallTime = 10s;

struct Stall {
    Instant since;
    Instant seen;
    double waiting = 0;
    /// Up to this time the lack of binds is known to be real, and not a dead connection.
    Instant confirmedUntil;
};

/// Whether the leader should be working on some of the waiting pods, going by its own metrics. It is not at fault for
/// pods that a plugin holds in a queue, that it has refused and not yet marked, or that wait for a permit or a volume.
bool leaderOwesWork(const ScrapeInterval& scrape, const Backlog& watched)
{
    if ((scrape.refused > 0 && scrape.errors == 0) || scrape.bound > 0)
        return false;
    if (scrape.waiting > 0 || scrape.errors > 0)
        return true;
    // If it knows of fewer pods than we do, its informer is stuck.
    return scrape.assumed && scrape.pending < watched.total();
}

/// Goes by the first scrape that ends after the interval began, or else by the last one. Unknown without the leader's
/// queues.
std::optional<bool> leaderOwesWork(const Timeline& timeline, const PodInterval& interval, const Backlog& watched)
{
    const auto later = endingIn(timeline.scheduling.scrapes, {interval.span.from, stillOpen});
    const auto* scrape = !later.empty()                        ? &later.front()
                         : timeline.scheduling.scrapes.empty() ? nullptr
                                                               : &timeline.scheduling.scrapes.back();
    if (scrape == nullptr || !scrape->pending || !timeline.scheduler().leaderHealth.wasGoodAt(interval.span.to))
        return std::nullopt;
    return leaderOwesWork(*scrape, watched);
}

/// Whether pods waited throughout the interval, and the leader neither bound one nor found one unschedulable.
bool isStalledIn(const Timeline& timeline, const PodInterval& interval, const PodInterval& previous)
{
    const auto now = timeline.podsOf(interval);
    const auto before = timeline.podsOf(previous);
    if (!interval.timed || !interval.follows(previous.span.to) || now.bound > 0 || now.backlog.waiting == 0
        || before.backlog.waiting == 0 || now.backlog.unschedulable > before.backlog.unschedulable)
        return false;
    if (const auto owes = leaderOwesWork(timeline, interval, now.backlog))
        return *owes;
    // Without the leader's queues, only a pod that has no resource or volume claim is sure not to be held by a plugin.
    const auto* gap = timeline.scheduler().leaderHealth.gapAt(interval.span.to);
    const bool isTemporaryGap = gap != nullptr && gap->cause != GapCause::NotExposed && gap->cause != GapCause::Denied;
    return !isTemporaryGap && now.waitingWithClaims && now.backlog.waiting > *now.waitingWithClaims;
}

std::optional<Stall> byPodWatch(const Timeline& timeline, Instant notBefore)
{
    std::optional<Stall> stall;
    const auto intervals = endingIn(timeline.pods.intervals, {notBefore, timeline.end});
    for (size_t index = intervals.size();
         index > 1 && isStalledIn(timeline, intervals[index - 1], intervals[index - 2]); --index) {
        const auto& interval = intervals[index - 1];
        const int waiting = timeline.podsOf(interval).backlog.waiting;
        stall = stall.value_or(Stall{{}, interval.span.to, double(std::max(1, waiting - interval.held))});
        stall->since = interval.span.from;
    }
    // A dead connection shows no binds either. So unless the leader's metrics agree, the stall counts only up to the
    // watch's last sign of life.
    if (stall)
        stall->confirmedUntil =
            timeline.scheduler().leaderHealth.isGood() ? stall->seen : timeline.healthOf(Source::Pods).lastAnswer();
    return stall;
}

std::optional<Stall> byLeader(const Timeline& timeline, Instant notBefore)
{
    std::optional<Stall> stall;
    const auto intervals = endingIn(timeline.scheduling.scrapes, {notBefore, timeline.end});
    for (size_t index = intervals.size(); index > 1; --index) {
        const auto& now = intervals[index - 1];
        const auto& before = intervals[index - 2];
        if (!now.timed || now.bound > 0 || now.waiting == 0 || before.waiting == 0 || !leaderOwesWork(now, {})
            || now.unschedulable > before.unschedulable || now.assumed > before.assumed)
            break;
        stall = stall.value_or(Stall{{}, now.span.to, now.waiting, now.span.to});
        stall->since = now.span.from;
    }
    return stall;
}

} // namespace

Symptoms findSchedulingStalled(const Timeline& timeline)
{
    const auto* lease = timeline.schedulerLease();
    if (lease != nullptr ? !lease->isHeld() || lease->terms.empty() : !timeline.scheduler().leaderHealth.isGood())
        return {};
    const Instant termBegan = lease != nullptr ? lease->terms.back().span.from : Instant();
    const auto stall = timeline.healthOf(Source::Pods).isGood()     ? byPodWatch(timeline, termBegan)
                       : timeline.scheduler().leaderHealth.isGood() ? byLeader(timeline, termBegan)
                                                                    : std::nullopt;
    if (!stall)
        return {};
    const auto leader = lease != nullptr ? hostOfHolder(lease->holder) : timeline.scheduler().leaderRoute;
    return {{.target = leader,
             .evidence = evidence::SchedulingStalled{.leader = leader,
                                                     .waitingPods = stall->waiting,
                                                     .withoutBinds = stall->seen - stall->since},
             // A dead leader holds its Lease for a while. Only a renewal shows that there was a leader until then.
             .evidenceAt =
                 std::min({stall->seen, stall->confirmedUntil, lease != nullptr ? lease->lastRenewal() : stillOpen}),
             .mustLast = stallTime,
             .since = stall->since}};
}

} // namespace leaseline::analysis
