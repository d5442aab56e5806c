#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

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
        const bool hasStandIn = timeline.run.podWatch && id != metric::attemptLatency;
        symptoms.push_back({
            .target = name,
            .title = "A scheduler metric is not recorded",
            .message =
                leader->first + " schedules pods, but its metrics have no " + name + '.'
                + (isKnownBug ? " That is a known bug of early 1.16 and 1.17 releases, kubernetes/kubernetes#87690."
                              : "")
                + (hasStandIn ? " Its lane is drawn from the pod watch." : ""),
            .nextStep = isKnownBug
                            ? "Upgrade to a later patch release, such as 1.17.5."
                            : "Check the scheduler's --disabled-metrics, and any filter on the way to its metrics.",
            .evidence = leader->second.seen,
            // A scrape may fall between the updates of two metrics.
            .patience = 1us,
        });
    }
    return symptoms;
}

} // namespace leaseline::analysis
