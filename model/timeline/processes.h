#pragma once

#include "model/observation/replicas.h"
#include "model/timeline/storage/history.h"

namespace leaseline {

/// How a process ended, by the kubelet's report.
struct Exit {
    std::optional<Instant> at;
    QString reason;
    std::optional<qint64> code;
};

/// A new process took the place of another during the run.
struct Restart {
    /// When the new one started.
    Instant at;
    /// Unknown without a pod, and when the pod was replaced.
    std::optional<Exit> exit;

    // A restart can show in the scrapes and in the pod's status. These let the second witness find the first one's
    // entry.
    std::optional<WallTime> byNodesClock;
    bool isInScrapes = false;
    bool isInPod = false;
};

/// The processes that have run one after the other as one replica.
struct ProcessHistory {
    template <typename Value>
    struct Since {
        Instant time;
        Value value;
    };
    /// The container has ended, and no other has started yet.
    struct Stop {
        Span span;
        Exit exit;
    };
    struct ReadinessSpan {
        Span span;
        Readiness readiness = Readiness::Unseen;
        QStringList failedChecks;
        /// If it is silent: since when the probes have failed at once, as at a closed port, and not by timing out.
        std::optional<Instant> refusedSince;
    };

    /// By the process's own metrics.
    History<Since<QString>> versions;
    History<Since<ContainerInfo>> containers;
    History<Restart> restarts;
    History<Stop> stops;
    /// The last one is open. Empty unless the replica is asked by itself.
    History<ReadinessSpan> readiness;
    /// When it was last asked.
    Instant probed;
};

} // namespace leaseline
