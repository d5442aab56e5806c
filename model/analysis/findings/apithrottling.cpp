#include "model/analysis/findings/finders.h"
#include "model/base/text.h"
#include "model/report/wording/wording.h"

namespace leaseline::analysis {

Symptoms findApiThrottling(const Timeline& timeline)
{
    QStringList ours;
    Instant since = timeline.end;
    for (const auto& [target, health] : timeline.health) {
        const auto& failure = health.lastFailure();
        // A scheduler's own 429 is not the API server's.
        if (!failure || failure->status != 429 || (target.source == Source::Scheduler && !failure->upstream))
            continue;
        if (health.openGap() != nullptr || timeline.end - failure->since < stillNews) {
            ours << titleOf(target);
            since = std::min(since, failure->since);
        }
    }
    QStringList evidence;
    if (!ours.isEmpty())
        evidence << "The API server rejects our requests with 429: " + listSome(ours, 5) + '.';
    const auto& [span, rejected] = timeline.apiRejections;
    if (rejected > 0 && timeline.healthOf(Target::apiMetrics()).isGood()) {
        evidence << "By its own count, it rejected " + counted(qint64(rejected), "request") + " with 429 in "
                        + formatDuration(span.length()) + '.';
        since = std::min(since, span.from);
    }
    if (evidence.isEmpty())
        return {};
    return {{.target = "api-server",
             .title = "The API server is throttling",
             .message = evidence.join(' '),
             .nextStep =
                 "See whose requests they are in apiserver_flowcontrol_rejected_requests_total. Lower the load, or "
                 "raise that priority level's share.",
             .evidence = since}};
}

} // namespace leaseline::analysis
