#pragma once

#include "model/observation/waithistogram.h"

namespace leaseline {

/// Counts the pods that have no node. Pods that have terminated or are being deleted are left out.
struct Backlog {
    int waiting = 0;
    int unschedulable = 0;
    int gated = 0;

    int total() const { return waiting + unschedulable + gated; }
    Backlog& operator+=(const Backlog& other)
    {
        waiting += other.waiting;
        unschedulable += other.unschedulable;
        gated += other.gated;
        return *this;
    }
};

/// Binds that came at most `longestPause` apart. A stall shows as the time between two bursts.
struct BindBurst {
    static constexpr Duration longestPause = 100ms;

    Instant first;
    Instant last;
    int count = 0;
};

/// What happened in one interval to the pods of one `schedulerName`.
struct PodCounts {
    QString schedulerName;
    /// At the interval's end.
    Backlog backlog;
    int waitingPeak = 0;
    int created = 0;
    std::vector<BindBurst> binds;
    /// Events that came when the watch resumed after a break. Their times are unknown, so they count in totals and not
    /// in rates.
    int replayedCreated = 0;
    int replayedBinds = 0;
    /// How long the bound pods had waited. Recordings of format 1 lack this field and the next two.
    WaitHistogram waits;
    /// For how long we have seen the oldest of the `waiting` pods wait.
    std::optional<Duration> oldestWait;
    /// The `waiting` pods that name a resource claim or a volume claim, for which a plugin may hold them back.
    std::optional<int> waitingWithClaims;
    /// The most of these pods without a node at any moment. Format 1 lacks it too.
    std::optional<int> peak;
};

/// One of the scheduler's reasons for finding no node, without its count of nodes.
struct PendingReason {
    QString reason;
    /// The unschedulable pods that it is given for, and those among them for which it rules out the most nodes.
    int pods = 0;
    int leadingFor = 0;
};

/// A pod that an operator may want to look at.
struct NamedPod {
    /// `NAMESPACE/NAME`.
    QString name;
    /// Empty if it has none yet.
    QString node;
    /// When it started or, if it has not, when it was last seen to wait.
    Instant at;
    /// From our first sight of it until then.
    Duration took = 0s;
    bool hasStarted = false;
    /// It was unschedulable or gated at some time.
    bool isApart = false;
};

/// What happened in one interval to the pods that had yet to run. A start-up lasts from our first sight of a pod until
/// it runs.
struct PodStarts {
    /// The interval begins with a list, so what happened since the interval before is lost.
    bool followsList = false;
    int createdWithNode = 0;

    /// The pods that began to run, and whose first event and last came without delay.
    WaitHistogram timed;
    /// The two parts of those start-ups. A pod that was created with a node has only the second.
    WaitHistogram untilBound;
    WaitHistogram onNode;
    /// The other pods that began to run: how long each took at least and, unless it is older than the run, at most.
    WaitHistogram untimedAtLeast;
    WaitHistogram untimedAtMost;

    /// The pods that ended without having run, and how long they had waited by then.
    int deleted = 0;
    int failed = 0;
    WaitHistogram abandoned;
    /// How long the pods that do not run yet have waited at least, at the interval's end.
    WaitHistogram inFlight;
    /// A pod that a plugin may be holding is among those with no age. This is the true age of the oldest such pod.
    Duration oldestHeld = 0s;

    /// Pods that were ever unschedulable or gated are in none of the above, apart from `deleted` and `failed`.
    int apartStarted = 0;
    int apartInFlight = 0;

    /// Now and then, the few slowest pods since the last time, and the few oldest in flight.
    std::vector<NamedPod> named;
};

/// One interval of the pod watch. It ends at the observation's time.
struct PodsCounted {
    Instant from;
    /// The most pods without a node at any moment.
    int peak = 0;
    std::vector<PodCounts> schedulers;
    /// Only in recordings of format 1, which keep the waits of all schedulers together.
    WaitHistogram waits;
    /// A lower bound on the time from a pod's creation until the watch showed it: the largest in this interval, and
    /// that of the last new pod.
    std::optional<Duration> worstLag;
    std::optional<Duration> lastLag;
    /// Only in a run that has `podStartup`.
    std::optional<PodStarts> starts;
    /// At the interval's end. Format 1 lacks them.
    std::vector<PendingReason> reasons;
    /// The link could not carry whole pods, so the watch took only their names, states and nodes.
    bool isShed = false;
};

} // namespace leaseline
