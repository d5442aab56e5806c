#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// How far behind the cluster a Lease watch is, going by the times that holders write in their Leases.
struct LeaseDelay {
    /// Set if the watch has been behind by more than `longestLagAllowed`: the time at which that began.
    std::optional<Instant> laggedSince;
    /// How late the last write reached us. Unknown if it came from a list or a replay.
    std::optional<Duration> latest;
};

/// Turns Lease records into terms (one holder's time as leader), stretches without a leader, and changes of leader.
class LeaseAnalysis {
public:
    LeaseAnalysis(const Timeline& timeline, Leadership& leadership)
        : m_timeline(timeline)
        , m_leadership(leadership)
    {
    }

    LeaseDelay add(const LeasesSeen& seen, Instant time);

    /// Call it when the watch is known to have shown every write up to `currentAt`. It marks the Leases that had
    /// expired by then. No later time is used, because a dead leader and a dead watch are both just silent.
    void judgeExpiry(const QString& watch, Instant currentAt);
    /// The watch ended at the time that we asked for, so it was not behind then. A write that arrives later was made
    /// after that.
    void noteCurrent(const QString& watch, Instant time) { m_watches[watch].currentAt = time; }
    /// The watch turned out to be behind since then. Its changes of leader become `Unobserved`, with durations from the
    /// Leases' own times alone.
    void markChangesUnobserved(const QString& watch, Instant since);
    /// The cluster was restored or replaced, so the next records must not be compared with those that we know.
    void forgetHistory(Span lost);
    /// The scheduler has been working without its Lease since then, as it does with leader election off.
    void abandonSchedulerLease(Instant since);

private:
    /// One write to a Lease, on the writer's clock and on ours.
    struct SeenWrite {
        std::optional<WallTime> written;
        Instant seen;
        /// It came as a live watch event. For one from a list or a replay, `seen` is only the latest time that it can
        /// have been made.
        bool live = false;
        /// How much longer it took to reach us than the same writer's fastest write did.
        Duration delay = 0s;
        /// When held-up writes arrive in a burst, this is how much later the first of them was than its `delay` showed.
        Duration burstDelay = 0s;
        /// `delay`, plus the time that a slow API server took to store the write.
        Duration totalDelay = 0s;

        /// When the write was made, on our clock.
        Instant madeAt() const { return seen - delay; }
    };

    /// What the next write to a Lease is compared with.
    struct LastKnown {
        LeaseRecord record;
        SeenWrite renewal;
        std::optional<SeenWrite> release;
        bool missedRenewals = false;
        bool releasedUnseen = false;
        /// The next record may come from a restored backup of etcd, so its times can be of any age.
        bool isRestored = false;
    };

    struct Watch {
        Instant currentAt;
        Instant judgedAt;
    };

    /// A change's durations by the Lease's own times alone.
    struct WrittenDurations {
        std::optional<Duration> leaderless;
        std::optional<Duration> sinceLastRenewal;
    };

    void update(const LeaseRecord& record, const LeasesSeen& seen, Instant time, LeaseDelay& delay);
    /// Fills in the delays of `now`. Returns a lower bound on how far the watch was behind when it showed `last`.
    Duration estimateDelay(const LeaseTrack& track, const SeenWrite& last, SeenWrite& now);
    static void release(LeaseTrack& track, LastKnown& known, const SeenWrite& now, bool isListed);
    void renew(LeaseTrack& track, LastKnown& known, const LeaseRecord& record, const SeenWrite& now,
               const LeasesSeen& seen);
    /// If the pause between two writes of one holder was longer than `normal`, records a late renewal and returns true.
    static bool notePause(LeaseTrack& track, const SeenWrite& last, const SeenWrite& now, Duration normal);
    void addChange(LeaseTrack& track, const LastKnown& known, const LeaseRecord& record, const SeenWrite& now,
                   const LeasesSeen& seen);
    void remove(LeaseTrack& track, Instant time);

    const Timeline& m_timeline;
    Leadership& m_leadership;
    std::map<QString, LastKnown> m_lastKnown;
    std::map<QString, Watch> m_watches;
    /// One for each of the timeline's changes.
    std::vector<WrittenDurations> m_writtenDurations;
};

} // namespace leaseline::analysis
