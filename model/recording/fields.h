#pragma once

#include "model/observation/observation.h"

#include <tuple>

/// The stored fields of each value, in their stored order. This is the recording format: a new field goes at the
/// end of its list, where an older recording simply lacks it, and nothing else may change.
namespace leaseline::recording {

template <typename Value, typename Kind>
concept Is = std::same_as<std::remove_const_t<Value>, Kind>;

/// Format 1 has a kind of observation for each scraped component, in which a scrape has its target's name and no
/// source.
template <Source source>
struct Format1Scrape {
    static constexpr Source scrapedSource = source;
};

/// An observation's kind is stored as its place in this list, so a new kind goes at the end.
using StoredKinds = std::tuple<Tick, RunStarted, RunEnded, SourceFailed, SourceAlive, VersionSeen, ApiProbed,
                               LeasesSeen, RoutesFound, Format1Scrape<Source::Scheduler>, PodsCounted, NodesSeen,
                               UsageSampled, Format1Scrape<Source::ApiServer>, AutoscalersSeen, PrometheusSought,
                               HistoryLost, Scraped, ReplicaDescribed, ReplicaProbed, MetricsOffered, OwnCallEnded>;

template <typename Kind, size_t place = 0>
constexpr int numberOfKind()
{
    if constexpr (std::same_as<Kind, std::tuple_element_t<place, StoredKinds>>)
        return int(place);
    else
        return numberOfKind<Kind, place + 1>();
}

// clang-format off
auto fields(Is<Tick> auto& /*v*/) { return std::tie(); }
auto fields(Is<RunEnded> auto& /*v*/) { return std::tie(); }
auto fields(Is<RunStarted> auto& v)
{
    return std::tie(v.context, v.server, v.interval, v.usageInterval, v.podWatch, v.podSelector, v.leaselineVersion,
                    v.imported, v.components, v.apiInterval, v.needsApiMetrics, v.metricRequests, v.podStartup,
                    v.podNames);
}
auto fields(Is<Target> auto& v) { return std::tie(v.source, v.name); }
auto fields(Is<SourceFailed> auto& v)
{
    return std::tie(v.target, v.cause, v.detail, v.nextStep, v.since, v.status, v.upstream, v.reasons);
}
auto fields(Is<SourceAlive> auto& v) { return std::tie(v.target, v.lateness); }
auto fields(Is<HistoryLost> auto& v) { return std::tie(v.evidence, v.since); }
auto fields(Is<VersionSeen> auto& v) { return std::tie(v.version); }
auto fields(Is<PrometheusSought> auto& v) { return std::tie(v.service); }
auto fields(Is<ApiProbed> auto& v) { return std::tie(v.started); }
auto fields(Is<OwnCallEnded> auto& v)
{
    return std::tie(v.sent, v.verb, v.group, v.resource, v.hasNamespace);
}

auto fields(Is<LeaseRecord> auto& v)
{
    return std::tie(v.name, v.holder, v.durationSeconds, v.acquireTime, v.renewTime, v.transitions, v.isIdentity);
}
auto fields(Is<LeasesSeen> auto& v)
{
    return std::tie(v.watch, v.complete, v.replayed, v.leases, v.removed, v.resolution);
}

auto fields(Is<metrics::Label> auto& v) { return std::tie(v.name, v.value); }
auto fields(Is<metrics::SeriesKey> auto& v) { return std::tie(v.name, v.labels); }
auto fields(Is<ScrapeRoute> auto& v)
{
    return std::tie(v.name, v.kind, v.address, v.isHost, v.aliases, v.tokenWithheld, v.interval, v.workload,
                    v.hostNames, v.lease);
}
auto fields(Is<RoutesFound> auto& v) { return std::tie(v.routes, v.source, v.areOfOtherSchedulers); }
auto fields(Is<Scraped> auto& v) { return std::tie(v.target, v.started, v.date, v.scrape, v.age, v.lengthenedPeriod); }

auto fields(Is<ContainerExit> auto& v) { return std::tie(v.finished, v.reason, v.code); }
auto fields(Is<ContainerInfo> auto& v)
{
    return std::tie(v.imageTag, v.flags, v.restartCount, v.started, v.exit, v.previousExit);
}
auto fields(Is<ReplicaDescribed> auto& v) { return std::tie(v.target, v.container); }
auto fields(Is<ReplicaProbed> auto& v) { return std::tie(v.target, v.started, v.readiness, v.failedChecks); }
auto fields(Is<MetricRequest> auto& v) { return std::tie(v.source, v.name); }
auto fields(Is<MetricFamily> auto& v) { return std::tie(v.name, v.type); }
auto fields(Is<MetricOffer> auto& v)
{
    return std::tie(v.request, v.family, v.labelSets, v.labelSetsLeftOut, v.nearestNames, v.problem);
}
auto fields(Is<MetricsOffered> auto& v) { return std::tie(v.target, v.offers); }

auto fields(Is<InactiveAutoscaler> auto& v) { return std::tie(v.name, v.reason, v.message); }
auto fields(Is<AutoscalersSeen> auto& v) { return std::tie(v.complete, v.inactive, v.cleared); }

auto fields(Is<Backlog> auto& v) { return std::tie(v.waiting, v.unschedulable, v.gated); }
auto fields(Is<BindBurst> auto& v) { return std::tie(v.first, v.last, v.count); }
auto fields(Is<WaitHistogram::Bucket> auto& v) { return std::tie(v.index, v.count); }
auto fields(Is<WaitHistogram> auto& v) { return std::tie(v.buckets, v.longest); }
auto fields(Is<PodCounts> auto& v)
{
    return std::tie(v.schedulerName, v.backlog, v.waitingPeak, v.created, v.binds, v.replayedCreated, v.replayedBinds,
                    v.waits, v.oldestWait, v.waitingWithClaims, v.peak);
}
auto fields(Is<PendingReason> auto& v) { return std::tie(v.reason, v.pods, v.leadingFor); }
auto fields(Is<NamedPod> auto& v) { return std::tie(v.name, v.node, v.at, v.took, v.hasStarted, v.isApart); }
auto fields(Is<PodStarts> auto& v)
{
    return std::tie(v.followsList, v.createdWithNode, v.timed, v.untilBound, v.onNode, v.untimedAtLeast,
                    v.untimedAtMost, v.deleted, v.failed, v.abandoned, v.inFlight, v.apartStarted, v.apartInFlight,
                    v.oldestHeld, v.named);
}
auto fields(Is<PodsCounted> auto& v)
{
    return std::tie(v.from, v.peak, v.schedulers, v.waits, v.worstLag, v.lastLag, v.starts, v.reasons, v.isShed);
}

auto fields(Is<NodeInfo> auto& v)
{
    return std::tie(v.name, v.ready, v.reason, v.controlPlane, v.os, v.kubeletVersion, v.hostname, v.cpuCores,
                    v.memoryBytes);
}
auto fields(Is<NodesSeen> auto& v) { return std::tie(v.complete, v.nodes, v.removed); }
auto fields(Is<NodeUsage> auto& v) { return std::tie(v.name, v.cpuCores, v.memoryBytes); }
auto fields(Is<UsageSampled> auto& v)
{
    return std::tie(v.started, v.controlPlane, v.busiest, v.reporting, v.totalCpuCores, v.totalMemoryBytes,
                    v.cpuSpread, v.missing, v.zeroCpu);
}

inline Source lastOf(Source /*kind*/) { return catalog::allSources().back(); }
constexpr DeclaredType lastOf(DeclaredType /*kind*/) { return DeclaredType::Summary; }
constexpr GapCause lastOf(GapCause /*kind*/) { return lastGapCause; }
constexpr Readiness lastOf(Readiness /*kind*/) { return Readiness::Unseen; }
constexpr RouteKind lastOf(RouteKind /*kind*/) { return RouteKind::FrontDoor; }
constexpr HistoryLost::Evidence lastOf(HistoryLost::Evidence /*kind*/) { return HistoryLost::Evidence::ObjectsReplaced; }
// clang-format on

} // namespace leaseline::recording
