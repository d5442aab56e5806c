#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findMetricNotRecorded(const Timeline& timeline)
{
    const auto leader = timeline.scheduler().replicas.find(timeline.scheduler().leaderRoute);
    if (leader == timeline.scheduler().replicas.end() || !timeline.scheduler().leaderHealth.isGood()
        || !leader->second.hasWorked)
        return {};
    const bool isKnownBug = timeline.version.startsWith(u"v1.17.") || timeline.version.startsWith(u"v1.16.");
    Symptoms symptoms;
    for (const auto id : leader->second.absentMetrics) {
        const auto name = QString::fromLatin1(QByteArrayView(catalog::metricOf(id).names.front()));
        symptoms.push_back({
            .target = name,
            .evidence =
                evidence::MetricNotRecorded{.metric = id,
                                            .name = name,
                                            .leader = leader->first,
                                            .isKnownBug = isKnownBug,
                                            .podWatchStandsIn = timeline.run.podWatch && id != metric::attemptLatency},
            .evidenceAt = leader->second.seen,
            // One scrape may fall between the first updates of two metrics, so a second scrape must agree.
            .mustLast = 1us,
        });
    }
    return symptoms;
}

} // namespace leaseline::analysis
