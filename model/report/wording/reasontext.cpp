#include "model/report/wording/reasontext.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

namespace {

/// With its verb. A target without a name stands for its whole source.
QString subjectOf(const Target& target)
{
    if (target == Target::apiMetrics())
        return "the API server's metrics were";
    if (const auto* component = target.scrapedComponent();
        component != nullptr && !target.name.isEmpty() && target.source != Source::Scheduler)
        return target.name == component->wholeName ? nameOf(target.source) + " was"
                                                   : QString("the %1 on %2 was").arg(component->noun, target.name);
    switch (target.source) {
    case Source::ControllerManager: return "the leading controller-manager was";
    case Source::Scheduler: return "the leading scheduler was";
    case Source::ApiServer: return "the API server was";
    case Source::Leases: return target.name.isEmpty() ? "the Leases were" : "the Leases of " + target.name + " were";
    case Source::Pods:
    case Source::Nodes:
    case Source::Autoscalers: return "the " + nameOf(target.source) + " were";
    default: return nameOf(target.source) + " was";
    }
}

QString partlySeen(Source source)
{
    return source == Source::Pods        ? "the pod watch did not see the whole range"
           : source == Source::Scheduler ? "the leader was not seen throughout"
                                         : subjectOf({source}) + " not seen throughout";
}

} // namespace

QString textOf(const analysis::Reason& reason)
{
    using analysis::Why;
    const auto length = formatDuration(reason.length);
    switch (reason.why) {
    case Why::NeverInSight: return subjectOf(reason.target) + " never in sight";
    case Why::OutOfSight: return subjectOf(reason.target) + " out of sight for " + length;
    case Why::PartlySeen: return partlySeen(reason.target.source);
    case Why::OutOfReach: return reason.target.name + " was out of reach for " + length;
    case Why::StartsInGap: return "the range starts in a gap";
    case Why::AboveTopBucket: return "it lies above the top bucket";
    case Why::LeasesNeverSeen: return "the Leases were not in sight";
    case Why::LeasesUnseenAtEnd: return subjectOf(reason.target) + " out of sight at the end";
    case Why::NoElection: return "the scheduler runs without an election";
    case Why::ElectionUnseen: return "the scheduler's election was not seen";
    case Why::SchedulerLeaseGone: return "the scheduler's Lease is gone";
    case Why::NoSuchLease: return "no Lease has that NAMESPACE/NAME";
    case Why::HandoverUnseen:
        return "the " + shortLeaseName(reason.target.name) + " Lease may have changed hands while it was out of sight";
    case Why::EndsWithoutLeader: return "the range ends with no " + shortLeaseName(reason.target.name) + " leading";
    case Why::ReleaseUnseen: return "the Lease was released while it was out of sight";
    case Why::OutageGoesOn: return "it has not ended";
    case Why::ChangeMayMatch: return "a change was not observed, and may be of that kind";
    case Why::ChangeUnobserved: return "the change was not observed";
    case Why::RecoveryUnseen: return "the pod watch did not see it all";
    case Why::PodWatchOff: return "the pod watch is off";
    case Why::NoPodWaited: return "no schedulable pod was waiting";
    case Why::DrainUnseen: return "the backlog was not seen to drain";
    case Why::StillWaiting: return counted(reason.count, "pod") + " still waited at the end";
    case Why::UntimedWaits: return counted(reason.count, "wait") + " could not be timed";
    case Why::PodsNotWatched: return "the pods were not watched";
    case Why::BindsMissed: return "some binds may have been missed";
    case Why::PodWatchUntimed: return "the pod watch did not time the whole range";
    case Why::PodsMayBeHeld: return "a plugin may have held the pods that waited";
    case Why::NoWholeStep: return "no whole 5 s step with work was seen";
    case Why::StartupOff: return "--no-pod-startup was given";
    case Why::NotInRecording: return "this recording is from a release that did not measure it";
    case Why::NotInImport: return "an import has no pod watch";
    case Why::NoPodStarted: return "no pod started";
    case Why::NotStarted: return counted(reason.count, "pod") + " had not started at the end";
    case Why::UntimedStarts: return counted(reason.count, "start-up") + " could not be timed";
    case Why::Abandoned: return counted(reason.count, "pod") + " waited long and then ended without having run";
    case Why::PodEventsLost: return "the pod watch had to list again, and may have missed pods";
    case Why::PodWatchLagged: return "the pod watch was behind the cluster";
    case Why::NearLimit: return "it lies within 1% of the limit, which is as exact as it is measured";
    case Why::RangeBetweenScrapes: return "the range does not hold two scrapes of an API server";
    case Why::NoSuchCalls: return "nobody but Leaseline made such a call";
    case Why::LimitInBucket: return "the limit lies inside one bucket of the API server's histogram";
    case Why::MayBeOwnCalls: return "the slow calls may be Leaseline's own";
    case Why::MayBeCollections: return "this release counts the deletion of a collection among those of one object";
    case Why::SlowCallsAtEdge:
        return "slow calls ended between two scrapes around the range's edge, and may lie on either side of it";
    case Why::LinkWasDown: return "our own link to the cluster was down for " + length;
    case Why::OutageUnexplained:
        return "the API was out of reach for " + length + ", and that may have been our own link";
    case Why::CauseUnknown: return "the cause of an incident is unknown";
    case Why::NoSuchPhase: return "the range has no such phase";
    case Why::NoSuchItem: return "nothing in the list matches that filter";
    case Why::VerdictUnknown: return "a verdict is unknown";
    case Why::AttemptsMissed: return "some attempts may have been missed";
    case Why::LeaderMissed: return "the leader was out of sight for " + length;
    case Why::LeaderUntimed: return "the leader was not timed throughout";
    case Why::OnlyLeadersPods: return "only the leader's own pods were seen";
    case Why::ScrapesTooRare: return "a backlog may have come and gone between two scrapes";
    case Why::ApiServersUnseen: return "the calls to " + counted(reason.count, "API server") + " were not seen";
    case Why::ApiServersUncounted: return "there may be more API servers than have answered";
    case Why::CallsMissed: return "an API server's last calls before it went away were not counted";
    case Why::EtcdSyncsMissed: return "an etcd member's last syncs before it went away were not counted";
    case Why::EtcdElectionsMissed: return "etcd may have had more elections than its scrapes show";
    case Why::EtcdElectionUntimed: return "scrapes show only a part of an election";
    case Why::EtcdEndsWithoutLeader: return "the range ends with no etcd member leading";
    case Why::EtcdLeaderUnnamed: return "one of etcd's leaders was not seen to lead";
    case Why::EtcdQuotaOff: return "etcd's quota is switched off";
    case Why::UnseenAtEnd: return subjectOf(reason.target) + " out of sight at the end";
    case Why::PeakBetweenSamples: return "its peak between two samples was not recorded";
    case Why::NoSuchScheduler: return "no such scheduler was seen";
    case Why::SchedulersMayBeUnknown: return "not every pod's schedulerName was seen, so there may be more schedulers";
    case Why::RestartsMissed: return "a process was out of sight, and may have restarted";
    case Why::ItemNotMeasured: return "one of its items was not measured";
    case Why::EmptyList: return "the list is empty";
    case Why::NotMeasured: break;
    }
    return "it was not measured";
}

} // namespace leaseline::report
