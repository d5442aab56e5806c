#include "model/catalog/metricrows.h"

namespace leaseline::catalog {

std::vector<Metric> apiServerRows()
{
    using enum MetricType;
    using enum Derivation;
    using enum Scope;
    constexpr auto source = Source::ApiServer;

    // clang-format off
    return {
        // These two have a line for each replica that is asked by itself.
        {.id = metric::apiReady, .source = source, .derivation = Watched, .unit = "1 if ready", .hasOwnGaps = true},
        {.id = metric::apiReplicaProbe, .source = source, .derivation = Watched, .unit = "seconds", .hasOwnGaps = true},

        {.id = {"api_verbs"}, .source = source, .names = {"apiserver_request_total"}, .type = Counter,
         .labels = {"verb"}, .derivation = Rate, .scope = EachReplica, .unit = "requests/s", .splitBy = "verb"},
        {.id = {"api_codes"}, .source = source, .names = {"apiserver_request_total"}, .type = Counter,
         .labels = {"code"}, .derivation = Rate, .scope = EachReplica, .unit = "requests/s", .splitBy = "code"},

        // Priority and fairness.
        {.id = {"api_queued"}, .source = source, .names = {"apiserver_flowcontrol_current_inqueue_requests"},
         .type = Gauge, .labels = {"priority_level"},
         .derivation = Level, .scope = EachReplica, .unit = "requests", .splitBy = "priority_level"},
        // A queue can fill and drain between two scrapes, which only this shows.
        {.id = metric::apiQueueWait, .source = source,
         .names = {"apiserver_flowcontrol_request_wait_duration_seconds"}, .type = Histogram,
         .labels = {"priority_level"},
         .derivation = P99, .scope = EachReplica, .unit = "seconds", .splitBy = "priority_level"},
        // From 1.28, from 1.22, and before that, when each request took one seat.
        {.id = {"api_seats"}, .source = source,
         .names = {"apiserver_flowcontrol_current_executing_seats", "apiserver_flowcontrol_request_concurrency_in_use",
                   "apiserver_flowcontrol_current_executing_requests"},
         .type = Gauge, .labels = {"priority_level"},
         .derivation = Level, .scope = EachReplica, .unit = "seats", .splitBy = "priority_level"},
        // From 1.26 levels borrow seats from each other, so the limit moves.
        {.id = metric::apiSeatLimit, .source = source,
         .names = {"apiserver_flowcontrol_current_limit_seats", "apiserver_flowcontrol_request_concurrency_limit"},
         .type = Gauge, .labels = {"priority_level"},
         .derivation = Level, .scope = EachReplica, .unit = "seats", .splitBy = "priority_level"},
        {.id = metric::apiRejectedByLevel, .source = source, .names = {"apiserver_flowcontrol_rejected_requests_total"},
         .type = Counter, .labels = {"priority_level", "reason"},
         .derivation = Rate, .scope = EachReplica, .unit = "requests/s", .splitBy = "priority_level"},

        {.id = metric::apiWebhooks, .source = source,
         .names = {"apiserver_admission_webhook_admission_duration_seconds"}, .type = Histogram, .labels = {"name"},
         .budget = &webhookBudget(),
         .derivation = Mean, .scope = EachReplica, .unit = "seconds", .splitBy = "name"},

        cpuRow(metric::apiCpu, source),
        memoryRow(metric::apiMemory, source),
        // Lines: single objects, lists. Of all replicas, and of the calls that the objectives count.
        {.id = metric::apiSlowestCall, .source = source, .derivation = Watched, .unit = "seconds", .hasOwnGaps = true},
    };
    // clang-format on
}

} // namespace leaseline::catalog
