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
        // A replica's own 429 is not the API server's.
        if (!failure || failure->status != 429
            || (target.scrapedComponent() != nullptr && target.source != Source::ApiServer && !failure->upstream))
            continue;
        if (health.openGap() != nullptr || timeline.end - failure->span.from < stillNews) {
            ours << report::titleOf(target);
            since = std::min(since, failure->span.from);
        }
    }
    QStringList evidence;
    if (!ours.isEmpty())
        evidence << "The API server rejects our requests with 429: " + listSome(ours, 5) + '.';
    const auto& errors = timeline.family(metric::apiErrors);
    const Span span = errors.lastSpan;
    const auto line =
        std::ranges::find(errors.lastIncreases, QStringLiteral("429"), &metrics::NamedValues::value_type::first);
    const double rejected = line != errors.lastIncreases.end() ? line->second : 0;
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
