#include "model/analysis/figures/proof/podsource.h"

#include "model/analysis/figures/proof/edges.h"

namespace leaseline::analysis {

namespace {

std::optional<Source> choosePodSource(bool watchHasData, bool leaderHasData)
{
    return watchHasData ? std::optional(Source::Pods) : leaderHasData ? std::optional(Source::Scheduler) : std::nullopt;
}

Source intendedPodSource(const Timeline& timeline)
{
    return timeline.run.podWatch ? Source::Pods : Source::Scheduler;
}

} // namespace

std::optional<Source> podSourceOf(const Timeline& timeline, Span range)
{
    return choosePodSource(!samplesIn(timeline.pods.intervals, range).empty(),
                           !samplesIn(timeline.scheduling.scrapes, range).empty());
}

Source podSourceOfRun(const Timeline& timeline)
{
    return podSourceOf(timeline, timeline.whole()).value_or(intendedPodSource(timeline));
}

Source podSourceNow(const Timeline& timeline)
{
    return choosePodSource(timeline.healthOf(Source::Pods).isGood(), timeline.healthOf(Source::Scheduler).isGood())
        .value_or(intendedPodSource(timeline));
}

bool podWatchStandsInFor(const Timeline& timeline, MetricId id)
{
    return timeline.run.podWatch && timeline.lacks(id);
}

Proof proofOfLeaderAsStandIn(const Timeline& timeline)
{
    return timeline.run.podWatch ? Proof::atLeast(Why::OnlyLeadersPods) : Proof();
}

} // namespace leaseline::analysis
