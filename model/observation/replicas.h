#pragma once

#include "model/observation/target.h"

#include <QStringList>

namespace leaseline {

/// How a container ended, by the kubelet's report.
struct ContainerExit {
    /// By its node's clock, in whole seconds.
    std::optional<WallTime> finished;
    /// Such as `Error` or `OOMKilled`.
    QString reason;
    std::optional<qint64> code;

    bool operator==(const ContainerExit&) const = default;
};

/// What a replica's pod says of its newest container.
struct ContainerInfo {
    QString imageTag;
    /// Those of the catalogue's tuning flags that its command has, as `name=value`.
    QStringList flags;
    int restartCount = 0;
    /// By its node's clock, in whole seconds.
    std::optional<WallTime> started;
    /// Set if it has ended, and no other has started yet.
    std::optional<ContainerExit> exit;
    /// Of the container before it.
    std::optional<ContainerExit> previousExit;

    bool operator==(const ContainerInfo&) const = default;
};

/// A replica's pod was found, or has changed.
struct ReplicaDescribed {
    Target target;
    ContainerInfo container;
};

/// Recordings store it by number, so new values go at the end.
enum class Readiness {
    Ready,
    NotReady,
    /// The way to its port is open, and it does not answer there.
    Silent,
    /// We could not ask, which says nothing about the replica.
    Unseen,
};

/// One replica was asked by itself whether it is ready.
struct ReplicaProbed {
    Target target;
    Instant started;
    Readiness readiness = Readiness::Unseen;
    QStringList failedChecks;
};

} // namespace leaseline
