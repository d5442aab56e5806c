#include "model/analysis/summary.h"

#include "model/analysis/findingtracker.h"

namespace leaseline::analysis {

namespace {

void addPodWatch(Summary& summary, const Timeline& timeline)
{
    const auto intervals = endingIn(timeline.pods, summary.range);
    summary.fromPodWatch = !intervals.empty();
    for (const auto& interval : intervals) {
        summary.podsBound = summary.podsBound.value_or(0) + double(interval.binds());
        summary.pendingPeak = std::max<double>(summary.pendingPeak.value_or(0), interval.peak);
        summary.podWait.longest = std::max(summary.podWait.longest, interval.longestWait);
    }
    const auto waits = timeline.waits.sum(summary.range);
    for (size_t index = 0; index < waits.size(); ++index) {
        if (waits[index] > 0)
            summary.podWait.buckets.push_back({int(index), int(std::min<double>(waits[index], INT_MAX))});
    }
    summary.pendingLast = timeline.series(Metric::Backlog, "pending").valueAt(summary.range.to);
    summary.throughput = throughputOf(timeline.pods, summary.range);
}

void addScrapes(Summary& summary, const Timeline& timeline)
{
    std::optional<double> peak;
    std::optional<double> last;
    bool anyDifference = false;
    double bound = 0;
    for (const auto& [kind, attempts] : timeline.attempts.sum(summary.range))
        summary.attemptLatency += attempts;
    for (const auto& interval : endingIn(timeline.scrapes, summary.range)) {
        bound += interval.bound;
        anyDifference = anyDifference || interval.span.length() > 0s;
        peak = std::max(peak, interval.pending);
        if (interval.pending)
            last = interval.pending;
    }

    if (!summary.pendingLast && timeline.leaderHealth.wasGoodAt(summary.range.to))
        summary.pendingLast = last;
    if (summary.fromPodWatch)
        return;
    if (anyDifference)
        summary.podsBound = bound;
    summary.pendingPeak = peak;
    summary.throughput = throughputOf(timeline.scrapes, summary.range);
}

void addNodes(Summary& summary, const Timeline& timeline)
{
    const auto end = summary.range.to;
    summary.nodesTotal = timeline.series(Metric::Nodes, "total").valueAt(end);
    summary.nodesReady = timeline.series(Metric::Nodes, "ready").valueAt(end);
    const auto next = std::ranges::upper_bound(timeline.usage, end, {}, &UsageRecord::time);
    if (next != timeline.usage.begin() && timeline.healthOf(Source::MetricsServer).wasGoodAt(end))
        summary.nodesWithoutUsage = (next - 1)->missing;
}

} // namespace

Summary summarize(const Timeline& timeline, Span range)
{
    Summary summary{.range = range,
                    .findings = findingsIn(timeline, range),
                    .gaps = timeline.gapsIn(range),
                    .marks = timeline.marksIn(range)};
    if (const auto* lease = timeline.schedulerLease()) {
        for (const auto& span : lease->leaderless) {
            if (span.from < range.to && range.to < span.to)
                summary.stillLeaderless = range.to - span.from;
        }
    }
    for (size_t index = 0; index < timeline.changes.size(); ++index) {
        if (range.contains(timeline.changes[index].at))
            summary.failovers.push_back(failoverOf(timeline, index));
    }
    addPodWatch(summary, timeline);
    addScrapes(summary, timeline);
    addNodes(summary, timeline);
    for (const auto source : clusterSources) {
        const auto covered = timeline.healthOf(source).covered(range);
        summary.coverage[source] = covered > 0s ? toSeconds(covered) / toSeconds(range.length()) : 0;
    }
    return summary;
}

} // namespace leaseline::analysis
