#include "model/analysis/figures/catalog.h"

#include "model/analysis/causes/podtime.h"
#include "model/analysis/figures/apiserver/apicalls.h"
#include "model/analysis/figures/apiserver/availability.h"
#include "model/analysis/figures/etcd/etcdfigures.h"
#include "model/analysis/figures/nodemoment.h"
#include "model/analysis/figures/objectives/objectives.h"
#include "model/analysis/figures/objectives/startup.h"
#include "model/analysis/figures/podwaits.h"
#include "model/analysis/figures/scheduling.h"
#include "model/analysis/figures/throughput.h"

namespace leaseline::analysis {

namespace {

Measure ofFailover(const Failover& failover, std::optional<double> value, const Proof& proof = {})
{
    return value ? Measure::of(*value, proof)
                 : Measure{{}, Proof::none(failover.whyNoRecovery.value_or(Why::NotMeasured))};
}

Measure ofFailover(const Failover& failover, std::optional<Duration> length, const Proof& proof = {})
{
    return ofFailover(failover, length ? std::optional(secondsRoundedUp(*length)) : std::nullopt, proof);
}

} // namespace

std::span<const Figure> allFigures()
{
    using enum FigureUnit;
    // clang-format off
    static const std::vector<Figure> rows{
        {.path = "scheduling.podsCreated", .title = "Pods created", .unit = Count, .source = Source::Pods,
         .compute = podsCreatedOf, .comparedAs = "podsCreated", .isOfLoad = true},
        {.path = "scheduling.podsBound", .title = "Pods bound", .unit = Count, .compute = podsBoundOf,
         .comparedAs = "podsBound", .isOfLoad = true},
        {.path = "scheduling.pendingPeak", .title = "Pending pods, peak", .unit = Count, .compute = pendingPeakOf,
         .comparedAs = "pendingPeak"},
        {.path = "scheduling.pendingLast", .title = "Pending pods, at the end", .unit = Count,
         .compute = pendingLastOf},

        {.path = "scheduling.throughput.mean", .title = "Throughput, mean", .unit = PodsASecond,
         .computeGroup = throughputOf, .comparedAs = "throughputMean"},
        {.path = "scheduling.throughput.p50", .title = "Throughput p50", .unit = PodsASecond,
         .computeGroup = throughputOf, .comparedAs = "throughputP50", .isOfLoad = true},
        {.path = "scheduling.throughput.p90", .title = "Throughput p90", .unit = PodsASecond,
         .computeGroup = throughputOf},
        {.path = "scheduling.throughput.p99", .title = "Throughput p99", .unit = PodsASecond,
         .computeGroup = throughputOf},
        {.path = "scheduling.throughput.max", .title = "Throughput, most", .unit = PodsASecond,
         .computeGroup = throughputOf, .comparedAs = "throughputMax"},

        {.path = "scheduling.attemptLatency.count", .title = "Successful attempts", .unit = Count,
         .source = Source::Scheduler, .computeGroup = attemptLatencyOf},
        {.path = "scheduling.attemptLatency.p50", .title = "Attempt latency p50", .unit = Seconds,
         .source = Source::Scheduler, .computeGroup = attemptLatencyOf, .comparedAs = "attemptLatencyP50",
         .isFromBuckets = true},
        {.path = "scheduling.attemptLatency.p90", .title = "Attempt latency p90", .unit = Seconds,
         .source = Source::Scheduler, .computeGroup = attemptLatencyOf, .isFromBuckets = true},
        {.path = "scheduling.attemptLatency.p99", .title = "Attempt latency p99", .unit = Seconds,
         .source = Source::Scheduler, .computeGroup = attemptLatencyOf, .comparedAs = "attemptLatencyP99",
         .isFromBuckets = true},

        {.path = "scheduling.podWait.count", .title = "Timed waits", .unit = Count,
         .source = Source::Pods, .computeGroup = podWaitsOf},
        {.path = "scheduling.podWait.stillWaiting", .title = "Pods still waiting", .unit = Count,
         .source = Source::Pods, .computeGroup = podWaitsOf},
        {.path = "scheduling.podWait.p50", .title = "Pod wait p50", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podWaitsOf, .comparedAs = "podWaitP50"},
        {.path = "scheduling.podWait.p90", .title = "Pod wait p90", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podWaitsOf},
        {.path = "scheduling.podWait.p99", .title = "Pod wait p99", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podWaitsOf, .comparedAs = "podWaitP99"},
        {.path = "scheduling.podWait.max", .title = "Pod wait, longest", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podWaitsOf, .comparedAs = "podWaitMax"},

        {.path = "podStartup.count", .title = "Pods started", .unit = Count,
         .source = Source::Pods, .computeGroup = podStartupOf, .comparedAs = "podsStarted", .isOfLoad = true},
        {.path = "podStartup.notStarted", .title = "Pods not started, at the end", .unit = Count,
         .source = Source::Pods, .computeGroup = podStartupOf, .comparedAs = "podsNotStarted"},
        {.path = "podStartup.failed", .title = "Pods that failed before they ran", .unit = Count,
         .source = Source::Pods, .computeGroup = podStartupOf},
        {.path = "podStartup.deleted", .title = "Pods deleted before they ran", .unit = Count,
         .source = Source::Pods, .computeGroup = podStartupOf},
        {.path = "podStartup.p50", .title = "Pod start-up p50", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podStartupOf, .comparedAs = "podStartupP50"},
        {.path = "podStartup.p90", .title = "Pod start-up p90", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podStartupOf},
        {.path = "podStartup.p99", .title = "Pod start-up p99", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podStartupOf, .comparedAs = "podStartupP99"},
        {.path = "podStartup.max", .title = "Pod start-up, longest", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podStartupOf, .comparedAs = "podStartupMax"},
        {.path = "podStartup.createToSchedule.p50", .title = "Waiting for a node p50", .unit = Seconds,
         .source = Source::Pods, .computeGroup = untilBoundOf},
        {.path = "podStartup.createToSchedule.p90", .title = "Waiting for a node p90", .unit = Seconds,
         .source = Source::Pods, .computeGroup = untilBoundOf},
        {.path = "podStartup.createToSchedule.p99", .title = "Waiting for a node p99", .unit = Seconds,
         .source = Source::Pods, .computeGroup = untilBoundOf, .comparedAs = "createToScheduleP99"},
        {.path = "podStartup.scheduleToRun.p50", .title = "Starting on the node p50", .unit = Seconds,
         .source = Source::Pods, .computeGroup = onNodeOf},
        {.path = "podStartup.scheduleToRun.p90", .title = "Starting on the node p90", .unit = Seconds,
         .source = Source::Pods, .computeGroup = onNodeOf},
        {.path = "podStartup.scheduleToRun.p99", .title = "Starting on the node p99", .unit = Seconds,
         .source = Source::Pods, .computeGroup = onNodeOf, .comparedAs = "scheduleToRunP99"},
        {.path = "podStartup.apart.count", .title = "Started after being unschedulable or gated", .unit = Count,
         .source = Source::Pods, .computeGroup = startupsApartOf},
        {.path = "podStartup.apart.notStarted", .title = "Unschedulable or gated, and not started", .unit = Count,
         .source = Source::Pods, .computeGroup = startupsApartOf},

        {.path = "podTime.totalSeconds", .title = "A pod's time, mean", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podTimeOf},
        {.path = "podTime.queueSeconds", .title = "In the queue", .unit = Seconds,
         .source = Source::Scheduler, .computeGroup = podTimeOf},
        {.path = "podTime.choosingNodeSeconds", .title = "Choosing a node", .unit = Seconds,
         .source = Source::Scheduler, .computeGroup = podTimeOf},
        {.path = "podTime.bindingSeconds", .title = "Binding", .unit = Seconds,
         .source = Source::Scheduler, .computeGroup = podTimeOf},
        {.path = "podTime.clientLimitSeconds", .title = "Binding: the client's rate limit", .unit = Seconds,
         .source = Source::Scheduler, .computeGroup = podTimeOf},
        {.path = "podTime.apiCallSeconds", .title = "Binding: the API call", .unit = Seconds,
         .source = Source::Scheduler, .computeGroup = podTimeOf},
        {.path = "podTime.startingOnNodeSeconds", .title = "Starting on the node, mean", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podTimeOf},
        {.path = "podTime.unaccountedSeconds", .title = "Not accounted for", .unit = Seconds,
         .source = Source::Pods, .computeGroup = podTimeOf},

        {.path = "apiLatency.singleObjectP99", .title = "Slowest call on one object, p99", .unit = Seconds,
         .source = Source::ApiServer, .computeGroup = slowestCallsOf, .comparedAs = "apiSingleObjectP99",
         .isFromBuckets = true},
        {.path = "apiLatency.listP99", .title = "Slowest list, p99", .unit = Seconds,
         .source = Source::ApiServer, .computeGroup = slowestCallsOf, .comparedAs = "apiListP99", .isFromBuckets = true},
        {.path = "apiAvailability.share", .title = "API availability", .unit = Share,
         .source = Source::ApiServer, .computeGroup = apiAvailabilityOf, .comparedAs = "apiAvailability"},
        {.path = "apiAvailability.longestOutageSeconds", .title = "Longest outage of the API", .unit = Seconds,
         .source = Source::ApiServer, .computeGroup = apiAvailabilityOf, .comparedAs = "apiLongestOutageSeconds"},

        {.path = "nodes.ready", .title = "Ready nodes", .unit = Count,
         .source = Source::Nodes, .computeGroup = nodeCountsOf},
        {.path = "nodes.total", .title = "Nodes", .unit = Count,
         .source = Source::Nodes, .computeGroup = nodeCountsOf},

        {.path = "etcd.leaderlessSeconds", .title = "etcd without a leader", .unit = Seconds,
         .source = Source::Etcd, .compute = etcdLeaderlessOf},
        {.path = "etcd.walFsync.count", .title = "etcd WAL fsyncs", .unit = Count,
         .source = Source::Etcd, .computeGroup = walFsyncOf},
        {.path = "etcd.walFsync.p50", .title = "etcd WAL fsync p50", .unit = Seconds,
         .source = Source::Etcd, .computeGroup = walFsyncOf, .comparedAs = "etcdWalFsyncP50", .isFromBuckets = true},
        {.path = "etcd.walFsync.p99", .title = "etcd WAL fsync p99", .unit = Seconds,
         .source = Source::Etcd, .computeGroup = walFsyncOf, .comparedAs = "etcdWalFsyncP99", .isFromBuckets = true},
        {.path = "etcd.backendCommit.count", .title = "etcd backend commits", .unit = Count,
         .source = Source::Etcd, .computeGroup = backendCommitOf},
        {.path = "etcd.backendCommit.p50", .title = "etcd backend commit p50", .unit = Seconds,
         .source = Source::Etcd, .computeGroup = backendCommitOf, .isFromBuckets = true},
        {.path = "etcd.backendCommit.p99", .title = "etcd backend commit p99", .unit = Seconds,
         .source = Source::Etcd, .computeGroup = backendCommitOf, .comparedAs = "etcdBackendCommitP99",
         .isFromBuckets = true},
        {.path = "etcd.dbSizeBytes", .title = "etcd size", .unit = Bytes,
         .source = Source::Etcd, .compute = etcdSizeOf, .comparedAs = "etcdDbSizeBytes", .hasStandIn = true},
        {.path = "etcd.quotaBytes", .title = "etcd quota", .unit = Bytes,
         .source = Source::Etcd, .compute = etcdQuotaOf},

        {.path = "etcd.apiServerRequests.count", .title = "API server's requests to etcd", .unit = Count,
         .source = Source::ApiServer, .computeGroup = etcdRequestsOf},
        {.path = "etcd.apiServerRequests.errors", .title = "API server's failed requests to etcd", .unit = Count,
         .source = Source::ApiServer, .computeGroup = etcdRequestsOf},
        {.path = "etcd.apiServerRequests.p50", .title = "API server's requests to etcd, p50", .unit = Seconds,
         .source = Source::ApiServer, .computeGroup = etcdRequestsOf, .isFromBuckets = true},
        {.path = "etcd.apiServerRequests.p99", .title = "API server's requests to etcd, p99", .unit = Seconds,
         .source = Source::ApiServer, .computeGroup = etcdRequestsOf, .comparedAs = "etcdRequestP99",
         .isFromBuckets = true},
        {.path = "etcd.apiServerCheckFailedSeconds", .title = "API server's check of etcd failed", .unit = Seconds,
         .source = Source::ApiServer, .compute = etcdCheckFailedOf},
    };
    // clang-format on
    return rows;
}

const Figure* findFigure(const QString& path)
{
    const auto rows = allFigures();
    const auto found = std::ranges::find(rows, path, &Figure::path);
    return found != rows.end() ? &*found : nullptr;
}

std::span<const FailoverFigure> allFailoverFigures()
{
    using enum FigureUnit;
    // clang-format off
    static const std::vector<FailoverFigure> rows{
        {.key = "leaderlessSeconds", .unit = Seconds,
         .compute = [](const Failover& f) { return ofFailover(f, f.change.leaderless, f.leaderlessProof()); },
         .titleOfHighest = "Longest time without a leader", .isZeroWithoutFailover = true},
        {.key = "firstBindSeconds", .unit = Seconds, .needsPodWatch = true,
         .compute = [](const Failover& f) { return ofFailover(f, f.firstBind); },
         .titleOfHighest = "Slowest first bind after a takeover"},
        {.key = "bindStallSeconds", .unit = Seconds, .needsPodWatch = true,
         .compute = [](const Failover& f) { return ofFailover(f, f.bindStall); },
         .titleOfHighest = "Longest stall of binds"},
        {.key = "backlogPeak", .unit = Count, .needsPodWatch = true,
         .compute = [](const Failover& f) {
             return ofFailover(f, std::optional<double>(f.backlogPeak), f.recoveryProof);
         }},
        {.key = "drainSeconds", .unit = Seconds, .needsPodWatch = true,
         .compute = [](const Failover& f) { return ofFailover(f, f.drain); },
         .titleOfHighest = "Longest drain of the backlog"},
        {.key = "longestWaitSeconds", .unit = Seconds, .needsPodWatch = true,
         .compute = [](const Failover& f) { return ofFailover(f, f.longestWait, f.recoveryProof); }},
        {.key = "standbyMemoryBytes", .unit = Bytes,
         .compute = [](const Failover& f) { return Measure::ifKnown(f.standbyMemory); },
         .titleOfHighest = "Standby memory before a takeover"},
    };
    // clang-format on
    return rows;
}

} // namespace leaseline::analysis
