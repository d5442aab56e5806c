#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

Symptoms findHpaWithoutMetrics(const Timeline& timeline)
{
    if (!timeline.healthOf(Source::Autoscalers).isGood())
        return {};
    // Both causes have the same reason, and only the message tells them apart.
    QStringList withoutRequest;
    QStringList withoutData;
    QStringList resources;
    for (const auto& [name, autoscaler] : timeline.inactiveAutoscalers) {
        if (autoscaler.reason != u"FailedGetResourceMetric" && autoscaler.reason != u"FailedGetContainerResourceMetric")
            continue;
        const bool lacksRequest = autoscaler.message.contains(u"missing request for");
        (lacksRequest ? withoutRequest : withoutData) << name;
        if (lacksRequest)
            resources << (autoscaler.message.contains(u"missing request for memory") ? "memory" : "CPU");
    }
    resources.removeDuplicates();
    Symptoms symptoms;
    const auto report = [&](const QStringList& names, const QString& target, const QString& cause,
                            const QString& nextStep) {
        if (!names.isEmpty())
            symptoms.push_back({.target = target,
                                .title = counted(names.size(), "autoscaler") + " can't get metrics",
                                .message = listSome(names, 8) + " can't scale, because " + cause + '.',
                                .nextStep = nextStep,
                                .evidence = timeline.end,
                                .subjects = names});
    };
    report(withoutData, "metrics-api", "the metrics API returned nothing for the pods",
           "Check metrics-server, and that kubectl top pods lists them. New pods take a minute to show.");
    report(withoutRequest, "pod-requests", "a pod has no " + resources.join(" or ") + " request",
           "Give every container of those pods a request, sidecars too. metrics-server is not at fault.");
    return symptoms;
}

} // namespace leaseline::analysis
