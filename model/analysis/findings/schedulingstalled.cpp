#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

namespace {

constexpr Duration stallTime = 10s;

struct Stall {
    Instant since;
    Instant seen;
    double waiting = 0;
};

/// Finding that a pod does not fit is progress too.
std::optional<Stall> byPodWatch(const Timeline& timeline, Instant notBefore)
{
    std::optional<Stall> stall;
    const auto intervals = endingIn(timeline.pods, {notBefore, timeline.end});
    for (size_t index = intervals.size(); index > 1; --index) {
        const auto& interval = intervals[index - 1];
        const auto now = timeline.ownPods(interval);
        const auto before = timeline.ownPods(intervals[index - 2]);
        if (!interval.timed || !interval.follows(intervals[index - 2].span.to) || !now.binds.empty()
            || now.backlog.waiting == 0 || before.backlog.waiting == 0
            || now.backlog.unschedulable > before.backlog.unschedulable)
            break;
        stall = stall.value_or(Stall{{}, interval.span.to, double(now.backlog.waiting)});
        stall->since = interval.span.from;
    }
    return stall;
}

std::optional<Stall> byLeader(const Timeline& timeline, Instant notBefore)
{
    std::optional<Stall> stall;
    const auto intervals = endingIn(timeline.scrapes, {notBefore, timeline.end});
    for (size_t index = intervals.size(); index > 1; --index) {
        const auto& now = intervals[index - 1];
        const auto& before = intervals[index - 2];
        if (!now.timed || now.bound > 0 || now.waiting == 0 || before.waiting == 0
            || now.pending.value_or(0) - now.waiting > before.pending.value_or(0) - before.waiting)
            break;
        stall = stall.value_or(Stall{{}, now.span.to, now.waiting});
        stall->since = now.span.from;
    }
    return stall;
}

} // namespace

Symptoms findSchedulingStalled(const Timeline& timeline)
{
    const auto* lease = timeline.schedulerLease();
    if (lease != nullptr ? !lease->isHeld() || lease->terms.empty() : !timeline.leaderHealth.isGood())
        return {};
    const Instant termBegan = lease != nullptr ? lease->terms.back().span.from : Instant();
    const auto stall = timeline.healthOf(Source::Pods).isGood() ? byPodWatch(timeline, termBegan)
                       : timeline.leaderHealth.isGood()         ? byLeader(timeline, termBegan)
                                                                : std::nullopt;
    if (!stall)
        return {};
    const auto leader = lease != nullptr ? hostOfHolder(lease->holder) : timeline.leaderRoute;
    return {{.target = leader,
             .title = "Scheduling has stalled",
             .message =
                 QString("%1 leads, with %2 waiting, and bound none for %3.")
                     .arg(leader, counted(qint64(stall->waiting), "pod"), formatDuration(stall->seen - stall->since)),
             .nextStep = "See its log, and the pods' events: look for failing binds, admission webhooks and extenders.",
             // A dead leader holds its Lease for a while. Only a renewal shows that there was a leader until then.
             .evidence = lease != nullptr ? std::min(stall->seen, lease->lastRenewal()) : stall->seen,
             .patience = stallTime,
             .since = stall->since}};
}

} // namespace leaseline::analysis
