#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

Symptoms findSchedulerRestarted(const Timeline& timeline)
{
    Symptoms symptoms;
    const auto report = [&](const QString& host, Span span, const QString& evidence) {
        if (timeline.end - span.to < stillNews)
            symptoms.push_back(
                {.target = host,
                 .title = host + " restarted",
                 .message = "The scheduler on " + host + " came back as a new process" + evidence,
                 .nextStep =
                     "See why with kubectl logs --previous on its pod. A scheduler exits when it loses its Lease.",
                 .evidence = span.to,
                 .since = span.from,
                 .until = span.to});
    };
    for (const auto& [name, replica] : timeline.replicas) {
        if (replica.restart)
            report(name, *replica.restart,
                   ", which first answered " + formatDuration(replica.restart->length())
                       + " after the old one last did.");
    }
    // Without a route, only the Lease can tell.
    if (!timeline.changes.empty()) {
        const auto& change = timeline.changes.back();
        if (isSchedulerLease(change.lease) && change.newProcessOnSameHost && timeline.leaderRoute.isEmpty())
            report(change.to, {change.at - change.leaderless.value_or(0s), change.at},
                   ", and took the Lease under a new identity.");
    }
    return symptoms;
}

} // namespace leaseline::analysis
