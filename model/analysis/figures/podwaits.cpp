#include "model/analysis/figures/podwaits.h"

#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/proof/sight.h"

namespace leaseline::analysis {

namespace {

using IntervalPosition = History<PodInterval>::const_iterator;

constexpr Duration underWayFor = 250ms;

/// The waits that were timed from start to end.
WaitHistogram measuredWaits(const Timeline& timeline, Stretch<PodInterval> intervals, PodScope scope)
{
    auto waits = timeline.pods.ownWaits.sum(intervals);
    if (scope == PodScope::All)
        waits += timeline.pods.otherWaits.sum(intervals);
    for (const auto& interval : intervals)
        waits.longest = std::max(waits.longest, interval.waits(scope).longest);
    return waits;
}

/// Pods that stopped waiting, and whose wait we could not time: we saw them late, they were waiting before the run
/// began, or they were deleted while they waited.
struct Untimed {
    int count = 0;
    /// One of them, or of the pods that waited beside them, waited at least this long.
    Duration longest = 0s;
};

Untimed untimedWaits(const Timeline& timeline, Stretch<PodInterval> intervals, PodScope scope)
{
    Untimed untimed;
    for (auto interval = intervals.begin(); interval != intervals.end(); ++interval) {
        const auto now = timeline.podsOf(*interval, scope);
        const int timed = interval->waits(scope).count;
        int count = interval->timed ? 0 : std::max(0, now.bound - timed);
        if (interval != timeline.pods.intervals.begin()) {
            const auto before = timeline.podsOf(*(interval - 1), scope).backlog;
            const int setAside =
                std::max(0, now.backlog.total() - now.backlog.waiting - before.total() + before.waiting);
            const int letGo = std::max(0, (interval - 1)->held - interval->held);
            const int left = before.waiting + now.created - setAside - letGo - now.backlog.waiting;
            if (const auto waiting = left > timed ? stillWaitingAt(timeline, interval - 1, scope) : StillWaiting();
                waiting.areOverdue) {
                count = std::max(count, std::min(left - timed, waiting.count));
                if ((interval - 1)->timed)
                    untimed.longest = std::max(untimed.longest, waiting.ages.longest);
            }
        }
        untimed.count = int(std::min<qint64>(qint64(untimed.count) + count, INT_MAX / 4));
    }
    return untimed;
}

/// Whether the pods that wait at the end of this interval were bound right after it. If so, they were just being
/// scheduled, and their waits belong to the next range.
bool leaveRightAfter(const Timeline& timeline, IntervalPosition interval, PodScope scope)
{
    // The sample for a mark may come just before the usual one.
    for (auto next = interval + 1;
         next != timeline.pods.intervals.end() && next->timed && next->span.from < interval->span.to + 500ms; ++next) {
        const auto waiting = stillWaitingAt(timeline, next, scope);
        if (waiting.count == 0 || (!waiting.areOverdue && next->span.to > interval->span.to + underWayFor))
            return true;
    }
    return false;
}

} // namespace

StillWaiting stillWaitingAt(const Timeline& timeline, IntervalPosition interval, PodScope scope)
{
    const auto atEnd = timeline.podsOf(*interval, scope);
    StillWaiting waiting{std::max(0, atEnd.backlog.waiting - interval->held)};
    const Instant end = interval->span.to;
    int left = std::max(0, waiting.count - interval->maybeHeld);
    for (auto place = interval; left > 0; --place) {
        const auto pods = timeline.podsOf(*place, scope);
        // Any of them may have come during a gap, or before the run.
        const bool isFirst = place == timeline.pods.intervals.begin() || !place->follows((place - 1)->span.to);
        const auto before = isFirst ? Backlog() : timeline.podsOf(*(place - 1), scope).backlog;
        const int ungated = isFirst ? 0 : before.gated + (place - 1)->held - pods.backlog.gated - place->held;
        const int came = isFirst ? left : std::min(left, pods.created + std::max(0, ungated));
        waiting.ages.add(end - place->span.to, came);
        left -= came;
        if (isFirst)
            break;
    }
    // The oldest pod's own age is the better bound, unless that pod may be a held one.
    const bool knowsOldest = atEnd.oldestWait && interval->held + interval->maybeHeld == 0;
    if (knowsOldest && waiting.count > 0)
        waiting.ages.longest = std::max(waiting.ages.longest, *atEnd.oldestWait);
    const Duration timeToCome = interval->span.length() * waiting.count / std::max(1, atEnd.created);
    const Duration atMost = knowsOldest || interval->maybeHeld > 0 ? atEnd.oldestWait.value_or(0s) : timeToCome;
    waiting.areOverdue = waiting.count > 0 && std::max(waiting.ages.longest, atMost) > underWayFor;
    return waiting;
}

PodScope scopeOf(const Timeline& timeline, Stretch<PodInterval> intervals)
{
    const bool hasOwn = std::ranges::any_of(intervals, [&](const PodInterval& interval) {
        const auto own = timeline.podsOf(interval);
        return own.waitingPeak + own.bound > 0;
    });
    return hasOwn ? PodScope::Own : PodScope::All;
}

Measures podWaitsOf(const Timeline& timeline, Span range)
{
    const auto intervals = samplesIn(timeline.pods.intervals, range);
    if (intervals.empty())
        return {};
    const auto scope = scopeOf(timeline, intervals);
    const auto measured = measuredWaits(timeline, intervals, scope);
    const auto untimed = untimedWaits(timeline, intervals, scope);
    // Pods that were waiting when the watch failed or fell behind may have been bound long since.
    const bool endIsSeen = timeline.healthOf(Source::Pods).wasGoodAt(range.to - 1us);
    const auto waiting = endIsSeen ? stillWaitingAt(timeline, intervals.end() - 1, scope) : StillWaiting();
    const int overdue = waiting.areOverdue ? waiting.count : 0;
    if (measured.buckets.empty() && overdue == 0 && untimed.longest == 0s)
        return {};

    const auto unseen = proofOfMaximum(timeline, Source::Pods, range);
    const auto unfinished =
        Proof::atLeast(overdue > 0 || untimed.count == 0 ? Reason{.why = Why::StillWaiting, .count = waiting.count}
                                                         : Reason{.why = Why::UntimedWaits, .count = untimed.count});
    // Two histograms bound the truth: one takes the unknown waits to be as short as they can be, and one as long.
    auto least = measured;
    auto most = measured;
    least.add(0s, untimed.count);
    if (overdue > 0) {
        least += waiting.ages;
        least.add(0s, overdue - int(waiting.ages.count()));
    }
    most.add(24h * 365, untimed.count + overdue);

    Measures figures{{"count", Measure::of(double(measured.count()), unseen)},
                     {"stillWaiting", endIsSeen ? Measure::of(waiting.count) : Measure()}};
    for (const auto& [name, share] : quantiles) {
        constexpr double precision = 1.05;
        const double value = least.quantile(share).value_or(0);
        auto proof = most.quantile(share) > value * precision ? unfinished : Proof();
        figures[name] = Measure::of(value, proof &= unseen);
    }
    const bool anyStays = waiting.count > 0 && (overdue > 0 || !leaveRightAfter(timeline, intervals.end() - 1, scope));
    auto proof = anyStays || untimed.count > 0 ? unfinished : Proof();
    const auto longest = std::max({measured.longest, untimed.longest, overdue > 0 ? waiting.ages.longest : 0s});
    figures["max"] = Measure::of(toSeconds(longest), Proof(unseen) &= proof);
    return figures;
}

} // namespace leaseline::analysis
