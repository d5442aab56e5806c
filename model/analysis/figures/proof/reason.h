#pragma once

#include "model/observation/target.h"

namespace leaseline::analysis {

/// Why a figure is not exact. model/report/wording/reasontext.cpp has the words for each.
enum class Why {
    NotMeasured,
    /// These three are about `target`, and the second has a `length`.
    NeverInSight,
    OutOfSight,
    PartlySeen,
    /// Our way to the replica `target` was broken for `length`.
    OutOfReach,
    StartsInGap,
    AboveTopBucket,

    // Elections.
    LeasesNeverSeen,
    LeasesUnseenAtEnd,
    NoElection,
    ElectionUnseen,
    SchedulerLeaseGone,
    NoSuchLease,
    /// For these two, the name of `target` is the Lease's.
    HandoverUnseen,
    EndsWithoutLeader,
    ReleaseUnseen,
    OutageGoesOn,
    ChangeMayMatch,

    // The recovery from a failover.
    ChangeUnobserved,
    RecoveryUnseen,
    PodWatchOff,
    NoPodWaited,
    DrainUnseen,

    // Pods.
    /// These two have a `count`.
    StillWaiting,
    UntimedWaits,
    PodsNotWatched,
    BindsMissed,
    PodWatchUntimed,
    PodsMayBeHeld,
    NoWholeStep,

    // Start-ups.
    StartupOff,
    NotInRecording,
    NotInImport,
    NoPodStarted,
    /// These three have a `count`.
    NotStarted,
    UntimedStarts,
    Abandoned,
    PodEventsLost,
    PodWatchLagged,
    NearLimit,

    // The leader's metrics.
    AttemptsMissed,
    /// For `length`.
    LeaderMissed,
    LeaderUntimed,
    OnlyLeadersPods,
    ScrapesTooRare,

    // The API servers' metrics.
    /// For `count` of them.
    ApiServersUnseen,
    ApiServersUncounted,
    CallsMissed,
    RangeBetweenScrapes,
    NoSuchCalls,
    LimitInBucket,
    MayBeOwnCalls,
    MayBeCollections,
    SlowCallsAtEdge,
    /// For `length`. The first is our link's fault, and the second may be.
    LinkWasDown,
    OutageUnexplained,

    // etcd.
    EtcdSyncsMissed,
    EtcdElectionsMissed,
    EtcdElectionUntimed,
    EtcdEndsWithoutLeader,
    EtcdLeaderUnnamed,
    EtcdQuotaOff,

    // Other schedulers.
    PeakBetweenSamples,
    NoSuchScheduler,
    SchedulersMayBeUnknown,

    // Each process.
    /// Of the replica `target`.
    UnseenAtEnd,
    RestartsMissed,

    // Functions of lists in a requirement.
    ItemNotMeasured,
    EmptyList,
    VerdictUnknown,
    NoSuchPhase,
    NoSuchItem,
    CauseUnknown,
};

struct Reason {
    Why why = Why::NotMeasured;
    Target target;
    Duration length = 0s;
    qint64 count = 0;
};

} // namespace leaseline::analysis
