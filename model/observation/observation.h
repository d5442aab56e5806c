#pragma once

#include "model/observation/autoscalers.h"
#include "model/observation/leases.h"
#include "model/observation/nodes.h"
#include "model/observation/pods.h"
#include "model/observation/scrapes.h"
#include "model/observation/target.h"

#include <variant>

namespace leaseline {

/// Always the first observation.
struct RunStarted {
    QString context;
    QString server;
    Duration interval = 1s;
    Duration usageInterval = 15s;
    bool podWatch = true;
    QString podSelector;
    QString leaselineVersion;
    /// From a store, afterwards. The times are then on the store's clock.
    bool imported = false;
};

/// The last observation of a run that ended in good order.
struct RunEnded {};

/// Leaseline is awake. Without ticks, silence and sleep would look the same.
struct Tick {};

struct VersionSeen {
    QString version;
};

/// `/readyz` said yes.
struct ApiProbed {
    Instant started;
};

/// The search for a Prometheus in the cluster is over.
struct PrometheusSought {
    /// `NAMESPACE/SERVICE:PORT`, or empty.
    QString service;
};

/// The cluster no longer has the history that our watches followed.
struct HistoryLost {
    /// Recordings store it by number, so new values go at the end.
    enum class Evidence {
        /// Its resource versions are lower than ones that we have seen.
        VersionsFell,
        /// A Lease counts fewer transitions than it did.
        TransitionsFell,
        /// None of the Leases that we knew exists.
        ObjectsReplaced,
    };

    Evidence evidence = Evidence::VersionsFell;
    /// When we last heard of the old history.
    Instant since;
};

/// A new alternative also needs its fields and its place in model/recording/fields.h.
using Fact =
    std::variant<Tick, RunStarted, RunEnded, SourceFailed, SourceAlive, VersionSeen, ApiProbed, LeasesSeen, RoutesFound,
                 Scraped, PodsCounted, NodesSeen, UsageSampled, AutoscalersSeen, PrometheusSought, HistoryLost>;

/// Whose answer or failure the fact is, if it is one.
std::optional<Target> targetOf(const Fact& fact);

/// What one source said at one moment, failure included.
struct Observation {
    /// Counts from 1.
    qint64 sequence = 0;
    Instant time;
    WallTime wall;
    Fact fact;
};

using Observations = std::vector<Observation>;

} // namespace leaseline
