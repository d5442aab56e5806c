#include "model/analysis/causes/podtime.h"
#include "model/analysis/causes/stages.h"

namespace leaseline::analysis {
namespace {

using PodRun = std::vector<const PodInterval*>;

constexpr int fewestPods = 10;

int unschedulableIn(const PodInterval& interval)
{
    return interval.backlog().unschedulable;
}

/// Many clusters have a few pods that will never fit. Those that were there before the run, and a trickle beside a load
/// that is scheduled, say nothing of its size.
void addFullClusters(std::vector<Bottleneck>& found, const Timeline& timeline, Span span)
{
    const auto& all = timeline.pods.intervals;
    if (all.empty())
        return;
    int before = unschedulableIn(all.front());
    const auto isAboveBefore = [&](const PodInterval& interval) {
        before = std::min(before, unschedulableIn(interval));
        return unschedulableIn(interval) >= before + fewestPods;
    };
    // It may have filled up long before the span.
    const auto judged = endingIn(all, span);
    auto first = judged.begin();
    while (first != all.begin() && unschedulableIn(*(first - 1)) >= before + fewestPods)
        --first;
    const auto fullestOf = [](const PodRun& run) {
        return std::ranges::max(run, {}, [](const PodInterval* each) { return unschedulableIn(*each); });
    };
    for (auto run : runsOf(Stretch<PodInterval>{first, judged.end()}, 5s, isAboveBefore)) {
        const auto* fullest = fullestOf(run);
        double bound = 0;
        for (const auto& interval : endingIn(all, {spanOf(run).from, fullest->span.to}))
            bound += double(interval.binds());
        const bool counts = spanOf(run).length() >= 8s && unschedulableIn(*fullest) * 10.0 >= bound;
        std::erase_if(run, [&](const PodInterval* each) { return each->span.to <= span.from; });
        if (!counts || run.empty())
            continue;
        fullest = fullestOf(run);
        found.push_back({.kind = Bottleneck::Kind::ClusterFull,
                         .target = nameOf(Source::Nodes),
                         .span = spanOf(run),
                         .rate = rateOf(run, &PodInterval::binds),
                         .count = double(unschedulableIn(*fullest)),
                         .subject = leadingReasonAt(timeline, fullest->span.to)});
    }
}

/// It takes pods that did start: where none does, there may be no kubelets, as in a test of the scheduler alone.
void addSlowStarts(std::vector<Bottleneck>& found, const Timeline& timeline, Span span)
{
    // Most of the objective's 5 s.
    constexpr Duration slow = 4s;
    const auto& logs = timeline.pods.starts;
    const auto startedSlowly = [&](const PodInterval& interval) {
        if (interval.lagged || !interval.starts || interval.starts->longest < slow)
            return false;
        auto times = logs.onNode.sum(Span{interval.span.to - 1us, interval.span.to});
        times.longest = interval.starts->longest;
        return times.quantile(0.5) >= toSeconds(slow);
    };
    for (const auto& run : runsOf(endingIn(timeline.pods.intervals, span), 5s, startedSlowly)) {
        const Span starts{run.front()->span.to - 1us, run.back()->span.to};
        const auto onNode = logs.onNode.sum(starts);
        const double mean = onNode.mean().value_or(0);
        if (onNode.count() < fewestPods || mean < toSeconds(slow) * 0.8 || logs.untilBound.sum(starts).mean() > mean)
            continue;
        const Span stretch{std::max(Instant(), run.front()->span.from - fromSeconds(mean)), starts.to};
        found.push_back({.kind = Bottleneck::Kind::NodeStart,
                         .target = nameOf(Source::Nodes),
                         .span = stretch,
                         .rate = double(onNode.count()) / toSeconds(spanOf(run).length()),
                         .meanSeconds = mean});
    }
}

} // namespace

std::vector<Bottleneck> nodeBottlenecksIn(const Timeline& timeline, Span span)
{
    std::vector<Bottleneck> found;
    addFullClusters(found, timeline, span);
    addSlowStarts(found, timeline, span);
    return found;
}

} // namespace leaseline::analysis
