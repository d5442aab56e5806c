#pragma once

#include "model/analysis/health.h"
#include "model/analysis/leadership.h"
#include "model/analysis/series.h"
#include "model/analysis/wallclock.h"
#include "model/metrics/histogram.h"
#include "model/observation/observation.h"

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
};

/// What one scheduler process did between two of its scrapes.
struct ScrapeInterval {
    Span span;
    /// No gap lies in the span. If one does, the counts are good only for totals.
    bool timed = false;
    metrics::Histogram attempts;
    /// The leader's pods in all queues at the end, and those of them that it should be working on.
    std::optional<double> pending;
    double waiting = 0;
};

struct PodInterval {
    Span span;
    /// The watch was live throughout. If not, the counts are good only for totals.
    bool timed = false;
    PodsCounted counts;

    Backlog backlog() const;
    qint64 binds() const;
};

struct UsageRecord {
    Instant time;
    int reporting = 0;
    std::optional<QStringList> missing;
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

    std::vector<SchedulerRoute> routes;
    /// The name of the leader's route, if it has one.
    QString leaderRoute;
    std::vector<ScrapeInterval> scrapes;
    std::vector<PodInterval> pods;
    std::map<QString, NodeInfo> nodes;
    std::vector<UsageRecord> usage;
    std::map<Metric, Family> families;

    Span whole() const { return {Instant(), end}; }

    // These give an empty value for what has not been seen.
    const Family& family(Metric metric) const;
    const Series& series(Metric metric, const QString& name) const;
    const Health& healthOf(const Target& target) const;
    /// For the scheduler, the leader's. For Leases, that of the watch on the scheduler's.
    const Health& healthOf(Source source) const;

    const LeaseTrack* schedulerLease() const;
    /// Every target's gaps that touch the range, oldest first.
    std::vector<Gap> gapsIn(Span range) const;
};

/// The items of a list in time order that end inside the range, so that ranges side by side count each once.
template <typename Interval>
std::span<const Interval> endingIn(const std::vector<Interval>& intervals, Span range)
{
    const auto endOf = [](const Interval& interval) { return interval.span.to; };
    return {std::ranges::upper_bound(intervals, range.from, {}, endOf),
            std::ranges::upper_bound(intervals, range.to, {}, endOf)};
}

} // namespace leaseline::analysis
