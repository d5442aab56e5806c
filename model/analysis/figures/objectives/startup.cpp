#include "model/analysis/figures/objectives/startup.h"

#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/proof/sight.h"

namespace leaseline::analysis {
namespace {

using PodPosition = History<PodInterval>::const_iterator;

constexpr Duration forEver = 24h * 365;

PodInterval::Starts startsOf(const PodInterval& interval)
{
    return interval.starts.value_or(PodInterval::Starts());
}

/// Pods that were in flight when the watch failed or fell behind may have started long since.
bool isEndSeen(const Timeline& timeline, Span range)
{
    return timeline.healthOf(Source::Pods).wasGoodAt(range.to - 1us);
}

/// Adds waits of that length until it has so many.
void fillUp(WaitHistogram& waits, double count, Duration length)
{
    waits.add(length, int(std::min(count - double(waits.count()), 1e9)));
}

/// How long the pods that were in flight at the end of this interval took at most, if the run went on to show it.
Duration laterOutcome(const Timeline& timeline, PodPosition last)
{
    constexpr Duration longestFollowed = 10min;
    Duration atMost = 0s;
    for (auto next = last + 1; next != timeline.pods.intervals.end(); ++next) {
        const auto starts = startsOf(*next);
        const Duration since = next->span.to - last->span.to;
        if (next->lagged || starts.followsList
            || starts.longestAbandoned > std::max<Duration>(next->span.from - last->span.to, 0s)
            || since > longestFollowed)
            break;
        atMost = std::max(atMost, starts.atMost);
        // An age is rounded down by up to a twentieth of a second.
        if (starts.inFlight == 0 || std::max(starts.oldestInFlight, starts.oldestHeld) + 50ms < since)
            return std::min(atMost, forEver);
    }
    return forEver;
}

void addInFlight(Startups& all, const Timeline& timeline, PodPosition last, Span range)
{
    const auto starts = startsOf(*last);
    all.notStarted = starts.inFlight;
    all.apartNotStarted = starts.apartInFlight;
    if (!isEndSeen(timeline, range) || last->lagged || starts.inFlight == 0)
        return;
    auto ages = timeline.pods.starts.inFlight.sum(Span{last->span.to - 1us, last->span.to});
    ages.longest = starts.oldestInFlight;
    all.least += ages;
    fillUp(all.most, double(all.least.count()), std::max(laterOutcome(timeline, last), ages.longest));
    if (starts.inFlight >= all.whyApart.count)
        all.whyApart = {.why = Why::NotStarted, .count = starts.inFlight};
}

/// A part is known only of the pods that were timed. Where the others could move the whole, they could move it too,
/// either way.
Measures partOf(const WaitLog& log, const Timeline& timeline, Span range)
{
    const auto all = startupsIn(timeline, range);
    auto waits = log.sum(samplesIn(timeline.pods.intervals, range));
    if (!all || waits.buckets.empty())
        return {};
    waits.longest = all->least.longest;
    Measures figures;
    for (const auto& [name, share] : quantiles) {
        const auto whole = all->quantile(share).proof;
        figures[name] = {waits.quantile(share), whole.isExact() ? Proof() : Proof::none(whole.reason)};
    }
    return figures;
}

} // namespace

Measure Startups::quantile(double share) const
{
    constexpr double nearEnough = 1.05;
    const auto value = least.quantile(share);
    if (!value)
        return {{}, Proof::none(Why::NoPodStarted)};
    return Measure::of(*value,
                       Proof(sight) &= most.quantile(share) > *value * nearEnough ? Proof::atLeast(whyApart) : Proof());
}

Proof proofOfPodCounts(const Timeline& timeline, Span range)
{
    const auto& health = timeline.healthOf(Source::Pods);
    const auto intervals = samplesIn(timeline.pods.intervals, range);
    if (!timeline.run.podStartup || intervals.empty() || !health.wasGoodAt(range.from)
        || !health.wasGoodAt(range.to - 1us))
        return proofOfTotal(timeline, Source::Pods, range);
    const auto afterFirstList = std::max(intervals.begin(), timeline.pods.intervals.begin() + 1);
    const bool wasListed = std::any_of(afterFirstList, intervals.end(),
                                       [](const PodInterval& each) { return startsOf(each).followsList; });
    return wasListed ? Proof::atLeast(Why::PodEventsLost) : Proof();
}

std::optional<Startups> startupsIn(const Timeline& timeline, Span range)
{
    const auto intervals = samplesIn(timeline.pods.intervals, range);
    if (!timeline.run.podStartup || intervals.empty())
        return std::nullopt;
    Startups all{.sight = proofOfPodCounts(timeline, range)};
    const auto& logs = timeline.pods.starts;
    const auto timed = logs.timed.sum(intervals);
    all.least = all.most = timed;
    all.least += logs.untimedAtLeast.sum(intervals);
    all.most += logs.untimedAtMost.sum(intervals);
    auto abandoned = logs.abandoned.sum(intervals);
    for (const auto& interval : intervals) {
        const auto starts = startsOf(interval);
        all.started += starts.started;
        all.failed += starts.failed;
        all.deleted += starts.deleted;
        all.apartStarted += starts.apartStarted;
        if (interval.lagged) {
            all.sight &= Proof::atLeast(Why::PodWatchLagged);
            continue;
        }
        all.least.longest = std::max(all.least.longest, starts.longest);
        all.most.longest = std::max(all.most.longest, starts.atMost);
        abandoned.longest = std::max(abandoned.longest, starts.longestAbandoned);
    }
    all.whyApart = {.why = Why::UntimedStarts, .count = qint64(all.started) - timed.count()};
    fillUp(all.least, all.started, 0s);

    // A pod that was deleted sooner than the others start says nothing of how long it would have taken.
    abandoned = abandoned.longerThan(all.least.quantile(0.99).value_or(0));
    all.least += abandoned;
    if (abandoned.count() > all.whyApart.count)
        all.whyApart = {.why = Why::Abandoned, .count = abandoned.count()};
    fillUp(all.most, double(all.least.count()), forEver);
    addInFlight(all, timeline, intervals.end() - 1, range);
    return all;
}

Reason whyNoStartups(const Timeline& timeline)
{
    const auto& run = timeline.run;
    return {run.imported             ? Why::NotInImport
            : !run.podWatch          ? Why::PodWatchOff
            : run.components.empty() ? Why::NotInRecording
            : !run.podStartup        ? Why::StartupOff
                                     : Why::NeverInSight,
            Target::only(Source::Pods)};
}

Measures podStartupOf(const Timeline& timeline, Span range)
{
    const auto all = startupsIn(timeline, range);
    if (!all)
        return {};
    const auto ofCounts = proofOfPodCounts(timeline, range);
    Measures figures{{"count", Measure::of(all->started, ofCounts)},
                     {"notStarted", isEndSeen(timeline, range) ? Measure::of(all->notStarted) : Measure()},
                     {"failed", Measure::of(all->failed, ofCounts)},
                     {"deleted", Measure::of(all->deleted, ofCounts)},
                     {"max", all->quantile(1)}};
    for (const auto& [name, share] : quantiles)
        figures[name] = all->quantile(share);
    if (auto& longest = figures["max"].value)
        longest = toSeconds(all->least.longest);
    return figures;
}

Measures untilBoundOf(const Timeline& timeline, Span range)
{
    return partOf(timeline.pods.starts.untilBound, timeline, range);
}

Measures onNodeOf(const Timeline& timeline, Span range)
{
    return partOf(timeline.pods.starts.onNode, timeline, range);
}

Measures startupsApartOf(const Timeline& timeline, Span range)
{
    const auto all = startupsIn(timeline, range);
    if (!all)
        return {};
    return {{"count", Measure::of(all->apartStarted, proofOfPodCounts(timeline, range))},
            {"notStarted", isEndSeen(timeline, range) ? Measure::of(all->apartNotStarted) : Measure()}};
}

} // namespace leaseline::analysis
