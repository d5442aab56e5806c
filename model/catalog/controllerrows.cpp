#include "model/catalog/metricrows.h"

namespace leaseline::catalog {

std::vector<Metric> controllerManagerRows()
{
    using enum MetricType;
    using enum Derivation;
    using enum Scope;
    constexpr auto source = Source::ControllerManager;

    // clang-format off
    return {
        {.id = {"controller_queue"}, .source = source, .names = {"workqueue_depth"}, .type = Gauge, .labels = {"name"},
         .derivation = Level, .scope = Leader, .unit = "items", .splitBy = "name"},
        // Its buckets grow tenfold, so a quantile would say little.
        {.id = {"controller_queue_wait"}, .source = source, .names = {"workqueue_queue_duration_seconds"},
         .type = Histogram, .labels = {"name"},
         .derivation = Mean, .scope = Leader, .unit = "seconds", .splitBy = "name", .keepsBuckets = false},
        {.id = {"controller_retries"}, .source = source, .names = {"workqueue_retries_total"}, .type = Counter,
         .labels = {"name"}, .derivation = Rate, .scope = Leader, .unit = "items/s", .splitBy = "name"},

        // It is served from 1.22.
        {.id = metric::controllerLimiter, .source = source, .names = {"rest_client_rate_limiter_duration_seconds"},
         .type = Histogram, .labels = {"verb"},
         .derivation = Mean, .scope = Leader, .unit = "seconds", .splitBy = "verb",
         .whenAbsent = "Kubernetes reports it from 1.22", .isOfProcess = true, .keepsBuckets = false},
        {.id = {"controller_requests"}, .source = source, .names = {"rest_client_requests_total"}, .type = Counter,
         .labels = {"method", "code"},
         .derivation = Rate, .scope = Leader, .unit = "requests/s", .splitBy = "method", .isOfProcess = true},

        cpuRow(metric::controllerCpu, source),
        memoryRow(metric::controllerMemory, source),
    };
    // clang-format on
}

} // namespace leaseline::catalog
