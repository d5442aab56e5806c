#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

Symptoms findSchedulerRestarted(const Timeline& timeline)
{
    Symptoms symptoms;
    const auto report = [&](const QString& host, Span span, const QString& evidence) {
        if (timeline.end - span.to < stillNews)
            symptoms.push_back({.target = host,
                                .title = host + " restarted",
                                .message = host + " came back as a new process" + evidence,
                                .nextStep = "See why in its pod's previous log.",
                                .evidence = span.to,
                                .since = span.from,
                                .until = span.to});
    };
    for (const auto& [name, replica] : timeline.scheduler().replicas) {
        if (replica.restart && timeline.end - replica.restart->to < stillNews)
            report(name, *replica.restart, ", after " + formatDuration(replica.downtime) + " without an answer.");
    }
    // Without a route, only the Lease can tell.
    if (!timeline.leadership.changes.empty()) {
        const auto& change = timeline.leadership.changes.back();
        if (isSchedulerLease(change.lease) && change.newProcessOnSameHost && timeline.scheduler().leaderRoute.isEmpty())
            report(change.to, {change.at - change.leaderless.value_or(0s), change.at},
                   ", and took the Lease under a new identity.");
    }
    return symptoms;
}

} // namespace leaseline::analysis
