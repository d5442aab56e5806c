#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findSeveralProcesses(const Timeline& timeline)
{
    Symptoms symptoms;
    for (const auto& route : timeline.scheduler().routes) {
        // On a route through the API server, the cluster decides which replica answers, and the user can't change that.
        const auto replica = timeline.scheduler().replicas.find(route.name);
        if ((route.kind != RouteKind::Url && route.kind != RouteKind::Prometheus)
            || replica == timeline.scheduler().replicas.end())
            continue;
        const auto& turn = replica->second.tookTurnsAt;
        if (turn && timeline.end - *turn < std::max<Duration>(1min, 10 * timeline.scrapeInterval()))
            symptoms.push_back({.target = route.name,
                                .evidence = evidence::SeveralProcesses{route.name, route.kind},
                                .evidenceAt = *turn});
    }
    return symptoms;
}

} // namespace leaseline::analysis
