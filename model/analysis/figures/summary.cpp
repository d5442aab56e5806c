#include "model/analysis/figures/summary.h"

#include "model/analysis/causes/incidents/incidents.h"
#include "model/analysis/figures/apiserver/availability.h"
#include "model/analysis/figures/nodemoment.h"
#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/proof/podsource.h"
#include "model/analysis/figures/proof/sight.h"
#include "model/analysis/figures/schedulers/schedulerview.h"
#include "model/analysis/findings/findingtracker.h"

namespace leaseline::analysis {

namespace {

std::map<QString, Measure> computeFigures(const Timeline& timeline, Span range)
{
    std::map<QString, Measure> figures;
    std::map<decltype(Figure::computeGroup), Measures> groups;
    for (const auto& row : allFigures()) {
        if (row.compute != nullptr) {
            figures[row.path] = row.compute(timeline, range);
            continue;
        }
        const auto [group, isNew] = groups.try_emplace(row.computeGroup);
        if (isNew)
            group->second = row.computeGroup(timeline, range);
        if (!group->second.empty())
            figures[row.path] = group->second.at(row.key());
    }
    return figures;
}

template <typename Interval>
void noteSamples(Summary& summary, Source source, const History<Interval>& intervals)
{
    if (!samplesIn(intervals, summary.range).empty())
        summary.sampled[source] = sampledRange(intervals, summary.range);
}

/// All but the causes and the other schedulers.
Summary summarizeFigures(const Timeline& timeline, Span range)
{
    Summary summary{.range = range,
                    .elections = electionSightOf(timeline, range),
                    .findings = findingsIn(timeline, range),
                    .findingsProof = proofOfFindings(timeline, range),
                    .gaps = timeline.gapsIn(range),
                    .marks = timeline.marksIn(range),
                    .figures = computeFigures(timeline, range),
                    .podSource = podSourceOf(timeline, range).value_or(Source::Scheduler),
                    .nodesWithoutUsage = nodesWithoutUsageAt(timeline, range.to),
                    .replicas = replicasIn(timeline, range),
                    .apiServers = apiServersIn(timeline, range),
                    .apiCalls = apiCallsOf(timeline, range),
                    .etcd = etcdSummaryOf(timeline, range),
                    .replicaAvailability = replicaAvailabilityOf(timeline, range)};
    summary.objectives = objectivesOf(timeline, range, summary.apiCalls);
    for (const auto& phase : timeline.phasesIn(range))
        summary.phases.push_back({phase, computeFigures(timeline, phase.span),
                                  podSourceOf(timeline, phase.span).value_or(Source::Scheduler),
                                  objectivesOf(timeline, phase.span, apiCallsOf(timeline, phase.span))});
    // A change at the very edge belongs to the range that ends there.
    const auto changes = timeline.leadership.changesIn({range.from + (range.from == Instant() ? 0us : 1us), range.to});
    for (auto change = changes.begin(); change < changes.end(); ++change)
        summary.failovers.push_back(failoverOf(timeline, change.index()));
    noteSamples(summary, Source::Pods, timeline.pods.intervals);
    noteSamples(summary, Source::Scheduler, timeline.scheduling.scrapes);
    if (summary.apiCalls)
        summary.sampled[Source::ApiServer] = summary.apiCalls->sampled;
    for (const auto source : catalog::coveredSources()) {
        const auto covered = timeline.healthOf(source).covered(range);
        summary.coverage[source] = covered > 0s ? toSeconds(covered) / toSeconds(range.length()) : 0;
    }
    return summary;
}

void addOtherScheduler(Summary& summary, const SchedulerIdentity& identity, const Timeline& timeline)
{
    const auto view = viewOf(identity, timeline);
    auto own = summarizeFigures(view, summary.range);
    if (auto& peak = own.figures.at("scheduling.pendingPeak"); !knowsPendingPeak(view))
        peak.proof &= Proof::atLeast(Why::PeakBetweenSamples);
    summary.otherSchedulers.push_back(
        {identity, leaderIn(view, summary.range.to), own.coverage.at(Source::Scheduler), own.figures, own.podSource});

    auto place =
        std::ranges::find_if(summary.replicas, [](const auto& each) { return each.source != Source::Scheduler; });
    for (auto& replica : own.replicas) {
        const auto& routes = view.scheduler().routes;
        const auto route = std::ranges::find(routes, replica.name, &ScrapeRoute::name);
        replica.otherScheduler = identity.name;
        replica.otherSchedulersHost = route != routes.end() ? route->aliases.value(0) : QString();
        place = summary.replicas.insert(place, replica) + 1;
    }
    for (size_t index = 0; index < summary.failovers.size(); ++index) {
        auto& failover = summary.failovers[index];
        if (failover.change.lease != identity.lease || failover.hasAnatomy() || !view.run.podWatch)
            continue;
        failover = own.failovers.at(index);
        failover.change.lease = identity.lease;
        failover.isOfOtherScheduler = true;
    }
}

} // namespace

Measure Summary::figure(const QString& path) const
{
    Q_ASSERT(findFigure(path) != nullptr);
    const auto found = figures.find(path);
    return found != figures.end() ? found->second : Measure();
}

bool Summary::isHidden(Source source) const
{
    return catalog::infoOf(source) == nullptr && catalog::component(source).mayBeHidden && coverage.at(source) == 0;
}

Summary summarize(const Timeline& timeline, Span range)
{
    auto summary = summarizeFigures(timeline, range);
    summary.incidents = incidentsIn(timeline, range);
    summary.incidentsProof = proofOfIncidents(timeline, range);
    // An outage that ended just before the range can leave its mark in it.
    summary.bottlenecks = bottlenecksIn(timeline, range,
                                        range.from == Instant() ? summary.incidents
                                                                : incidentsIn(timeline, {range.from - 1min, range.to}));
    summary.bottlenecksProof = proofOfBottlenecks(timeline, range);
    std::ranges::copy_if(timeline.pods.shed, std::back_inserter(summary.shed),
                         [&](Span each) { return each.overlap(range) > 0s; });
    summary.pendingReasons = pendingReasonsIn(timeline, range);
    summary.namedPods = namedPodsIn(timeline, range);
    for (const auto& identity : otherSchedulersOf(timeline))
        addOtherScheduler(summary, identity, timeline);
    return summary;
}

} // namespace leaseline::analysis
