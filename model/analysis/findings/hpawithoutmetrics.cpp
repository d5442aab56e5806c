#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

using RequestedResource = evidence::HpaWithoutRequests::Resource;

/// The resource for which a pod has no request, if that is why the autoscaler gets no metrics.
///
/// This has to read a message that Kubernetes wrote for people. The condition has the same reason whether a request is
/// missing or the metrics API returned nothing, and no other field tells the two apart.
std::optional<RequestedResource> missingRequestOf(const InactiveAutoscaler& autoscaler)
{
    if (!autoscaler.message.contains(u"missing request for"))
        return std::nullopt;
    return autoscaler.message.contains(u"missing request for memory") ? RequestedResource::Memory
                                                                      : RequestedResource::Cpu;
}

} // namespace

Symptoms findHpaWithoutMetrics(const Timeline& timeline)
{
    if (!timeline.healthOf(Source::Autoscalers).isGood())
        return {};
    evidence::HpaWithoutPodMetrics withoutMetrics;
    evidence::HpaWithoutRequests withoutRequests;
    for (const auto& [name, autoscaler] : timeline.inactiveAutoscalers) {
        if (autoscaler.reason != u"FailedGetResourceMetric" && autoscaler.reason != u"FailedGetContainerResourceMetric")
            continue;
        const auto resource = missingRequestOf(autoscaler);
        (resource ? withoutRequests.autoscalers : withoutMetrics.autoscalers) << name;
        if (resource && !withoutRequests.resources.contains(*resource))
            withoutRequests.resources << *resource;
    }
    Symptoms symptoms;
    const auto addSymptom = [&](const char* target, const auto& seen) {
        if (!seen.autoscalers.isEmpty())
            symptoms.push_back(
                {.target = target, .evidence = seen, .evidenceAt = timeline.end, .subjects = seen.autoscalers});
    };
    addSymptom("metrics-api", withoutMetrics);
    addSymptom("pod-requests", withoutRequests);
    return symptoms;
}

} // namespace leaseline::analysis
