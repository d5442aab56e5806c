#include "model/analysis/figures/summary.h"

#include "model/analysis/figures/edges.h"
#include "model/analysis/figures/podwaits.h"
#include "model/analysis/figures/sight.h"
#include "model/analysis/figures/throughput.h"
#include "model/analysis/findings/findingtracker.h"
#include "model/base/text.h"

namespace leaseline::analysis {

namespace {

/// For what adds up over a range: a gap loses some, and one that began earlier brings some from before.
Proof proofOfTotal(const Health& health, Span range, const QString& loss)
{
    if (health.covered(range) == range.length())
        return {};
    return range.from == Instant() || health.wasGoodAt(range.from) ? Proof::atLeast(loss)
                                                                   : Proof::none("the range starts in a gap");
}

void addPodWatch(Summary& summary, const Timeline& timeline)
{
    const auto range = summary.range;
    const auto sampled = sampledRange(timeline.pods.intervals, range);
    const auto intervals = endingIn(timeline.pods.intervals, sampled);
    if (intervals.empty())
        return;
    summary.fromPodWatch = true;
    summary.sampled[Source::Pods] = sampled;
    double bound = 0;
    std::optional<double> peak;
    for (const auto& interval : intervals) {
        bound += double(interval.binds());
        // A backlog that we saw late is true of some earlier time, which may lie before the range.
        if (!interval.lagged || range.from == Instant())
            peak = std::max<double>(peak.value_or(0), interval.peak);
    }
    const auto& watch = timeline.healthOf(Source::Pods);
    summary.podsBound = Measure::of(bound, proofOfTotal(watch, range, "some binds may have been missed"));
    summary.pendingPeak = Measure::ifKnown(peak);
    if (watch.covered(range) < range.length())
        summary.pendingPeak.proof &= Proof::atLeast("the pod watch did not see the whole range");
    if (watch.wasGoodAt(range.to - 1us))
        summary.pendingLast = Measure::ifKnown(timeline.series(metric::backlog, "pending").valueAt(sampled.to));
    const auto scope = scopeOf(timeline, intervals);
    summary.throughput = throughputByPodWatch(timeline, range, scope);
    summary.podWait = podWaitsOf(timeline, range, sampled, scope);
}

void addAttemptLatency(Summary& summary, const Timeline& timeline, Span sampled)
{
    metrics::Histogram attempts;
    for (const auto& [kind, histogram] : timeline.scheduling.attempts.sum(sampled))
        attempts += histogram;
    if (attempts.isEmpty())
        return;
    summary.attemptLatency["count"] =
        Measure::of(attempts.count(), leaderWasCountedThroughout(timeline, summary.range)
                                          ? Proof()
                                          : proofOfTotal(timeline.scheduler().leaderHealth, summary.range,
                                                         "some attempts may have been missed"));
    const auto missed = leaderMissedFor(timeline, summary.range);
    for (const auto& [name, share] : quantiles) {
        const auto quantile = attempts.quantile(share).value_or(metrics::Quantile());
        auto proof = missed ? Proof::none("the leader was out of sight for " + formatDuration(*missed)) : Proof();
        if (quantile.aboveTopBucket) {
            summary.aboveTopBucket << name;
            proof &= Proof::atLeast("it lies above the top bucket");
        }
        summary.attemptLatency[name] = Measure::of(quantile.value, proof);
    }
}

void addScrapes(Summary& summary, const Timeline& timeline)
{
    const auto range = summary.range;
    const auto sampled = sampledRange(timeline.scheduling.scrapes, range);
    addAttemptLatency(summary, timeline, sampled);
    std::optional<double> peak;
    std::optional<double> last;
    std::optional<double> bound;
    bool isCoarse = false;
    for (const auto& interval : endingIn(timeline.scheduling.scrapes, sampled)) {
        summary.sampled[Source::Scheduler] = sampled;
        if (interval.span.length() > 0s)
            bound = bound.value_or(0) + interval.bound;
        peak = std::max(peak, interval.pending);
        isCoarse = isCoarse || (interval.bound > 0 && interval.span.length() > 2500ms);
        if (interval.pending)
            last = interval.pending;
    }

    // The leader knows only its own pods. That is all that was asked for, unless the pod watch was meant to work.
    const auto standIn = timeline.run.podWatch ? Proof::atLeast("only the leader's own pods were seen") : Proof();
    const auto& leader = timeline.scheduler().leaderHealth;
    if (!summary.pendingLast.value && last && leader.wasGoodAt(range.to))
        summary.pendingLast = Measure::of(*last, standIn);
    if (summary.fromPodWatch)
        return;
    if (bound)
        summary.podsBound =
            Measure::of(*bound, proofOfTotal(leader, range, "some binds may have been missed") &= standIn);
    summary.pendingPeak = Measure::ifKnown(peak);
    if (leader.covered(range) < range.length())
        summary.pendingPeak.proof &= Proof::atLeast("the leader was not seen throughout");
    if (isCoarse)
        summary.pendingPeak.proof &= Proof::atLeast("a backlog may have come and gone between two scrapes");
    summary.pendingPeak.proof &= standIn;
    summary.throughput = throughputByLeader(timeline, range);
    for (auto& [name, rate] : summary.throughput)
        rate.proof &= standIn;
}

void addNodes(Summary& summary, const Timeline& timeline)
{
    const auto end = summary.range.to;
    summary.nodesTotal = timeline.series(metric::nodes, "total").valueAt(end);
    summary.nodesReady = timeline.series(metric::nodes, "ready").valueAt(end);
    const auto next = std::ranges::upper_bound(timeline.nodes.usage, end, {}, &UsageRecord::time);
    if (next != timeline.nodes.usage.begin() && timeline.healthOf(Source::MetricsServer).wasGoodAt(end))
        summary.nodesWithoutUsage = (next - 1)->missing;
}

} // namespace

Summary summarize(const Timeline& timeline, Span range)
{
    Summary summary{.range = range,
                    .elections = electionSightOf(timeline, range),
                    .findings = findingsIn(timeline, range),
                    .findingsProof = proofOfFindings(timeline, range),
                    .gaps = timeline.gapsIn(range),
                    .marks = timeline.marksIn(range)};
    // A change at the very edge belongs to the range that ends there.
    const auto changes = timeline.leadership.changesIn({range.from + (range.from == Instant() ? 0us : 1us), range.to});
    for (auto change = changes.begin(); change < changes.end(); ++change)
        summary.failovers.push_back(failoverOf(timeline, change.index()));
    addPodWatch(summary, timeline);
    addScrapes(summary, timeline);
    addNodes(summary, timeline);
    for (const auto source : catalog::coveredSources()) {
        const auto covered = timeline.healthOf(source).covered(range);
        summary.coverage[source] = covered > 0s ? toSeconds(covered) / toSeconds(range.length()) : 0;
    }
    return summary;
}

} // namespace leaseline::analysis
