#pragma once

#include "model/metrics/processindex.h"
#include "model/observation/mark.h"
#include "model/observation/observation.h"
#include "model/timeline/health.h"
#include "model/timeline/histogramlog.h"
#include "model/timeline/leadership.h"
#include "model/timeline/series.h"
#include "model/timeline/wallclock.h"

#include <map>

namespace leaseline::analysis {

/// A family of series. The comment gives the names of its members, and the unit.
enum class Metric {
    AttemptLatency,   ///< p50, p90, p99; seconds
    PodWait,          ///< p50, p90, p99; seconds
    Queue,            ///< the leader's queues; pods
    Backlog,          ///< pending, by the pod watch; pods
    Throughput,       ///< bound, created, by the pod watch; pods a second
    LeaderThroughput, ///< bound, by the leader's metrics; pods a second
    Nodes,            ///< ready, total
    NodeCpu,          ///< control-plane nodes; share of allocatable
    NodeMemory,       ///< control-plane nodes; share of allocatable
    ApiLatency,       ///< readyz; seconds
    BacklogByClass,   ///< waiting, unschedulable, gated, by the pod watch; pods
    AttemptResults,   ///< results; attempts a second
    Preemptions,      ///< one without a name; attempts a second
    ExtensionPoints,  ///< extension points; mean seconds a call
    Unschedulable,    ///< plugins; pods
    ReplicaMemory,    ///< schedulers; resident bytes
    ReplicaCpu,       ///< schedulers; cores
    CacheNodes,       ///< schedulers; nodes
    CachePods,        ///< schedulers; pods
    CacheBoundPods,   ///< schedulers; pods that are not just assumed
    // A second API server's names end in " #2".
    ApiRequests,    ///< requests; a second
    ApiErrors,      ///< 5xx, 429; a second
    ApiInFlight,    ///< mutating, readOnly; requests
    EtcdLatency,    ///< p99; seconds
    ApiCallLatency, ///< single objects, lists; p99 in seconds
};

inline constexpr std::array<std::pair<const char*, double>, 3> quantiles{{{"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}}};

/// A stretch in which the source answered and there was nothing to draw. It is no gap, and it too says why.
struct Lull {
    Span span;
    QString reason;
};

struct Family {
    std::map<QString, Series> series;
    std::vector<Lull> lulls;

    void interrupt();
    void cutAfter(Instant time);
    /// Extends the last lull if this one continues it.
    void addLull(Span span, const QString& reason);
    /// Adds a point at the span's end for each name, and interrupts the other series. No names make a lull.
    void addAll(Span span, const metrics::NamedValues& values, const QString& whenEmpty);
};

/// What one scheduler process did between two of its scrapes.
struct ScrapeInterval {
    Span span;
    /// No gap lies in the span. If one does, the counts are good only for totals.
    bool timed = false;
    /// Neither scrape was slow. A slow one may have read the counters at any time, and gives no rate.
    bool hasRate = false;
    /// The count of its attempts' latencies, or the counter's where a store or a flag drops that histogram.
    double bound = 0;
    /// Attempts that found no node, and attempts that failed.
    float refused = 0;
    float errors = 0;
    /// The leader's pods without a node at the end: those in any queue, and `assumed`.
    std::optional<double> pending;
    /// Those of them that it should be working on.
    double waiting = 0;
    float unschedulable = 0;
    /// In any other queue, such as `gated`, where a plugin holds them.
    float held = 0;
    /// A node is chosen for them, and they wait for a permit, a volume or the bind itself.
    std::optional<float> assumed;
};

inline const QString timedAttempts = QStringLiteral("timed");
inline const QString untimedAttempts = QStringLiteral("untimed");

/// Whose pods a figure is about.
enum class PodScope {
    /// Those that name one of the profiles of the scheduler that we follow.
    Own,
    All,
};

/// The counts of several `schedulerName`s in one interval, together.
struct PodTally {
    Backlog backlog;
    int waitingPeak = 0;
    /// These two include what came in a replay.
    int created = 0;
    int bound = 0;
    /// Of those that were not replayed.
    std::optional<Instant> lastBind;
    /// These two are unknown in format 1.
    std::optional<Duration> oldestWait = 0s;
    std::optional<int> waitingWithClaims = 0;
};

struct PodInterval {
    struct Waits {
        int count = 0;
        Duration longest = 0s;
    };

    Span span;
    /// The watch was live throughout. If not, the counts are good only for totals.
    bool timed = false;
    /// The watch was behind, so the waits that it measured are not the pods'.
    bool lagged = false;
    /// The most pods without a node at any moment.
    int peak = 0;
    /// Our scheduler's pods that seem to be waiting, and that one of its plugins holds back.
    int held = 0;
    /// Waiting pods with claims, while no queue could say whether a plugin holds them.
    int maybeHeld = 0;
    Waits ownWaits;
    Waits otherWaits;
    /// Without their histograms.
    std::vector<PodCounts> schedulers;

    Backlog backlog() const;
    qint64 binds() const;
    /// None if it lagged.
    Waits waits(PodScope scope) const;
    /// Whether no gap lies between that time and this interval. Its start and the last one's end are read apart.
    bool follows(Instant time) const { return span.from <= time + 100ms; }
};

struct UsageRecord {
    struct Node {
        /// Its name's place in the timeline's `usageNames`.
        qint32 name = 0;
        float cpuCores = 0;
        float memoryBytes = 0;
    };

    Instant time;
    int reporting = 0;
    /// These two are sorted.
    std::optional<QStringList> missing;
    QStringList zeroCpu;
    /// The control plane and the busiest.
    std::vector<Node> nodes;
    /// No other node uses more cores than this.
    double othersCpuCores = 0;
};

/// A node from this time on. Without info it is deleted.
struct NodeState {
    Instant from;
    std::optional<NodeInfo> info;
};

struct ReadinessChange {
    Instant time;
    QString node;
    bool ready = false;
    QString reason;
};

/// A scheduler as of its last scrape.
struct ReplicaState {
    Instant asked;
    Instant seen;
    std::optional<bool> leaderStatus;
    bool claimsToLead = false;
    /// Since when it has claimed so.
    Instant claimedAt;
    bool hasScheduled = false;
    QStringList absentMetrics;
    std::optional<Instant> processStarted;
    /// From the new process's start to its first answer, and how long before that the old one last answered.
    std::optional<Span> restart;
    Duration downtime = 0s;
    /// When a process answered again after another had answered in its place.
    std::optional<Instant> tookTurnsAt;
    /// Since when its cache has had the same count of nodes, and of bound pods.
    Instant nodesStillSince;
    Instant podsStillSince;
};

struct Finding {
    QString id;
    QString target;
    Span span;
    QString title;
    QString message;
    QString nextStep;
    QStringList subjects;
    /// When it was first reported.
    Instant raised;
};

/// All that is known of a run. Windows, pictures and summaries read it, and only the Analyzer writes it.
struct Timeline {
    RunStarted run;
    QString version;
    WallClock clock;
    /// The last observation.
    Instant end;
    bool ended = false;

    std::map<Target, Health> health;
    /// The health of whichever scheduler led at each moment.
    Health leaderHealth;

    std::map<QString, LeaseTrack> leases;
    std::vector<LeadershipChange> changes;
    /// Each API server renews one as a sign of life. They last an hour, so they never expire here.
    std::map<QString, LeaseTrack> apiServerLeases;

    /// To the replicas of the scheduler that we follow.
    std::vector<SchedulerRoute> routes;
    /// These have turned out to lead to other schedulers, with profiles and Leases of their own.
    std::vector<SchedulerRoute> otherRoutes;
    /// The name of the leader's route, if it has one.
    QString leaderRoute;
    std::map<QString, ReplicaState> replicas;
    /// One that `check` has found in the cluster.
    QString prometheusService;
    /// Pods that name any other scheduler are not ours to bind.
    QStringList schedulerNames{"default-scheduler"};
    History<ScrapeInterval> scrapes;
    /// The latencies of their attempts, in `timedAttempts` and `untimedAttempts`.
    HistogramLog attempts;
    /// The times of the phases of scheduling, by the names in `metrics::phases` and by extension point.
    HistogramLog phases;
    History<PodInterval> pods;
    /// Their waits, by the index of the `WaitHistogram`'s bucket.
    CountLog ownWaits;
    CountLog otherWaits;
    std::map<QString, NodeInfo> nodes;
    std::map<QString, std::vector<NodeState>> nodeHistory;
    std::vector<ReadinessChange> readinessChanges;
    History<UsageRecord> usage;
    QStringList usageNames;
    std::map<QString, InactiveAutoscaler> inactiveAutoscalers;
    /// How many API servers have answered with their metrics, and the 429s that the last one counted.
    int apiServersSeen = 0;
    std::pair<Span, double> apiRejections;
    std::map<Metric, Family> families;
    /// When the cluster was last found to have lost its history, and how.
    std::optional<std::pair<Instant, HistoryLost>> historyLost;
    /// A watch is behind, and may still catch up.
    bool isCatchingUp = false;
    std::vector<Finding> findings;
    Marks marks;

    Span whole() const { return {Instant(), end}; }

    // These give an empty value for what has not been seen.
    const Family& family(Metric metric) const;
    const Series& series(Metric metric, const QString& name) const;
    const Health& healthOf(const Target& target) const;
    /// For the scheduler, the leader's. For Leases, that of the watch on the scheduler's.
    const Health& healthOf(Source source) const;

    /// Null also for one that the scheduler has abandoned.
    const LeaseTrack* schedulerLease() const;
    /// The name of the route to that host's scheduler, or with none the host's own.
    QString routeNameOf(const QString& host) const;
    /// Ours, or that of the store that scrapes for us.
    Duration scrapeInterval() const;
    PodTally podsOf(const PodInterval& interval, PodScope scope = PodScope::Own) const;
    /// The run's start for a node that was Ready when it was first listed; nothing for one that is not Ready.
    std::optional<Instant> readySince(const QString& node) const;
    bool hasReportedSince(const QString& node, Instant since) const;
    /// Whether a leader has been found not to record this metric.
    bool lacks(const QString& metric) const;
    /// Those that have renewed their Lease lately.
    qsizetype apiServersAlive() const;
    /// The host that held the scheduler's Lease then, or the only scheduler if there is no Lease. Empty if nobody
    /// led, and nothing if that is unknown.
    std::optional<QString> leaderAt(Instant time) const;
    std::span<const LeadershipChange> changesIn(Span range) const;
    Marks marksIn(Span range) const;
    /// Every charted target's gaps that touch the range, oldest first.
    std::vector<Gap> gapsIn(Span range) const;
    /// The same, but so many of each target around that time.
    std::vector<Gap> gapsNear(Instant time, qsizetype count) const;
};

/// The items of a list in time order that end inside the range, so that ranges side by side count each once.
template <typename Interval>
Stretch<Interval> endingIn(const History<Interval>& intervals, Span range)
{
    const auto endOf = [](const Interval& interval) { return interval.span.to; };
    return {std::ranges::upper_bound(intervals, range.from, {}, endOf),
            std::ranges::upper_bound(intervals, range.to, {}, endOf)};
}

} // namespace leaseline::analysis
