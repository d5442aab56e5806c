#pragma once

#include "model/observation/pods.h"
#include "model/timeline/storage/countlog.h"
#include "model/timeline/storage/history.h"

#include <QStringList>

namespace leaseline {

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

    /// The counts of a `PodStarts`. Its histograms are in `Pods::starts`.
    struct Starts {
        bool followsList = false;
        int createdWithNode = 0;
        /// Timed or not.
        int started = 0;
        int deleted = 0;
        int failed = 0;
        int inFlight = 0;
        int apartStarted = 0;
        int apartInFlight = 0;
        /// The longest of the timed start-ups or the lower bounds, of the abandoned ones, and of those in flight.
        Duration longest = 0s;
        Duration longestAbandoned = 0s;
        Duration oldestInFlight = 0s;
        Duration oldestHeld = 0s;
        /// No start-up that ended in the interval took longer.
        Duration atMost = 0s;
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
    /// The counts for each `schedulerName`. Only those in `Pods::otherNames` keep their histograms of waits.
    std::vector<PodCounts> schedulers;
    std::optional<Starts> starts;

    Backlog backlog() const;
    qint64 binds() const;
    /// Empty if the watch lagged.
    Waits waits(PodScope scope) const;
    /// Whether this interval starts at that time, with no gap between. It allows 100 ms, since the two times come from
    /// separate readings of the clock.
    bool follows(Instant time) const { return span.from <= time + 100ms; }
};

/// Waits over time, to be added up over any range.
class WaitLog {
public:
    /// Times must never decrease.
    void add(Instant time, const WaitHistogram& waits);
    /// Of what was added after the range's start and up to its end. The caller must fill in `longest`.
    WaitHistogram sum(Span range) const;
    /// The same of these intervals, without those in which the watch lagged.
    WaitHistogram sum(Stretch<PodInterval> intervals) const;

private:
    /// By the index of the histogram's bucket.
    CountLog m_counts;
};

/// The histograms of each `PodStarts`, under the same names.
struct StartLogs {
    WaitLog timed;
    WaitLog untilBound;
    WaitLog onNode;
    WaitLog untimedAtLeast;
    WaitLog untimedAtMost;
    WaitLog abandoned;
    WaitLog inFlight;
};

/// What the pod watch has shown.
struct Pods {
    History<PodInterval> intervals;
    /// The waits of the pods that were bound.
    WaitLog ownWaits;
    WaitLog otherWaits;
    StartLogs starts;
    History<NamedPod> named;
    /// When the watch took only table rows. See `PodsCounted::isShed`.
    History<Span> shed;
    /// The reason that leads for the most unschedulable pods, each time that it changed.
    History<std::pair<Instant, QString>> leadingReasons;
    /// The `schedulerName`s that were none of the default scheduler's profiles when they were first seen.
    QStringList otherNames;

    /// Any pod may name any scheduler, so only this many names are followed one by one.
    static constexpr qsizetype mostOtherNames = 16;
};

} // namespace leaseline
