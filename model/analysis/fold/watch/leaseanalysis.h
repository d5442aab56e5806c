#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// What the writes to Leases say of the watch that they came on.
struct LeaseDelay {
    /// If the watch has been found further behind than is allowed, since when.
    std::optional<Instant> laggedSince;
    /// How late the last write came, if it was a live one.
    std::optional<Duration> latest;
};

/// Turns Lease records into terms, leaderless stretches and changes of leader.
class LeaseAnalysis {
public:
    LeaseAnalysis(const Timeline& timeline, Leadership& leadership)
        : m_timeline(timeline)
        , m_leadership(leadership)
    {
    }

    LeaseDelay add(const LeasesSeen& seen, Instant time);

    /// A Lease expires only when its watch proves to have been current after the deadline. A silent watch and a dead
    /// leader look the same until then.
    void judgeExpiry(const QString& watch, Instant currentAt);
    /// The watch's heartbeat ended on time, so no later write can have been held up from before it.
    void noteCurrent(const QString& watch, Instant time) { m_watches[watch].currentAt = time; }
    /// The changes that the watch showed since then came late, so only the Leases' own times count for them.
    void distrust(const QString& watch, Instant since);
    /// The next records continue none of those that we know.
    void forgetHistory(Span lost);
    /// The scheduler has been at work without its Lease since then.
    void abandonSchedulerLease(Instant since);

private:
    /// One write to a Lease, on the writer's clock and on ours.
    struct Sighting {
        std::optional<WallTime> written;
        Instant seen;
        /// We saw it as it happened. Otherwise `seen` is only the latest that it can have been.
        bool live = false;
        /// How much longer it took to reach us than the same writer's promptest write.
        Duration delay = 0s;
        /// Of writes that came in a bunch: by how much the first was late, beyond its `delay`.
        Duration bunching = 0s;
        /// Like `delay`, but also what a slow API server took before the write was made.
        Duration age = 0s;

        Instant made() const { return seen - delay; }
    };

    struct Memory {
        LeaseRecord record;
        Sighting renewal;
        std::optional<Sighting> release;
        bool missedRenewals = false;
        bool releasedUnseen = false;
        /// The record is from a restored copy, so its times may be any age.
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
    /// Fills in `now`'s delay. Gives how far the watch was behind at `last`, at the least.
    Duration followDelay(const LeaseTrack& track, const Sighting& last, Sighting& now);
    static void release(LeaseTrack& track, Memory& memory, const Sighting& now, bool isListed);
    void renew(LeaseTrack& track, Memory& memory, const LeaseRecord& record, const Sighting& now,
               const LeasesSeen& seen);
    /// Notes a pause between two writes of one holder that was longer than `normal`, and returns whether it was.
    static bool notePause(LeaseTrack& track, const Sighting& last, const Sighting& now, Duration normal);
    void addChange(LeaseTrack& track, const Memory& memory, const LeaseRecord& record, const Sighting& now,
                   const LeasesSeen& seen);
    void remove(LeaseTrack& track, Instant time);

    const Timeline& m_timeline;
    Leadership& m_leadership;
    std::map<QString, Memory> m_memories;
    std::map<QString, Watch> m_watches;
    /// One for each of the timeline's changes.
    std::vector<WrittenDurations> m_writtenDurations;
};

} // namespace leaseline::analysis
