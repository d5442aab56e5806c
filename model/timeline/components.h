#pragma once

#include "model/observation/scrapes.h"
#include "model/timeline/health.h"
#include "model/timeline/processes.h"
#include "model/timeline/storage/histogramlog.h"
#include "model/timeline/storage/history.h"

#include <map>

namespace leaseline {

/// A replica of a component, as of its last scrape.
struct ReplicaState {
    /// When that scrape was asked for, and when it came.
    Instant asked;
    Instant seen;
    /// These two are as in `Scraped`.
    Duration lengthenedPeriod = 0s;
    double bytesPerSecond = 0;
    /// What its leader gauge says, if it has one.
    std::optional<bool> leaderStatus;
    bool claimsToLead = false;
    /// Since when it has claimed so.
    Instant claimedAt;
    /// Its process has done a leader's work. For a scheduler, that is to bind a pod.
    bool hasWorked = false;
    /// The essential metrics that it lacks.
    std::vector<MetricId> absentMetrics;
    std::optional<Instant> processStarted;
    /// From the new process's start to its first answer, and how long before that the old one last answered.
    std::optional<Span> restart;
    Duration downtime = 0s;
    /// When a process answered again after another had answered in its place.
    std::optional<Instant> tookTurnsAt;
    /// How many processes have run side by side at its address, as they do behind a load balancer.
    int processesSeen = 0;
};

/// The replicas of one scraped component, and which of them leads.
struct ComponentState {
    /// Format 1 does not list the front door.
    std::vector<ScrapeRoute> routes;
    /// These have turned out to lead to another instance of the same program, such as a second scheduler that has its
    /// own profiles and its own Lease. `Timeline::otherSchedulers` has what they gave.
    std::vector<ScrapeRoute> otherRoutes;
    /// The name of the leader's route, if it has one.
    QString leaderRoute;
    /// By the names of their routes.
    std::map<QString, ReplicaState> replicas;
    /// The same, but at a front door each replica that answers has an entry, named by `lineOfProcess`.
    std::map<QString, ProcessHistory> processes;
    /// The health of whichever replica led at each moment. Without an election, it is good while any replica answers.
    Health leaderHealth;
};

/// What one scheduler process did between two of its scrapes.
struct ScrapeInterval {
    Span span;
    /// No gap lies in the span. If one does, the counts are good only for totals.
    bool timed = false;
    /// Neither scrape was slow. A slow one may have read the counters at any time, and gives no rate.
    bool hasRate = false;
    /// The pods that it bound: the count of its latency histogram or, where that is dropped, its counter of attempts.
    double bound = 0;
    /// Attempts that found no node, and attempts that failed.
    float refused = 0;
    float errors = 0;
    /// The leader's pods without a node at the end: those in any queue, and `assumed`.
    std::optional<double> pending;
    /// The pods in the active and backoff queues, which it should be working on.
    double waiting = 0;
    float unschedulable = 0;
    /// The pods in any other queue, such as `gated`, where a plugin holds them.
    float held = 0;
    /// The pods that have been given a node, and wait for a permit, a volume or the bind itself.
    std::optional<float> assumed;

    // The seconds of all attempts together: in the scheduling loop, which takes one pod at a time; choosing the nodes
    // of the pods that got one; and binding, which includes the wait in the client's rate limiter.
    float inLoop = 0;
    float choosing = 0;
    float binding = 0;
    /// Unknown before Kubernetes 1.22, and in format 1.
    std::optional<float> inLimiter;
};

inline const QString timedAttempts = QStringLiteral("timed");
inline const QString untimedAttempts = QStringLiteral("untimed");

/// What took most of the time in an interval in which the scheduling loop was mostly busy.
struct BusyLoop {
    Span span;
    QString extensionPoint;
    /// Empty if none was timed.
    QString plugin;
};

/// What the schedulers' metrics say of their work, kept so that it can be added up over any range.
struct Scheduling {
    /// The `schedulerName`s of the scheduler that we follow. Pods that name another are not its to bind.
    QStringList profiles{"default-scheduler"};
    History<ScrapeInterval> scrapes;
    History<BusyLoop> busyLoops;
    /// The latencies of successful attempts, under `timedAttempts` and `untimedAttempts`.
    HistogramLog attempts;
    /// The times of the phases of scheduling, under the id of each one's metric or under its extension point.
    HistogramLog phases;
};

} // namespace leaseline
