#pragma once

#include "model/analysis/causes/incidents/incident.h"
#include "model/analysis/figures/proof/measure.h"

namespace leaseline::analysis {

/// A stretch in which work arrived faster than one stage did it.
struct Bottleneck {
    enum class Kind {
        SchedulerClientLimit,
        ControllerClientLimit,
        SchedulerAlgorithm,
        ApiFairness,
        AdmissionWebhook,
        EtcdDisk,
        ClusterFull,
        NodeStart
    };

    Kind kind = Kind::SchedulerClientLimit;
    /// The host, the priority level or the webhook; else `etcd` or `nodes`.
    QString target;
    Span span;
    /// What got through, in a second: pods or, for the controllers, fairness and a webhook, requests.
    std::optional<double> rate;
    /// Pods created in a second, while the backlog grew.
    std::optional<double> arrivalRate;
    /// What each pod, request or sync spent at the stage, on average.
    double meanSeconds = 0;
    /// Requests that were rejected, or the most pods that fitted nowhere.
    double count = 0;
    /// The verb, the extension point, the slow etcd members, or the scheduler's leading reason.
    QString subject;
    QString plugin;
    /// The client's limiter is not recorded, so the flat rate is the evidence.
    bool isInferred = false;
};

/// By `Bottleneck::Kind`. Scripts rely on them.
inline constexpr std::array bottleneckIds{"scheduler-client-limit", "controller-client-limit",
                                          "scheduler-algorithm",    "api-fairness",
                                          "admission-webhook",      "etcd-disk",
                                          "cluster-full",           "node-start"};

/// Oldest first. Each is cut to the range, unless too little of it would be left. `incidents` are those of the same
/// range: what an outage held up is its own.
std::vector<Bottleneck> bottlenecksIn(const Timeline& timeline, Span range, const std::vector<Incident>& incidents);

/// Whether the list of bottlenecks with that id is complete. An empty id stands for all of them.
Proof proofOfBottlenecks(const Timeline& timeline, Span range, const QString& id = {});

} // namespace leaseline::analysis
