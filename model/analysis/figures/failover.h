#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// How one failover of the scheduler went. A figure that is unknown, or whose event has not happened yet, is empty.
struct Failover {
    enum class Phase { Leaderless, Draining, Over };

    Phase phase = Phase::Over;
    /// Its number among the changes of all Leases, from 1. The flags on the timeline show the same number.
    size_t number = 0;
    /// While nobody leads, `to` is empty and `at` is the timeline's end.
    LeadershipChange change;
    std::optional<Instant> lastRenewal;

    /// These two are measured from the takeover.
    std::optional<Duration> firstBind;
    std::optional<Duration> drain;
    /// From the old leader's last bind to the new one's first.
    std::optional<Duration> bindStall;
    std::optional<int> backlogPeak;
    std::optional<Duration> longestWait;
    /// The proof of `backlogPeak` and `longestWait`, which are only lower bounds until the backlog has drained.
    Proof recoveryProof;
    /// Why the figures from `firstBind` on are empty, if they are and will stay so.
    std::optional<Why> whyNoRecovery;

    std::optional<bool> standbyWasCold;
    std::optional<double> standbyMemory;

    /// The Lease is another scheduler's, and the figures above rest on that one's own pods and replicas.
    bool isOfOtherScheduler = false;

    bool hasAnatomy() const { return isOfOtherScheduler || isSchedulerLease(change.lease); }
    Proof leaderlessProof() const { return change.releasedUnseen ? Proof::atLeast(Why::ReleaseUnseen) : Proof(); }
};

/// For a change of any Lease but the scheduler's, the recovery figures stay empty.
Failover failoverOf(const Timeline& timeline, size_t changeIndex);

/// The failover that is under way and has no new leader yet, if there is one.
std::optional<Failover> openFailover(const Timeline& timeline);

} // namespace leaseline::analysis
