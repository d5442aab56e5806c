#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findSeveralProcesses(const Timeline& timeline)
{
    Symptoms symptoms;
    for (const auto& route : timeline.scheduler().routes) {
        // Through the API server it is the cluster's own way that any replica answers, and nobody can change that.
        const auto replica = timeline.scheduler().replicas.find(route.name);
        if ((route.kind != RouteKind::Url && route.kind != RouteKind::Prometheus)
            || replica == timeline.scheduler().replicas.end())
            continue;
        const auto& turn = replica->second.tookTurnsAt;
        if (turn && timeline.end - *turn < std::max<Duration>(1min, 10 * timeline.scrapeInterval()))
            symptoms.push_back({.target = route.name,
                                .title = "Several schedulers answer at one address",
                                .message = "Two or more processes answer in turn as " + route.name
                                           + ", as they do behind a load balancer. Their counts are kept apart, but "
                                             "the queues and the leader's gaps are those of whichever answered.",
                                .nextStep = route.kind == RouteKind::Url
                                                ? "Give each replica its own --scheduler-url HOST=URL."
                                                : "Let the store scrape each replica, and not their Service.",
                                .evidence = *turn});
    }
    return symptoms;
}

} // namespace leaseline::analysis
