#include "model/analysis/figures/proof/podsource.h"
#include "ui/timeline/lanes/metriclane.h"
#include "ui/timeline/lanes/objectivelanes.h"

namespace leaseline::ui {

namespace {

void usePodWatchIfUncounted(ChartContent& content, const Timeline& timeline)
{
    if (analysis::podWatchStandsInFor(timeline, metric::attempts))
        content = {content.title + ", from the pod watch",
                   metric::throughput,
                   {{metric::throughput, "bound", "scheduled", Ink::Green}},
                   {{&timeline.healthOf(Source::Pods)}}};
}

/// Each kind of call has the ink of its objective. The lines of further API servers have other inks.
void addCallObjectives(ChartContent& content, const Timeline& timeline)
{
    content.objectives = {limitLine(timeline, catalog::singleObjectObjective, Ink::Blue),
                          limitLine(timeline, catalog::listObjective, Ink::Purple)};
    static constexpr std::array<std::pair<Ink, Ink>, 3> inks{
        {{Ink::Purple, Ink::Blue}, {Ink::Grey, Ink::Sky}, {Ink::Amber, Ink::Green}}};
    const auto& replicas = timeline.apiCalls.replicas;
    for (auto& line : content.lines) {
        const auto& origin = timeline.family(metric::apiCallLatency).origins.at(line.name);
        const auto& [ofLists, ofObjects] =
            inks.at(size_t(std::distance(replicas.begin(), replicas.find(origin.replica))) % inks.size());
        line.ink = origin.line == catalog::metricOf(metric::apiCallLatency).lines.front().name ? ofLists : ofObjects;
    }
}

void nameByHost(ChartContent& content, const Timeline& timeline)
{
    for (auto& line : content.lines)
        line.ink.reset();
    if (content.lines.empty() && timeline.end > Instant(10s))
        content.whyEmpty = "this needs a port-forward to each API server";
}

} // namespace

std::vector<LaneKind> optionalLanes()
{
    return {
        metricLane("attempts", "Attempts by result, a second", metric::attempts, Unit::Count, usePodWatchIfUncounted),
        metricLane("scheduler-limiter", "Wait in the scheduler's client limiter, mean", metric::schedulerLimiter,
                   Unit::Seconds),
        metricLane("pending-reasons", "Unschedulable pods, by reason", metric::pendingReasons, Unit::Count),
        metricLane("preemptions", "Preemption attempts, a second", metric::preemptions, Unit::Count),
        metricLane("extension-points", "Mean time by extension point", metric::extensionPoints, Unit::Seconds),
        metricLane("unschedulable", "Unschedulable pods, by plugin", metric::refusals, Unit::Count),
        metricLane("scheduler-memory", "Scheduler memory", metric::schedulerMemory, Unit::Bytes),
        metricLane("scheduler-cpu", "Scheduler CPU, of one core", metric::schedulerCpu, Unit::Share),
        metricLane("api-requests", "API requests, a second", metric::apiRequests, Unit::Count),
        metricLane("api-errors", "API errors, a second", metric::apiErrors, Unit::Count),
        metricLane("api-in-flight", "API requests in flight", metric::apiInFlight, Unit::Count),
        metricLane("etcd-latency", "API server's requests to etcd, p99", metric::etcdLatency, Unit::Seconds),
        metricLane("etcd-errors", "API server's failed requests to etcd, a second", metric::etcdRequestErrors,
                   Unit::Count),
        metricLane("api-latency", "API call latency, p99", metric::apiCallLatency, Unit::Seconds, addCallObjectives),
        metricLane("api-readyz", "Time to answer /readyz", metric::apiReplicaProbe, Unit::Seconds, nameByHost),
        metricLane("api-verbs", "API requests by verb, a second", {"api_verbs"}, Unit::Count),
        metricLane("api-codes", "API responses by status, a second", {"api_codes"}, Unit::Count),
        metricLane("api-queued", "API requests in fairness queues", {"api_queued"}, Unit::Count),
        metricLane("api-queue-wait", "Wait in fairness queues, p99", metric::apiQueueWait, Unit::Seconds),
        metricLane("api-seats", "Fairness seats in use", {"api_seats"}, Unit::Count),
        metricLane("api-seat-limits", "Fairness seats allowed", metric::apiSeatLimit, Unit::Count),
        metricLane("api-rejected", "Requests rejected by fairness, a second", metric::apiRejectedByLevel, Unit::Count),
        metricLane("api-webhooks", "Admission webhook time, mean", metric::apiWebhooks, Unit::Seconds),
        metricLane("api-cpu", "API server CPU, of one core", metric::apiCpu, Unit::Share),
        metricLane("api-memory", "API server memory", metric::apiMemory, Unit::Bytes),

        metricLane("controller-queues", "Controllers' queue depth", {"controller_queue"}, Unit::Count),
        metricLane("controller-wait", "Wait in controllers' queues, mean", {"controller_queue_wait"}, Unit::Seconds),
        metricLane("controller-retries", "Controllers' retries, a second", {"controller_retries"}, Unit::Count),
        metricLane("controller-limiter", "Wait in controllers' client limiter, mean", metric::controllerLimiter,
                   Unit::Seconds),
        metricLane("controller-requests", "Controllers' requests, a second", {"controller_requests"}, Unit::Count),
        metricLane("controller-cpu", "Controller-manager CPU, of one core", metric::controllerCpu, Unit::Share),
        metricLane("controller-memory", "Controller-manager memory", metric::controllerMemory, Unit::Bytes),
    };
}

} // namespace leaseline::ui
