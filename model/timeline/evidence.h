#pragma once

#include "model/catalog/metricids.h"
#include "model/metrics/histogram.h"
#include "model/observation/observation.h"

#include <QStringList>

#include <variant>

/// The facts behind each kind of finding, from which report/wording/findingtext.cpp makes its sentences.
///
/// Each struct holds values as they were when the finding was seen, because the timeline moves on. It is copied on
/// every tick and with snapshots, so its lists are Qt's, which share their data.
namespace leaseline::evidence {

struct ApiNotReady {
    /// The checks that `/readyz` lists as failed.
    QStringList failedChecks;
    bool etcdCheckFails = false;
    /// The collector's description of the response, to show where it names no check.
    QString response;
    /// Empty if the answer came from the front door.
    QString replica;
};

struct ApiThrottling {
    /// Our own requests for these got 429.
    QList<Target> rejectedTargets;
    /// How many of anyone's requests the API server has counted as 429, and in how long a time.
    struct OwnCount {
        double rejected = 0;
        Duration within = 0s;
    };
    std::optional<OwnCount> ownCount;
};

/// At least one of the two counts is set.
struct CacheDrift {
    struct NodeCount {
        double inCache = 0;
        double inApiServer = 0;
    };
    struct PodCount {
        double boundPods = 0;
        Duration unchangedFor = 0s;
        /// A replica whose count has changed in that time.
        QString otherReplica;
    };

    QString replica;
    std::optional<NodeCount> nodes;
    std::optional<PodCount> pods;
};

/// Clock skew, as shown by the times that one holder writes in its Lease.
struct ClockOffset {
    QString host;
    QString lease;
    /// Negative if the host's clock is behind ours.
    Duration aheadOfUs = 0s;
};

/// Clock skew, as shown by a takeover that is dated before the previous holder's last renewal.
struct TakeoverBeforeRenewal {
    QString suspectedHost;
    QString lease;
    QString previousHolder;
    QString newHolder;
};

struct ClusterRestored {
    HistoryLost::Evidence sign = HistoryLost::Evidence::VersionsFell;
};

struct ColdStandby {
    QString replica;
    /// Resident memory.
    std::optional<double> ownBytes;
    std::optional<double> leaderBytes;
};

struct DualLeader {
    QString deposedReplica;
    QString leaseHolder;
};

struct EtcdNoLeader {
    QString member;
    Duration length = 0s;
    /// Another member in sight had a leader meanwhile.
    bool othersHaveOne = false;
};

struct EtcdQuota {
    QString member;
    double bytes = 0;
    double quotaBytes = 0;
    /// What defragmenting would leave.
    std::optional<double> bytesInUse;
};

struct EtcdSlowDisk {
    QString member;
    std::optional<metrics::Quantile> fsyncP99;
    std::optional<metrics::Quantile> commitP99;
    Duration length = 0s;
};

/// The metrics API returned nothing for the pods of these autoscalers.
struct HpaWithoutPodMetrics {
    QStringList autoscalers;
};

/// A pod of each of these autoscalers has no request for a resource that it scales on.
struct HpaWithoutRequests {
    enum class Resource { Cpu, Memory };

    QStringList autoscalers;
    QList<Resource> resources;
};

struct LeaseAtRisk {
    QString lease;
    QString holder;
    Duration withoutRenewal = 0s;
    Duration leaseDuration = 0s;
    std::optional<Duration> usualPause;
};

struct MetricNotRecorded {
    MetricId metric;
    /// Its name in `/metrics`.
    QString name;
    QString leader;
    /// The cluster runs a release that is known to leave the metric out.
    bool isKnownBug = false;
    bool podWatchStandsIn = false;
};

/// What a group of nodes has in common and some other node lacks. Anything else is empty or false.
struct SharedNodeTraits {
    QString os;
    QString kubeletVersion;
    bool controlPlane = false;
};

struct NodeCpuZero {
    QStringList nodes;
    SharedNodeTraits traits;
};

struct NodeUsageMissing {
    QStringList nodes;
    SharedNodeTraits traits;
};

struct SchedulerRestarted {
    QString host;
    /// How long it gave no answer. Unknown if it is not scraped, and only a new identity in the Lease showed it.
    std::optional<Duration> downtime;
};

struct SchedulingStalled {
    QString leader;
    double waitingPods = 0;
    Duration withoutBinds = 0s;
};

struct SeveralProcesses {
    QString route;
    RouteKind routeKind = RouteKind::Url;
};

} // namespace leaseline::evidence

namespace leaseline {

using Evidence =
    std::variant<evidence::ApiNotReady, evidence::ApiThrottling, evidence::CacheDrift, evidence::ClockOffset,
                 evidence::TakeoverBeforeRenewal, evidence::ClusterRestored, evidence::ColdStandby,
                 evidence::DualLeader, evidence::EtcdNoLeader, evidence::EtcdQuota, evidence::EtcdSlowDisk,
                 evidence::HpaWithoutPodMetrics, evidence::HpaWithoutRequests, evidence::LeaseAtRisk,
                 evidence::MetricNotRecorded, evidence::NodeCpuZero, evidence::NodeUsageMissing,
                 evidence::SchedulerRestarted, evidence::SchedulingStalled, evidence::SeveralProcesses>;

} // namespace leaseline
