#pragma once

#include "model/observation/mark.h"
#include "model/observation/observation.h"
#include "model/timeline/apicalls.h"
#include "model/timeline/components.h"
#include "model/timeline/etcd.h"
#include "model/timeline/families.h"
#include "model/timeline/findings.h"
#include "model/timeline/health.h"
#include "model/timeline/leadership.h"
#include "model/timeline/nodes.h"
#include "model/timeline/otherschedulers.h"
#include "model/timeline/pods.h"
#include "model/timeline/requestedmetrics.h"
#include "model/timeline/storage/copyonwrite.h"
#include "model/timeline/storage/history.h"
#include "model/timeline/wallclock.h"

#include "model/catalog/objectives.h"
#include "model/timeline/delays.h"
#include <map>

namespace leaseline {

/// A named part of a load test.
struct Phase {
    /// The id of the mark that starts it.
    qint64 mark = 0;
    QString name;
    Span span;
};

/// All that is known of a run. Each part has one writer, which is named above it. Everything else only reads.
///
/// A copy is a snapshot that another thread may read. To keep copies cheap, a list that grows with the run must be a
/// `History`, and a map that grows with the cluster a `SharedMap`.
struct Timeline {
    // Analyzer
    RunStarted run;
    QString version;
    WallClock clock;
    /// The time of the last observation.
    Instant end;
    bool ended = false;
    /// A watch is behind, and may still catch up.
    bool isCatchingUp = false;
    /// A Prometheus that `check` has found in the cluster.
    QString prometheusService;
    /// When the cluster was last found to have lost its history, and how.
    std::optional<std::pair<Instant, HistoryLost>> historyLost;
    SharedMap<QString, InactiveAutoscaler> inactiveAutoscalers;
    /// Those that start a phase are among them.
    History<Mark> marks;
    /// The limits in seconds that the user has set, by the objectives' ids.
    std::map<QString, double> limits;
    std::vector<RequestedMetric> requestedMetrics;

    // HealthAnalysis
    std::map<Target, Health> health;
    // LeaseAnalysis
    Leadership leadership;
    // One ComponentAnalysis for each
    std::map<Source, ComponentState> components;
    // SchedulingAnalysis
    Scheduling scheduling;
    // OtherSchedulerAnalysis. The key is the workload or, without one, the first profile.
    std::map<QString, OtherScheduler> otherSchedulers;
    // ApiCallAnalysis
    ApiCalls apiCalls;
    // noteDelays
    Delays delays;
    // EtcdAnalysis
    Etcd etcd;
    // PodAnalysis
    Pods pods;
    // NodeAnalysis
    Nodes nodes;
    // For each family, the FamilyWriter of the source in its row
    Families families;
    // FindingTracker
    History<Finding> findings;

    Span whole() const { return {Instant(), end}; }

    // These give an empty value for what has not been seen.
    const Family& family(MetricId id) const;
    /// With a key of `otherSchedulers`, the series is that scheduler's.
    const Series& series(MetricId id, const QString& name, const QString& otherScheduler = {}) const;
    const ComponentState& component(Source source) const;
    const ComponentState& scheduler() const { return component(Source::Scheduler); }
    const Health& healthOf(const Target& target) const;
    /// For a source that is only scraped, its leader's. For Leases, that of the watch on the scheduler's Lease.
    const Health& healthOf(Source source) const;

    /// Null also for one that the scheduler has abandoned.
    const LeaseTrack* schedulerLease() const { return leadership.leaseOf(catalog::component(Source::Scheduler)); }
    /// The other scheduler that has a route to this replica now. Null if none has.
    const OtherScheduler* otherSchedulerOf(const Target& target) const;
    /// The name of the route to that host's scheduler. If there is none, the host's own name.
    QString routeNameOf(const QString& host) const;
    /// Whether any of that component's replicas has ever given its metrics.
    bool hasSeen(Source source) const { return !component(source).replicas.empty(); }
    /// How often we scrape its leader or each of its replicas, or the interval of the Prometheus which scrapes that
    /// component for us.
    Duration scrapeInterval(Source source = Source::Scheduler) const;
    PodTally podsOf(const PodInterval& interval, PodScope scope = PodScope::Own) const;
    /// Whether a leader has been found not to record this essential metric.
    bool lacks(MetricId id) const;
    /// The host that held the scheduler's Lease then, or the only scheduler if there is no Lease. Empty if nobody
    /// led, and nothing if that is unknown.
    std::optional<QString> leaderAt(Instant time) const;
    /// Without those that start a phase.
    Marks marksIn(Span range) const;
    /// Those that overlap the range, cut to it.
    std::vector<Phase> phasesIn(Span range) const;
    double limitOf(const catalog::Objective& objective) const;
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

} // namespace leaseline
