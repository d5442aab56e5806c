#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findSchedulerRestarted(const Timeline& timeline)
{
    Symptoms symptoms;
    const auto addSymptom = [&](const QString& host, Span span, std::optional<Duration> downtime) {
        if (timeline.end - span.to < stillRecent)
            symptoms.push_back({.target = host,
                                .evidence = evidence::SchedulerRestarted{host, downtime},
                                .evidenceAt = span.to,
                                .since = span.from,
                                .until = span.to});
    };
    for (const auto& [name, replica] : timeline.scheduler().replicas) {
        if (replica.restart && timeline.end - replica.restart->to < stillRecent)
            addSymptom(name, *replica.restart, replica.downtime);
    }
    // If the leader can't be scraped, only its new identity in the Lease shows a restart.
    if (!timeline.leadership.changes.empty()) {
        const auto& change = timeline.leadership.changes.back();
        if (isSchedulerLease(change.lease) && change.newProcessOnSameHost && timeline.scheduler().leaderRoute.isEmpty())
            addSymptom(change.to, {change.at - change.leaderless.value_or(0s), change.at}, std::nullopt);
    }
    return symptoms;
}

} // namespace leaseline::analysis
