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
    /// An API server's identity Lease, which it renews to show that it is alive. It is not part of an election.
    bool isIdentity = false;

    bool operator==(const LeaseRecord&) const = default;
};

struct LeasesSeen {
    /// The name of the watch's target: a namespace, or `namespace/name` for a single Lease.
    QString watch;
    /// It comes from a list call, so `leases` has every Lease that the watch covers.
    bool complete = false;
    /// The write was made at an unknown time while our watch was disconnected, and came when the watch resumed.
    bool replayed = false;
    std::vector<LeaseRecord> leases;
    QStringList removed;
    /// For a sample from Prometheus, a change that it shows may have happened up to this long before. It is 0 for our
    /// own watch.
    Duration resolution = 0s;
};

/// The host in a holder identity of the form `HOST_UUID`. Any other identity is returned as it is.
QString hostOfHolder(const QString& holder);

bool isSchedulerLease(const QString& name);

} // namespace leaseline
