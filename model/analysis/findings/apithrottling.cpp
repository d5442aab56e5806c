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
    const auto& errors = timeline.family(metric::apiErrors);
    const Span span = errors.lastSpan;
    const auto line =
        std::ranges::find(errors.lastIncreases, QStringLiteral("429"), &metrics::NamedValues::value_type::first);
    const double rejected = line != errors.lastIncreases.end() ? line->second : 0;
    if (rejected > 0 && timeline.healthOf(Target::apiMetrics()).isGood()) {
        seen.ownCount = evidence::ApiThrottling::OwnCount{rejected, span.length()};
        since = std::min(since, span.from);
    }
    if (seen.rejectedTargets.isEmpty() && !seen.ownCount)
        return {};
    return {{.target = "api-server", .evidence = seen, .evidenceAt = since}};
}

} // namespace leaseline::analysis
