#pragma once

#include "model/base/times.h"
#include "model/catalog/components.h"

#include <QStringList>

#include <vector>

namespace leaseline {

/// A Lease as its holder wrote it. The times are the writer's, and any field may be absent.
struct LeaseRecord {
    /// `namespace/name`.
    QString name;
    QString holder;
    std::optional<qint64> durationSeconds;
    std::optional<WallTime> acquireTime;
    std::optional<WallTime> renewTime;
    std::optional<qint64> transitions;
    /// An API server's sign of life, which is no election.
    bool isIdentity = false;

    bool operator==(const LeaseRecord&) const = default;
};

struct LeasesSeen {
    /// The target's name: a namespace, or one Lease.
    QString watch;
    /// A list: these are all the Leases of the watch.
    bool complete = false;
    /// Written at some unknown time during a break in our watch.
    bool replayed = false;
    std::vector<LeaseRecord> leases;
    QStringList removed;
    /// For a sample from a store: how long before it a change may have happened. 0 for our own watch.
    Duration resolution = 0s;
};

/// The host in `HOST_UUID`. Any other identity is shown as written.
QString hostOfHolder(const QString& holder);

bool isSchedulerLease(const QString& name);

} // namespace leaseline
