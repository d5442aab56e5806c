#include "model/report/wording/findingtext.h"

#include "model/analysis/figures/failover.h"
#include "model/base/text.h"
#include "model/report/wording/wording.h"

#include <cmath>

namespace leaseline::report {

namespace {

// There is one `textFor` for each type in `Evidence`. Without it, `textWhenSeen` does not compile.

FindingText textFor(const evidence::ApiNotReady& seen)
{
    const auto checks = seen.failedChecks.join(", ");
    return {.title = "The API server" + (seen.replica.isEmpty() ? "" : " on " + seen.replica) + " is not ready",
            .message = checks.isEmpty() ? "/readyz answers " + seen.response + '.'
                                        : "/readyz fails these checks: " + checks + '.',
            .nextStep = seen.etcdCheckFails
                            ? "Check etcd's health and its disks."
                            : "See the API server's log. A check of a start-up hook passes by itself soon."};
}

FindingText textFor(const evidence::ApiThrottling& seen)
{
    QStringList rejected;
    for (const auto& target : seen.rejectedTargets)
        rejected << titleOf(target);
    QStringList sentences;
    if (!rejected.isEmpty())
        sentences << "The API server rejects our requests with 429: " + listSome(rejected, 5) + '.';
    if (seen.ownCount)
        sentences << "By its own count, it rejected " + counted(qint64(seen.ownCount->rejected), "request")
                         + " with 429 in " + formatDuration(seen.ownCount->within) + '.';
    return {.title = "The API server is throttling",
            .message = sentences.join(' '),
            .nextStep =
                "See whose requests they are in apiserver_flowcontrol_rejected_requests_total. Lower the load, or "
                "raise that priority level's share."};
}

FindingText textFor(const evidence::CacheDrift& seen)
{
    QStringList counts;
    if (seen.nodes)
        counts << "counts " + counted(qint64(seen.nodes->inCache), "node") + ", and the API server has "
                      + formatNumber(seen.nodes->inApiServer);
    if (seen.pods)
        counts << QString("has counted %1 for %2, while %3's count has moved")
                      .arg(counted(qint64(seen.pods->boundPods), "bound pod"), formatDuration(seen.pods->unchangedFor),
                           seen.pods->otherReplica);
    return {.title = seen.replica + "'s cache has drifted",
            .message = seen.replica + ' ' + counts.join("; it ") + ". Its informers don't feed its cache.",
            .nextStep = "See its log for failing watches, and restart it before it schedules from that cache."};
}

FindingText clockSkewText(const QString& host, const QString& message)
{
    return {.title = host + "'s clock is off",
            .message = message,
            .nextStep = "Check time synchronisation on " + host
                        + ", and on this workstation. Leaseline's durations are not affected."};
}

FindingText textFor(const evidence::ClockOffset& seen)
{
    return clockSkewText(seen.host, QString("%1 writes times in the %2 lease that are %3 %4 our clock.")
                                        .arg(seen.host, shortLeaseName(seen.lease),
                                             formatDuration(std::chrono::abs(seen.aheadOfUs)),
                                             seen.aheadOfUs > 0s ? "ahead of" : "behind"));
}

FindingText textFor(const evidence::TakeoverBeforeRenewal& seen)
{
    return clockSkewText(seen.suspectedHost,
                         QString("By their own clocks, %2 took the %3 lease before %1 last renewed it.")
                             .arg(seen.previousHolder, seen.newHolder, shortLeaseName(seen.lease)));
}

QString describeLostHistory(HistoryLost::Evidence sign)
{
    switch (sign) {
    case HistoryLost::Evidence::ObjectsReplaced:
        return "None of the Leases that we knew exists: another cluster answers at this address.";
    case HistoryLost::Evidence::TransitionsFell:
        return "A Lease counts fewer transitions than it did: etcd was restored from an older copy.";
    case HistoryLost::Evidence::VersionsFell: break;
    }
    return "Its resource versions went back: etcd was restored from an older copy, or another cluster answers at "
           "this address.";
}

FindingText textFor(const evidence::ClusterRestored& seen)
{
    return {.title = "The cluster was restored or replaced",
            .message = describeLostHistory(seen.sign),
            .nextStep = "Judge the time before and the time after apart, with --from and --to. After a restore, "
                        "restart the API servers, schedulers and controller-managers, whose caches are stale."};
}

FindingText textFor(const evidence::ColdStandby& seen)
{
    QString message = seen.replica + " is a standby with an empty cache, as delayCacheUntilActive makes it.";
    if (seen.ownBytes && seen.leaderBytes > seen.ownBytes)
        message += QString(" It uses %1, which is %2 less than the leader.")
                       .arg(formatBytes(*seen.ownBytes), formatBytes(*seen.leaderBytes - *seen.ownBytes));
    else if (seen.ownBytes && seen.leaderBytes)
        message += QString(" It uses %1, which is no less than the leader.").arg(formatBytes(*seen.ownBytes));
    return {.title = seen.replica + " is a cold standby",
            .message = message,
            .nextStep = "It must list every node and pod before its first bind. If that delay matters more "
                        "than the memory, turn delayCacheUntilActive off."};
}

FindingText textFor(const evidence::DualLeader& seen)
{
    return {.title = "Two schedulers claim to lead",
            .message = seen.deposedReplica + " says that it leads, while " + seen.leaseHolder
                       + " holds the Lease. Until it notices, both may bind pods.",
            .nextStep = "Find out why " + seen.deposedReplica
                        + " stood still or was cut off, and check that no node was overfilled."};
}

FindingText textFor(const evidence::EtcdNoLeader& seen)
{
    const QString fact = "etcd on " + seen.member + " had no leader for at least " + formatDuration(seen.length);
    if (seen.othersHaveOne)
        return {.title = "etcd on " + seen.member + " has no leader",
                .message = fact + ", while other members had one. Requests that reach it fail.",
                .nextStep = "Check the network between " + seen.member + " and its peers, and see its log."};
    return {.title = "etcd on " + seen.member + " has no leader",
            .message = fact + ", and no other member in sight had one. Without a leader, etcd takes no writes.",
            .nextStep = "Check that most of the members are running, and that they can reach each other."};
}

FindingText textFor(const evidence::EtcdQuota& seen)
{
    // A file that stays fuller than this would soon be near its quota again.
    constexpr double roomyShare = 0.8;
    FindingText text{
        .title = "etcd on " + seen.member + (seen.bytes < seen.quotaBytes ? " is nearly full" : " is full"),
        .message = QString("The database on %1 has %2, which is %3% of its quota of %4. At the quota, etcd "
                           "refuses writes.")
                       .arg(seen.member, formatBytes(seen.bytes),
                            formatNumber(std::floor(100 * seen.bytes / seen.quotaBytes)), formatBytes(seen.quotaBytes)),
        .nextStep = "Delete objects that are not needed, then compact and defragment. Or raise "
                    "--quota-backend-bytes."};
    if (seen.bytesInUse > 0) {
        const bool isEnough = *seen.bytesInUse <= roomyShare * seen.quotaBytes;
        text.message +=
            QString(" %1 is in use, so defragmenting %2.")
                .arg(formatBytes(*seen.bytesInUse), isEnough ? "would free enough" : "alone would not free enough");
        if (isEnough)
            text.nextStep = "Run etcdctl defrag on one member at a time, since each stands still meanwhile.";
    }
    text.nextStep += " If etcd has raised its NOSPACE alarm, disarm that afterwards.";
    return text;
}

FindingText textFor(const evidence::EtcdSlowDisk& seen)
{
    QStringList times;
    if (seen.fsyncP99)
        times << formatQuantile(*seen.fsyncP99) + " for a WAL fsync";
    if (seen.commitP99)
        times << formatQuantile(*seen.commitP99) + " for a backend commit";
    return {.title = "etcd's disk on " + seen.member + " is slow",
            .message = QString("For %1, the p99 on %2 was %3. etcd advises under %4 and %5.")
                           .arg(formatDuration(seen.length), seen.member, listSome(times),
                                formatSeconds(walFsync.advised), formatSeconds(backendCommit.advised)),
            .nextStep = "Check the latency and the IOPS limit of that disk, and what else writes to it."};
}

FindingText autoscalerText(const QStringList& autoscalers, const QString& cause, const QString& nextStep)
{
    return {.title = counted(autoscalers.size(), "autoscaler") + " can't get metrics",
            .message = listSome(autoscalers, 8) + " can't scale, because " + cause + '.',
            .nextStep = nextStep};
}

FindingText textFor(const evidence::HpaWithoutPodMetrics& seen)
{
    return autoscalerText(
        seen.autoscalers, "the metrics API returned nothing for the pods",
        "Check metrics-server, and that kubectl top pods lists them. New pods take a minute to show.");
}

FindingText textFor(const evidence::HpaWithoutRequests& seen)
{
    QStringList resources;
    for (const auto resource : seen.resources)
        resources << (resource == evidence::HpaWithoutRequests::Resource::Memory ? "memory" : "CPU");
    return autoscalerText(
        seen.autoscalers, "a pod has no " + resources.join(" or ") + " request",
        "Give every container of those pods a request, sidecars too. metrics-server is not at fault.");
}

FindingText textFor(const evidence::LeaseAtRisk& seen)
{
    const QString usual =
        seen.usualPause ? " It usually renews every " + formatDuration(*seen.usualPause) + '.' : QString();
    return {.title = "The " + shortLeaseName(seen.lease) + " lease was at risk",
            .message =
                QString("%1 went %2 without renewing a lease of %3.%4")
                    .arg(seen.holder, formatDuration(seen.withoutRenewal), formatDuration(seen.leaseDuration), usual),
            .nextStep = "Check the CPU of " + seen.holder + ", and the latency of the API server and etcd."};
}

FindingText textFor(const evidence::MetricNotRecorded& seen)
{
    QString message = seen.leader + " schedules pods, but its metrics have no " + seen.name + '.';
    if (seen.isKnownBug)
        message += " That is a known bug of early 1.16 and 1.17 releases, kubernetes/kubernetes#87690.";
    if (seen.podWatchStandsIn)
        message += " Its lane is drawn from the pod watch.";
    return {.title = "A scheduler metric is not recorded",
            .message = message,
            .nextStep = seen.isKnownBug
                            ? "Upgrade to a later patch release, such as 1.17.5."
                            : "Check the scheduler's --disabled-metrics, and any filter on the way to its metrics."};
}

/// A sentence that starts with a space, or nothing if the nodes share no trait.
QString describeTraits(const evidence::SharedNodeTraits& traits, qsizetype nodes)
{
    QStringList shared;
    if (!traits.os.isEmpty())
        shared << traits.os.left(1).toUpper() + traits.os.mid(1);
    if (!traits.kubeletVersion.isEmpty())
        shared << "kubelet " + traits.kubeletVersion;
    if (traits.controlPlane)
        shared << "the control-plane role";
    if (shared.isEmpty())
        return {};
    return (nodes == 1 ? " Unlike others, it has " : " What they share: ") + listSome(shared) + '.';
}

FindingText textFor(const evidence::NodeCpuZero& seen)
{
    return {.title = "Zero CPU on " + counted(seen.nodes.size(), "node"),
            .message = "metrics-server keeps reporting no CPU use, beside real memory use, for "
                       + listSome(seen.nodes, 8) + '.' + describeTraits(seen.traits, seen.nodes.size()),
            .nextStep =
                "Check the CPU counter in their kubelets' /metrics/resource. Autoscalers take the zero as true."};
}

FindingText textFor(const evidence::NodeUsageMissing& seen)
{
    return {
        .title = "No usage for " + counted(seen.nodes.size(), "Ready node"),
        .message = "metrics-server leaves out " + listSome(seen.nodes, 8) + '.'
                   + describeTraits(seen.traits, seen.nodes.size()),
        .nextStep =
            "See its log for failed kubelet scrapes. It also drops a node whose kubelet reports zero CPU or memory."};
}

FindingText textFor(const evidence::SchedulerRestarted& seen)
{
    const QString ending = seen.downtime ? ", after " + formatDuration(*seen.downtime) + " without an answer."
                                         : QString(", and took the Lease under a new identity.");
    return {.title = seen.host + " restarted",
            .message = seen.host + " came back as a new process" + ending,
            .nextStep = "See why in its pod's previous log."};
}

FindingText textFor(const evidence::SchedulingStalled& seen)
{
    return {.title = "Scheduling has stalled",
            .message =
                QString("%1 leads, with %2 waiting, and bound none for %3.")
                    .arg(seen.leader, counted(qint64(seen.waitingPods), "pod"), formatDuration(seen.withoutBinds)),
            .nextStep = "See its log, and the pods' events: look for failing binds, admission webhooks and extenders."};
}

FindingText textFor(const evidence::SeveralProcesses& seen)
{
    return {.title = "Several schedulers answer at one address",
            .message = "Two or more processes answer in turn as " + seen.route
                       + ", as they do behind a load balancer. Their counts are kept apart, but "
                         "the queues and the leader's gaps are those of whichever answered.",
            .nextStep = seen.routeKind == RouteKind::Url ? "Give each replica its own --scheduler-url HOST=URL."
                                                         : "Let the store scrape each replica, and not their Service."};
}

/// How long the replica took to bind its first pod, if it took the scheduler's Lease during that span.
std::optional<Duration> firstBindAfterTakeover(const Timeline& timeline, const QString& replica, Span span)
{
    for (size_t index = 0; index < timeline.leadership.changes.size(); ++index) {
        const auto& change = timeline.leadership.changes[index];
        if (!isSchedulerLease(change.lease) || !span.contains(change.at) || timeline.routeNameOf(change.to) != replica)
            continue;
        if (const auto delay = analysis::failoverOf(timeline, index).firstBind)
            return delay;
    }
    return std::nullopt;
}

} // namespace

FindingText textWhenSeen(const Finding& finding)
{
    return std::visit([](const auto& seen) { return textFor(seen); }, finding.evidence);
}

FindingText textOf(const Finding& finding, const Timeline& timeline)
{
    auto text = textWhenSeen(finding);
    if (const auto* standby = std::get_if<evidence::ColdStandby>(&finding.evidence)) {
        if (const auto delay = firstBindAfterTakeover(timeline, standby->replica, finding.span))
            text.message += " When it took over, its first bind came after " + formatSeconds(toSeconds(*delay)) + '.';
    }
    return text;
}

} // namespace leaseline::report
