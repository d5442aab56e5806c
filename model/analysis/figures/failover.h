#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// The anatomy of one failover of the scheduler. What is unknown, or has not happened yet, is empty.
struct Failover {
    enum class Phase { Leaderless, Draining, Over };

    Phase phase = Phase::Over;
    /// Counts all Leases' changes from 1, as the flags do.
    size_t number = 0;
    /// While nobody leads, `to` is empty and `at` is the timeline's end.
    LeadershipChange change;
    std::optional<Instant> lastRenewal;

    /// From the takeover.
    std::optional<Duration> firstBind;
    std::optional<Duration> drain;
    /// From the old leader's last bind to the new one's first.
    std::optional<Duration> bindStall;
    std::optional<int> backlogPeak;
    std::optional<Duration> longestWait;
    /// For those last two, which are only bounds until the backlog has drained.
    Proof recoveryProof;
    /// Why the figures from `firstBind` on are empty, if they are and will stay so.
    std::optional<Why> whyNoRecovery;

    std::optional<bool> standbyWasCold;
    std::optional<double> standbyMemory;

    Proof leaderlessProof() const { return change.releasedUnseen ? Proof::atLeast(Why::ReleaseUnseen) : Proof(); }
};

/// For any other Lease's change, only the change itself is filled in.
Failover failoverOf(const Timeline& timeline, size_t changeIndex);

/// The one that is under way with no new leader yet, if there is one.
std::optional<Failover> openFailover(const Timeline& timeline);

} // namespace leaseline::analysis
