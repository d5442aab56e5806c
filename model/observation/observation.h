#pragma once

#include "model/observation/autoscalers.h"
#include "model/observation/leases.h"
#include "model/observation/nodes.h"
#include "model/observation/pods.h"
#include "model/observation/replicas.h"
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
    /// The run was imported from Prometheus afterwards, so its times are by Prometheus's clock.
    bool imported = false;
    /// The components whose metrics the run looks for. It is empty in format 1, which has the scheduler's, and the API
    /// server's if they were asked for.
    std::vector<Source> components;
    Duration apiInterval = 30s;
    /// `--api-metrics` was given, so the lack of those metrics is a gap.
    bool needsApiMetrics = false;
    std::vector<MetricRequest> metricRequests;
    /// The pod watch follows each pod until it runs, and not only until it has a node.
    bool podStartup = false;
    bool podNames = false;

    bool looksFor(Source source) const
    {
        return components.empty() ? source == Source::Scheduler : std::ranges::count(components, source) > 0;
    }
    /// Whether it is no fault if that component's metrics turn out to be out of reach.
    bool canDoWithout(Source source) const
    {
        return looksFor(source) && catalog::component(source).mayBeHidden
               && !(source == Source::ApiServer && needsApiMetrics);
    }
};

/// The last observation of a run that ended in good order.
struct RunEnded {};

/// Shows that Leaseline was running. Without ticks, a quiet cluster and a suspended workstation would look the same.
struct Tick {};

struct VersionSeen {
    QString version;
};

/// `/readyz` answered `ok`.
struct ApiProbed {
    Instant started;
};

/// Leaseline's own get or list has ended. The API servers count it among their calls, with no label to tell it by.
struct OwnCallEnded {
    Instant sent;
    /// As the API server's metrics label it.
    QString verb;
    QString group;
    QString resource;
    bool hasNamespace = false;
};

/// The search for a Prometheus in the cluster is over.
struct PrometheusSought {
    /// The one that was found, as `NAMESPACE/SERVICE:PORT`. Empty if there is none.
    QString service;
};

/// The cluster no longer has the history that our watches followed: etcd was restored, or the cluster was replaced.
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
    /// When we last had data from the old history.
    Instant since;
};

/// The content of an observation. A new type also needs an entry in model/recording/fields.h.
using Fact = std::variant<Tick, RunStarted, RunEnded, SourceFailed, SourceAlive, VersionSeen, ApiProbed, LeasesSeen,
                          RoutesFound, Scraped, PodsCounted, NodesSeen, UsageSampled, AutoscalersSeen, PrometheusSought,
                          HistoryLost, ReplicaDescribed, ReplicaProbed, MetricsOffered, OwnCallEnded>;

/// The target that gave this answer or failure. Nothing for a fact that says nothing of a target's data, such as a tick
/// or a replica's readiness.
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
