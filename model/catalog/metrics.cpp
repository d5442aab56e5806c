#include "model/catalog/metrics.h"

#include "model/catalog/metricrows.h"
#include "model/catalog/scrapeindex.h"

namespace leaseline::catalog {

namespace {

using metrics::NamedValues;
using metrics::SeriesKey;
using metrics::Values;

bool isSuccessfulAttempt(const SeriesKey& key)
{
    // Before 1.19 there is no such label, and only attempts that reached binding are counted.
    const auto result = key.label("result");
    return result.isEmpty() || result == "scheduled";
}

/// The count of the latency histogram, or the counter of attempts where a store or a flag drops that histogram.
NamedValues podsBound(const ScrapeIndex& index, Values values)
{
    return {
        {QStringLiteral("bound"), index.has(metric::attemptLatency)
                                      ? index.bucketsOf(metric::attemptLatency).count(values)
                                      : index.sum(metric::attempts, values, QStringLiteral("scheduled")).value_or(0)}};
}

NamedValues boundPodsInCache(const ScrapeIndex& index, Values values)
{
    const auto pods = index.sum(metric::schedulerCache, values, QStringLiteral("pods"));
    const auto assumed = index.sum(metric::schedulerCache, values, QStringLiteral("assumed_pods"));
    return pods ? NamedValues{{{}, *pods - assumed.value_or(0)}} : NamedValues();
}

NamedValues failedRequests(const ScrapeIndex& index, Values increase)
{
    double serverErrors = 0;
    for (const auto& [code, count] : index.sums(metric::apiResponses, increase))
        serverErrors += code.startsWith('5') ? count : 0;
    // Releases differ in whether a rejected request also counts under its status code.
    const auto rejected =
        std::max(index.sum(metric::apiResponses, increase, "429"), index.sum(metric::apiRejections, increase));
    return {{"429", rejected.value_or(0)}, {"5xx", serverErrors}};
}

/// Old releases call the label `requestKind`.
bool labelRequestKind(SeriesKey& key)
{
    key.labels.push_back({"kind", key.label("request_kind") + key.label("requestKind")});
    return true;
}

/// Kubernetes' objectives tell calls on one object from lists.
bool labelKindOfCall(SeriesKey& key)
{
    if (!isTimedCall(key))
        return false;
    const auto verb = key.label("verb");
    const bool deletesMany = verb.startsWith("DELETE") && key.label("scope") != "resource";
    key.labels.push_back({"call", verb == "LIST" ? "list" : deletesMany ? "collection" : "single"});
    return true;
}

/// `Filter/InterPodAffinity`, for the plugins that can hold up the scheduling loop.
bool labelPluginStep(SeriesKey& key)
{
    const auto point = key.label("extension_point");
    key.labels.push_back({"step", point + '/' + key.label("plugin")});
    return isInSchedulingLoop(QString::fromLatin1(point));
}

std::vector<Metric> metricRows()
{
    using enum MetricType;
    using enum Derivation;
    using enum Scope;
    // scheduler_cache_size is its name from 1.33.
    const std::vector<std::string_view> cacheSize{"scheduler_cache_size", "scheduler_scheduler_cache_size"};

    // clang-format off
    return {
        // Every component.
        {.id = metric::processStart, .names = {"process_start_time_seconds"}, .type = Gauge},
        {.id = metric::processCpu, .names = {"process_cpu_seconds_total"}, .type = Counter},
        // k3s has several elections in one process.
        {.id = metric::leaderGauge, .names = {"leader_election_master_status"}, .type = Gauge, .labels = {"name"},
         .splitBy = "name"},
        {.id = metric::buildInfo, .names = {"kubernetes_build_info", "etcd_server_version"}, .type = Gauge,
         .labels = {"git_version", "gitVersion", "server_version"}},

        // Recorded, and not charted.
        {.id = metric::algorithmLatency, .source = Source::Scheduler,
         .names = {"scheduler_scheduling_algorithm_duration_seconds"}, .type = Histogram},
        // From the queue to the bind, over all attempts. The first name is from 1.29.
        {.id = metric::podLatency, .source = Source::Scheduler,
         .names = {"scheduler_pod_scheduling_sli_duration_seconds", "scheduler_pod_scheduling_duration_seconds"},
         .type = Histogram, .labels = {"attempts"}},
        {.id = metric::preemptionLatency, .source = Source::Scheduler,
         .names = {"scheduler_scheduling_algorithm_preemption_evaluation_seconds"}, .type = Histogram},
        // The scheduler times its plugins in one cycle of ten.
        {.id = metric::pluginTime, .source = Source::Scheduler,
         .names = {"scheduler_plugin_execution_duration_seconds"}, .type = Histogram, .labels = {"step"},
         .relabel = labelPluginStep, .splitBy = "step", .keepsBuckets = false},
        {.id = metric::schedulerCache, .source = Source::Scheduler, .names = cacheSize, .type = Gauge,
         .labels = {"type"}, .splitBy = "type"},
        {.id = metric::apiResponses, .source = Source::ApiServer, .names = {"apiserver_request_total"},
         .type = Counter, .labels = {"code", "verb", "group", "resource", "subresource", "scope"},
         .budget = &apiResourceBudget(), .splitBy = "code"},
        {.id = metric::apiRejections, .source = Source::ApiServer,
         .names = {"apiserver_flowcontrol_rejected_requests_total"}, .type = Counter},

        // Charted. The CSV's columns keep this order, and those of metricrows.h follow.
        // The second name is that through 1.23. Despite "e2e", it too times single attempts.
        {.id = metric::attemptLatency, .source = Source::Scheduler,
         .names = {"scheduler_scheduling_attempt_duration_seconds", "scheduler_e2e_scheduling_duration_seconds"},
         .type = Histogram, .labels = {"profile", "result"},
         .derivation = Quantiles, .scope = Leader, .unit = "seconds", .counts = isSuccessfulAttempt,
         .whenAbsent = "the leader does not report it", .isEssential = true},
        // Lines: p50, p90, p99.
        {.id = metric::podWait, .source = Source::Pods, .derivation = Watched, .unit = "seconds"},
        {.id = metric::queues, .source = Source::Scheduler, .names = {"scheduler_pending_pods"}, .type = Gauge,
         .labels = {"queue"}, .derivation = Level, .scope = Leader, .unit = "pods", .splitBy = "queue",
         .whenAbsent = "the leader reports no queues", .isEssential = true},
        // Line: pending.
        {.id = metric::backlog, .source = Source::Pods, .derivation = Watched, .unit = "pods"},
        // Lines: bound, created.
        {.id = metric::throughput, .source = Source::Pods, .derivation = Watched, .unit = "pods/s"},
        {.id = metric::leaderThroughput, .source = Source::Scheduler,
         .derivation = Rate, .scope = Leader, .unit = "pods/s", .compute = podsBound},
        // Lines: ready, total.
        {.id = metric::nodes, .source = Source::Nodes, .derivation = Watched, .unit = "nodes"},
        // These two have a line for each control-plane node.
        {.id = metric::nodeCpu, .source = Source::MetricsServer, .derivation = Watched,
         .unit = "share of allocatable"},
        {.id = metric::nodeMemory, .source = Source::MetricsServer, .derivation = Watched,
         .unit = "share of allocatable"},
        // Line: readyz.
        {.id = metric::apiProbe, .source = Source::ApiServer, .derivation = Watched, .unit = "seconds"},
        // Lines: waiting, unschedulable, gated.
        {.id = metric::backlogByClass, .source = Source::Pods, .derivation = Watched, .unit = "pods",
         .column = "backlog"},
        // These two have a line for each `schedulerName` that is not the default scheduler's.
        {.id = metric::otherBacklog, .source = Source::Pods, .derivation = Watched, .unit = "pods"},
        {.id = metric::otherThroughput, .source = Source::Pods, .derivation = Watched, .unit = "pods/s"},
        {.id = metric::attempts, .source = Source::Scheduler, .names = {"scheduler_schedule_attempts_total"},
         .type = Counter, .labels = {"profile", "result"},
         .derivation = Rate, .scope = Leader, .unit = "attempts/s", .splitBy = "result", .isEssential = true},
        // The first name is from 1.19.
        {.id = metric::preemptions, .source = Source::Scheduler,
         .names = {"scheduler_preemption_attempts_total", "scheduler_total_preemption_attempts"}, .type = Counter,
         .derivation = Rate, .scope = Leader, .unit = "attempts/s"},
        {.id = metric::extensionPoints, .source = Source::Scheduler,
         .names = {"scheduler_framework_extension_point_duration_seconds"}, .type = Histogram,
         .labels = {"extension_point", "profile", "status"},
         .derivation = Mean, .scope = Leader, .unit = "seconds", .splitBy = "extension_point"},
        // A pod counts under each plugin that refused it, so these lines must not be added up.
        {.id = metric::refusals, .source = Source::Scheduler, .names = {"scheduler_unschedulable_pods"},
         .type = Gauge, .labels = {"plugin", "profile"},
         .derivation = Level, .scope = Leader, .unit = "pods", .splitBy = "plugin", .whenAbsent = "none reported"},
        // It is served from 1.22.
        {.id = metric::schedulerLimiter, .source = Source::Scheduler,
         .names = {"rest_client_rate_limiter_duration_seconds"}, .type = Histogram, .labels = {"verb"},
         .derivation = Mean, .scope = Leader, .unit = "seconds", .splitBy = "verb", .lines = {{"POST", "POST"}},
         .whenAbsent = "Kubernetes reports it from 1.22", .isOfProcess = true, .keepsBuckets = false},
        memoryRow(metric::schedulerMemory, Source::Scheduler),
        cpuRow(metric::schedulerCpu, Source::Scheduler),
        {.id = metric::cacheNodes, .source = Source::Scheduler, .names = cacheSize, .type = Gauge, .labels = {"type"},
         .derivation = Level, .scope = EachReplica, .unit = "nodes", .splitBy = "type", .lines = {{"nodes", ""}}},
        {.id = metric::cachePods, .source = Source::Scheduler, .names = cacheSize, .type = Gauge, .labels = {"type"},
         .derivation = Level, .scope = EachReplica, .unit = "pods", .splitBy = "type", .lines = {{"pods", ""}}},
        {.id = metric::cacheBoundPods, .source = Source::Scheduler,
         .derivation = Level, .scope = EachReplica, .unit = "pods", .lines = {{"", ""}}, .compute = boundPodsInCache},
        {.id = metric::apiRequests, .source = Source::ApiServer, .names = {"apiserver_request_total"},
         .type = Counter, .derivation = Rate, .scope = EachReplica, .unit = "requests/s", .lines = {{"", "requests"}},
         .hasNumberedColumns = true},
        {.id = metric::apiErrors, .source = Source::ApiServer,
         .derivation = Rate, .scope = EachReplica, .unit = "requests/s", .compute = failedRequests,
         .hasNumberedColumns = true},
        {.id = metric::apiInFlight, .source = Source::ApiServer, .names = {"apiserver_current_inflight_requests"},
         .type = Gauge, .labels = {"kind"}, .relabel = labelRequestKind,
         .derivation = Level, .scope = EachReplica, .unit = "requests", .splitBy = "kind", .hasNumberedColumns = true},
        {.id = metric::etcdLatency, .source = Source::ApiServer, .names = {"etcd_request_duration_seconds"},
         .type = Histogram, .derivation = P99, .scope = EachReplica, .unit = "seconds", .lines = {{"", "p99"}},
         .hasNumberedColumns = true},
        // The objectives are set on the first, which leaves out the time in webhooks and queues.
        {.id = metric::apiCallLatency, .source = Source::ApiServer,
         .names = {"apiserver_request_sli_duration_seconds", "apiserver_request_slo_duration_seconds",
                   "apiserver_request_duration_seconds"},
         .type = Histogram, .labels = {"call", "verb", "group", "resource", "subresource", "scope"},
         .relabel = labelKindOfCall, .budget = &apiResourceBudget(),
         .derivation = P99, .scope = EachReplica, .unit = "seconds", .splitBy = "call",
         .lines = {{"list", "lists"}, {"single", "single objects"}}, .hasNumberedColumns = true},
    };
    // clang-format on
}

} // namespace

bool isInSchedulingLoop(const QString& extensionPoint)
{
    static const QStringList points{"PreFilter", "Filter", "PostFilter", "PreScore", "Score", "Reserve"};
    return points.contains(extensionPoint);
}

bool isTimedCall(const SeriesKey& key)
{
    static const QByteArrayList longRunning{"log", "exec", "attach", "portforward", "proxy"};
    const auto verb = key.label("verb");
    return !key.label("resource").isEmpty() && !verb.startsWith("WATCH") && verb != "CONNECT"
           && !longRunning.contains(key.label("subresource"));
}

std::span<const Metric> allMetrics()
{
    static const auto rows = [] {
        auto all = metricRows();
        for (const auto& more : {apiServerRows(), controllerManagerRows(), etcdRows(), startupRows()})
            all.insert(all.end(), more.begin(), more.end());
        return all;
    }();
    return rows;
}

std::vector<Metric> startupRows()
{
    const auto watched = [](MetricId id, const char* unit) {
        return Metric{.id = id, .source = Source::Pods, .derivation = Derivation::Watched, .unit = unit};
    };
    return {// Lines: p50, p90, p99, and oldest not started.
            watched(metric::podStartup, "seconds"),
            // Lines: until bound, on the node.
            watched(metric::podStartupParts, "seconds"),
            // Lines: started, failed, deleted.
            watched(metric::podStartRate, "pods/s"),
            // Lines: in flight, counted apart.
            watched(metric::podsInFlight, "pods"),
            // A line for each reason.
            watched(metric::pendingReasons, "pods")};
}

Metric cpuRow(MetricId id, Source source)
{
    return {.id = id,
            .source = source,
            .names = {"process_cpu_seconds_total"},
            .type = MetricType::Counter,
            .derivation = Derivation::Rate,
            .scope = Scope::EachReplica,
            .unit = "cores",
            .isOfProcess = true};
}

Metric memoryRow(MetricId id, Source source)
{
    return {.id = id,
            .source = source,
            .names = {"process_resident_memory_bytes"},
            .type = MetricType::Gauge,
            .derivation = Derivation::Level,
            .scope = Scope::EachReplica,
            .unit = "bytes",
            .lines = {{"", ""}},
            .isOfProcess = true};
}

const Metric& metricOf(MetricId id)
{
    const auto rows = allMetrics();
    const auto found = std::ranges::find(rows, id, &Metric::id);
    if (found == rows.end())
        qFatal("The catalogue of metrics has no row %s", qPrintable(id.toString()));
    return *found;
}

std::vector<const Metric*> scrapedMetricsOf(Source source)
{
    std::vector<const Metric*> rows;
    for (const auto& row : allMetrics()) {
        if (row.isScraped() && row.source.value_or(source) == source)
            rows.push_back(&row);
    }
    return rows;
}

std::vector<QByteArray> Metric::seriesNames() const
{
    std::vector<QByteArray> all;
    for (const auto each : names) {
        const auto name = QByteArrayView(each).toByteArray();
        if (type == MetricType::Histogram && keepsBuckets)
            all.push_back(name + "_bucket");
        if (type == MetricType::Histogram)
            all.insert(all.end(), {name + "_sum", name + "_count"});
        else
            all.push_back(name);
    }
    return all;
}

} // namespace leaseline::catalog
