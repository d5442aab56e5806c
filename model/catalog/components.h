#pragma once

#include "model/catalog/metricids.h"
#include "model/catalog/sources.h"
#include "model/catalog/storejobs.h"

#include <QStringList>

#include <optional>
#include <vector>

namespace leaseline {

/// How a component's metrics are reached. Recordings store it by number, so new values go at the end.
enum class RouteKind {
    PortForward,
    /// An address that the user gave.
    Url,
    /// The component runs inside the API server's process, as on k3s, and shares its `/metrics`.
    ApiServer,
    /// EKS serves the metrics as a resource of the API server.
    Eks,
    Prometheus,
    /// The kubeconfig's own address, at which a load balancer may let any replica answer.
    FrontDoor,
};

inline constexpr auto usualSchedulerLease = "kube-system/kube-scheduler";
inline constexpr auto openShiftLease = "openshift-kube-scheduler/kube-scheduler";
inline constexpr auto controllerManagerLease = "kube-system/kube-controller-manager";

} // namespace leaseline

/// The catalogue of components: the programs of the control plane that Leaseline scrapes.
namespace leaseline::catalog {

/// How some distributions let a component be found.
struct Discovery {
    RouteKind kind = RouteKind::PortForward;
    /// The namespace of its pods for a port-forward. Otherwise the path of its metrics on the API server.
    const char* location = "";
    /// Selects its pods.
    const char* labelSelector = "";
    /// The API server answers 403 also for what does not exist. So a 403 counts as a missing right only if this path,
    /// which anyone may read, answers with this text. With no path, a 403 always counts.
    const char* markerPath = "";
    const char* markerText = "";
    /// The marker alone decides, because the location answers in the same way on every cluster.
    bool goesByMarker = false;
};

/// Where a component's pods serve their metrics.
struct MetricsPort {
    /// Matches the flag that sets the port in the pod's command, and captures the number.
    const char* flagPattern = R"(--secure-port[= ](\d+))";
    quint16 usual = 0;
    /// A port without metrics for us, which old releases declare as their only one.
    quint16 ignored = 0;
    bool usesTls = true;
};

enum class Credentials {
    Never,
    /// Under the rules of docs/permissions.md: a token goes only to a peer that is verified or trusted.
    IfTrusted,
    /// Only to a peer that shows the API server's certificate, signed by the cluster's CA.
    IfVerified,
};

/// The next steps that differ between components. Each may be empty.
struct Advice {
    /// The cluster offers no route to it.
    const char* withoutRoute = "";
    /// Only standbys answer.
    const char* withoutLeader = "";
    /// Nothing listens on its pod's port.
    const char* ifPortIsClosed = "";
    /// A gateway lets no port-forward pass. It follows a sentence on the headers that a WebSocket needs.
    const char* withoutWebSockets = "";
};

struct Component {
    Source source = Source::Scheduler;
    /// Scripts rely on these.
    const char* id = "";
    /// One replica, inside a sentence.
    const char* noun = "";
    /// The name of its program, which is also that of its container, its static pods and its election.
    const char* program = "";
    /// A scrape that has no metric with this prefix is an empty one.
    const char* metricPrefix = "";

    /// The name and the title of the target that stands for all replicas, while none is known.
    const char* wholeName = "";
    const char* wholeTitle = "";
    /// Goes before a replica's name in its title.
    const char* replicaPrefix = "";

    /// They are tried in this order. A front door comes last, and also stands in while none of the pods can be reached.
    std::vector<Discovery> discoveries;
    MetricsPort port;
    Credentials credentials = Credentials::Never;
    /// The flag with which a user trusts pods that are no mirror pods on control-plane nodes.
    const char* trustFlag = "";
    Advice advice;

    /// The `namespace/name` of its election's Lease. The first one that exists counts. Empty without an election.
    QStringList leases;
    /// A metric that only a leader raises above 0. It tells who leads in releases that have no leader gauge.
    std::optional<MetricId> leaderWork;

    /// How many intervals lie between two scrapes of a leader or of a replica without an election, and of a standby.
    int intervalsPerScrape = 1;
    int intervalsPerStandbyScrape = 5;
    /// If set, each replica is asked at this path, once an interval, whether it is ready.
    const char* readinessPath = nullptr;
    /// Many clusters hide it. While it has never been in reach, that is no gap and no reason to doubt other figures.
    bool mayBeHidden = false;

    /// The rows that chart each of its processes.
    MetricId cpu;
    MetricId memory;
    /// The only flags of its command that are recorded, since others may hold secrets.
    QStringList tuningFlags;
    /// Those of them that it ignores if it has `--config`. They are then left out, since they would mislead.
    QStringList flagsIgnoredWithConfig;

    StoreJobs inStores;

    bool hasElection() const { return !leases.isEmpty(); }
    bool hasFrontDoor() const { return !discoveries.empty() && discoveries.back().kind == RouteKind::FrontDoor; }
    /// Whether that is the name which distributions give to its static pod on that node.
    bool isUsualPod(const QString& pod, const QString& node) const;
};

std::span<const Component> components();
/// Null for a source that is not scraped.
const Component* findComponent(Source source);
/// Null if no component has that id.
const Component* findComponent(QStringView id);
/// The source must be a scraped one.
const Component& component(Source source);

} // namespace leaseline::catalog
