#pragma once

#include "model/analysis/timeline.h"

namespace leaseline::analysis {

/// Turns Lease records into terms, leaderless stretches and changes of leader.
class LeaseAnalysis {
public:
    explicit LeaseAnalysis(Timeline& timeline)
        : m_timeline(timeline)
    {
    }

    void add(const LeasesSeen& seen, Instant time);

    /// A Lease expires only when its watch proves to be alive after the deadline. A silent watch and a dead
    /// leader look the same until then.
    void judgeExpiry(const QString& watch, Instant time);

private:
    /// One write to a Lease, on the writer's clock and on ours.
    struct Sighting {
        std::optional<WallTime> written;
        Instant seen;
        /// We saw it as it happened. Otherwise `seen` is only the latest that it can have been.
        bool live = false;
    };

    struct Memory {
        LeaseRecord record;
        Sighting renewal;
        std::optional<Sighting> release;
        bool missedRenewals = false;
    };

    void update(const LeaseRecord& record, const LeasesSeen& seen, Instant time);
    /// Returns whether the pause between two writes was too long.
    static bool notePause(LeaseTrack& track, const Sighting& last, const Sighting& now);
    void addChange(LeaseTrack& track, const Memory& memory, const LeaseRecord& record, const Sighting& now,
                   const LeasesSeen& seen);
    void remove(LeaseTrack& track, Instant time);

    Timeline& m_timeline;
    std::map<QString, Memory> m_memories;
};

} // namespace leaseline::analysis
