#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findApiThrottling(const Timeline& timeline)
{
    evidence::ApiThrottling seen;
    Instant since = timeline.end;
    for (const auto& [target, health] : timeline.health) {
        const auto& failure = health.lastFailure();
        // A 429 that a scraped replica sent itself says nothing about the API server.
        if (!failure || failure->status != 429
            || (target.scrapedComponent() != nullptr && target.source != Source::ApiServer && !failure->upstream))
            continue;
        if (health.openGap() != nullptr || timeline.end - failure->span.from < stillRecent) {
            seen.rejectedTargets << target;
            since = std::min(since, failure->span.from);
        }
    }
    for (const auto& [name, replica] : timeline.apiCalls.replicas) {
        if (replica.intervals.empty())
            continue;
        // At a front door, a replica that has stopped answering leaves its route in good health.
        const auto& last = replica.intervals.back();
        const bool isLatest =
            timeline.end - last.span.to <= 2 * std::max(last.span.length(), timeline.scrapeInterval(Source::ApiServer));
        if (last.rejected == 0 || !last.timed || !isLatest
            || !timeline.healthOf({Source::ApiServer, replica.route}).isGood())
            continue;
        const auto before = seen.ownCount.value_or(evidence::ApiThrottling::OwnCount());
        seen.ownCount = {before.rejected + last.rejected, std::max(before.within, last.span.length())};
        since = std::min(since, last.span.from);
    }
    if (seen.rejectedTargets.isEmpty() && !seen.ownCount)
        return {};
    return {{.target = "api-server", .evidence = seen, .evidenceAt = since}};
}

} // namespace leaseline::analysis
