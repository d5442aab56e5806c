#pragma once

#include "model/analysis/causes/incidents/faults.h"

#include <variant>

namespace leaseline::analysis {

enum class Cause {
    HostDown,
    EtcdUnavailable,
    EtcdSlow,
    EtcdFull,
    EtcdMemberDown,
    ApiServerDown,
    ApiServerOverloaded,
    ProcessExited,
    ProcessStopped,
    ProcessHung,
    ObserverOffline,
    Unknown
};

/// By `Cause`. Scripts rely on them.
inline constexpr std::array causeIds{"host-down",
                                     "etcd-unavailable",
                                     "etcd-slow",
                                     "etcd-full",
                                     "etcd-member-down",
                                     "api-server-down",
                                     "api-server-overloaded",
                                     "process-exited",
                                     "process-stopped",
                                     "process-hung",
                                     "observer-offline",
                                     "unknown"};

/// A step of an incident that is in none of the summary's other lists.
struct Sighting {
    enum class Kind {
        ApiOutOfReach,
        EtcdCheckFailed,
        EtcdLeaderless,
        SlowSyncs,
        SlowEtcdRequests,
        QuotaReached,
        NoWayToHost,
        Asleep
    };

    Kind kind = Kind::ApiOutOfReach;
    Span span;
    /// The replicas that it is about.
    QStringList hosts;
    /// The mean seconds of a sync, the median of a request, or the bytes of the quota.
    double value = 0;
};

struct ProcessReturn {
    Source source = Source::Scheduler;
    QString replica;
    Restart restart;
};

struct IncidentStep {
    Instant at;
    std::variant<Sighting, ProcessFault, ProcessReturn, LeadershipChange, EtcdLeadership::Change, Finding, Gap> what;
};

struct PodEffect {
    /// The longest time without a bind, if pods were being bound before it.
    std::optional<Duration> withoutBinds;
    int pendingPeak = 0;
    Duration longestWait = 0s;
    /// The pod watch had a gap, so the three are lower bounds.
    bool isPartial = false;
};

/// The changes of leader, restarts, findings and gaps that share one cause.
struct Incident {
    Cause cause = Cause::Unknown;
    /// The host if one is to blame, and else the component or `leaseline`.
    QString target;
    /// Open until the control plane serves again. It does not wait for a replica that the others can do without.
    Span span;
    /// In time order. Those of the cause itself are also in `origins`.
    std::vector<IncidentStep> steps;
    std::vector<IncidentStep> origins;
    /// When it was in every client's way, and so could make a healthy holder lose its Lease.
    std::optional<Span> disruption;
    /// The layers below the cause that were seen to be well, and those that were out of sight.
    std::vector<Source> ruledOut;
    std::vector<Source> notSeen;
    /// Nothing without the pod watch.
    std::optional<PodEffect> effect;

    void addOrigin(IncidentStep step)
    {
        origins.push_back(step);
        steps.push_back(std::move(step));
    }

    /// Of the cause.
    std::vector<ProcessFault> faults() const
    {
        std::vector<ProcessFault> all;
        for (const auto& step : origins) {
            if (const auto* fault = std::get_if<ProcessFault>(&step.what))
                all.push_back(*fault);
        }
        return all;
    }
};

} // namespace leaseline::analysis
