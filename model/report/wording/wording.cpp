#include "model/report/wording/wording.h"

#include "model/base/text.h"

#include <QLocale>

namespace leaseline::report {

namespace {

/// Whether the gap's replica held the Lease and renewed it well into the gap.
bool leaderWasAlive(const Gap& gap, const Timeline& timeline)
{
    const auto* component = gap.target.scrapedComponent();
    const auto* lease = component != nullptr ? timeline.leadership.leaseOf(*component) : nullptr;
    if (lease == nullptr || gap.upstream)
        return false;
    const Instant proof = gap.span.from + 1s;
    const auto* term = lease->termAt(proof);
    if (term == nullptr || term->span.to < std::min(gap.span.to, timeline.end))
        return false;
    const auto* route = routeToHost(timeline.component(gap.target.source).routes, term->host);
    return route != nullptr && route->name == gap.target.name && lease->lastRenewal() > proof
           && timeline.healthOf(Source::Leases).wasGoodAt(proof);
}

} // namespace

QString capitalised(QString text)
{
    return text.isEmpty() ? text : text.replace(0, 1, text.at(0).toUpper());
}

QString shortLeaseName(const QString& lease)
{
    if (isSchedulerLease(lease))
        return "scheduler";
    if (lease == QLatin1StringView(controllerManagerLease))
        return "controller-manager";
    return lease.startsWith(u"kube-system/") ? lease.section('/', 1) : lease;
}

QString titleOf(const Target& target)
{
    if (const auto* component = target.scrapedComponent())
        return target == Target::whole(target.source) ? component->wholeTitle : component->replicaPrefix + target.name;
    if (target.source == Source::Leases && target.name != u"kube-system")
        return "Lease " + target.name;
    return catalog::infoOf(target.source)->title;
}

QString detailOf(const Gap& gap)
{
    const QString behind = "the watch is behind the cluster: ";
    switch (gap.inference) {
    case Inference::SlowFirstList: return "its first list was slow to come";
    case Inference::Asleep: return meaningOf(GapCause::NotRecording);
    case Inference::PodReplaced: return "its pod is being replaced";
    case Inference::OnlyStandbys:
        return QString("every %1 that answers is a standby").arg(catalog::component(gap.target.source).noun);
    case Inference::LateHeartbeat: return behind + "its heartbeat came late";
    case Inference::LateRenewals: return behind + "renewals that were written on time came late";
    case Inference::LatePodCreations: return behind + "news of pods came late";
    case Inference::UnshownBinds: return behind + "the leader has counted binds that it has not shown";
    case Inference::LeasesBehind: return behind + "the Lease watch is behind, and this one comes the same way";
    case Inference::None: break;
    }
    return gap.detail;
}

QString nextStepOf(const Gap& gap)
{
    switch (gap.inference) {
    case Inference::SlowFirstList:
        return "Start the load test once Leaseline says that it is recording, and judge the run from there.";
    case Inference::Asleep: return "Keep the workstation awake during a test.";
    case Inference::PodReplaced:
        return "That is normal after a change to its manifest. If it lasts, see the kubelet's log.";
    case Inference::OnlyStandbys: return catalog::component(gap.target.source).advice.withoutLeader;
    case Inference::LateHeartbeat:
    case Inference::LateRenewals:
    case Inference::LatePodCreations:
    case Inference::UnshownBinds:
    case Inference::LeasesBehind:
        return "Unless the API server itself stood still, run Leaseline nearer to the cluster. On a narrow link, "
               "--pod-selector or --no-pod-watch asks for less.";
    case Inference::None: break;
    }
    return gap.nextStep;
}

QString labelOf(const Lull& lull, MetricId id)
{
    const auto& row = catalog::metricOf(id);
    switch (lull.reason) {
    case Lull::Reason::NotReported: return row.whenAbsent;
    case Lull::Reason::SharedProcess:
        return QString("the %1 shares its process with other components").arg(catalog::component(*row.source).noun);
    case Lull::Reason::NoBinds: return "no binds";
    case Lull::Reason::WaitBeganUnseen: return "wait began unseen";
    case Lull::Reason::CatchingUp: return "catching up";
    case Lull::Reason::NoControlPlaneNode: return "no control-plane node is visible";
    case Lull::Reason::NodesWithoutData: return "no data for " + listSome(lull.nodes);
    case Lull::Reason::Idle: break;
    }
    return "idle";
}

QString labelOf(const Gap& gap)
{
    switch (gap.cause) {
    case GapCause::HttpError: return gap.status > 0 ? QString("HTTP %1").arg(gap.status) : "HTTP error";
    case GapCause::Empty: return "empty scrape";
    case GapCause::Standby: return "only standbys";
    case GapCause::NotExposed: return "not exposed";
    case GapCause::NotRecording: return "not recording";
    default: return nameOf(gap.cause);
    }
}

QString headlineOf(const Gap& gap, const Timeline& timeline)
{
    const auto who = titleOf(gap.target);
    const auto length = " for " + formatDuration(std::min(gap.span.to, timeline.end) - gap.span.from)
                        + (gap.span.isOpen() && !timeline.ended ? " so far" : "");
    const auto* component = gap.target.scrapedComponent();
    const bool isWhole = component != nullptr && gap.target.name == component->wholeName;
    if (gap.upstream && gap.target != Target::only(Source::ApiServer) && gap.target != Target::apiMetrics()
        && gap.cause != GapCause::Denied)
        return "No way to " + (isWhole ? "the " + QString(component->noun) + 's' : who) + length;
    switch (gap.cause) {
    case GapCause::Unreachable: return who + " unreachable" + length;
    case GapCause::Timeout: return who + " timed out" + length;
    case GapCause::Denied: return who + " denied" + length;
    case GapCause::HttpError: return who + " unavailable" + length;
    case GapCause::Empty: return "Empty scrape from " + who + length;
    case GapCause::Malformed: return "Bad answer from " + who + length;
    case GapCause::Standby:
        return (gap.target.source == Source::Scheduler ? "Only standbys"
                                                       : "Only standby " + nameOf(gap.target.source) + 's')
               + " answered" + length;
    case GapCause::NotExposed: return who + " not exposed";
    case GapCause::Lagging: return who + " lagging" + length;
    case GapCause::NotRecording: break;
    }
    return "Not recording" + length;
}

QString explanationOf(const Gap& gap, const Timeline& timeline)
{
    const bool outOfReach = gap.cause == GapCause::Unreachable || gap.cause == GapCause::Timeout;
    return outOfReach && leaderWasAlive(gap, timeline) ? "Leader alive, metrics unreachable: " + detailOf(gap)
                                                       : detailOf(gap);
}

QString headlineOf(const LeadershipChange& change)
{
    const auto name = shortLeaseName(change.lease);
    return (name.contains('/') ? name : capitalised(name)) + ": " + describeHandover(change, change.from, change.to);
}

QString describeHandover(const LeadershipChange& change, const QString& from, const QString& to)
{
    if (change.from == change.to)
        return (change.newProcessOnSameHost ? "restarted on " : "regained by ") + to;
    return (from.isEmpty() ? QString() : from + ' ') + "→ " + to;
}

QString explanationOf(const LeadershipChange& change)
{
    using Kind = LeadershipChange::Kind;
    if (change.uncertainty)
        return "unobserved · within the " + formatDuration(*change.uncertainty) + " before, by Prometheus's samples";
    QStringList parts{change.kind == Kind::Unobserved ? "while our watch was down or behind"
                      : change.missedRenewals         ? "lease released after missed renewals"
                                                      : "lease " + nameOf(change.kind)};
    if (change.leaderless)
        parts << (change.releasedUnseen ? "at least " : "") + formatDuration(*change.leaderless) + " without a leader";
    if (change.byOurClock)
        parts << "by our clock, as the Lease's times disagree";
    return parts.join(" · ");
}

QString formatQuantile(const metrics::Quantile& quantile)
{
    return (quantile.aboveTopBucket ? "more than " : "") + formatSeconds(quantile.value);
}

QString formatMoment(const Timeline& timeline, Instant time)
{
    return formatFineMoment(timeline, time).chopped(2);
}

QString formatFineMoment(const Timeline& timeline, Instant time)
{
    const auto text = formatRfc3339(timeline.clock.shownAt(time));
    if (timeline.whole().length() < 24h)
        return text.mid(11, 10);
    return QLocale::c().toString(QDate::fromString(text.left(10), Qt::ISODate), u"dd MMM ") + text.mid(11, 10);
}

QString describeRange(const Timeline& timeline, Span range)
{
    const auto dayOf = [&](Instant time) { return formatRfc3339(timeline.clock.shownAt(time)).left(10) + ' '; };
    const auto timeOf = [&](Instant time) { return formatRfc3339(timeline.clock.shownAt(time)).mid(11, 8); };
    const auto zone = timeline.clock.zoneAt(range.to);
    const auto firstZone = timeline.clock.zoneAt(range.from);
    return dayOf(range.from) + timeOf(range.from) + (firstZone == zone ? QString() : ' ' + firstZone) + " to "
           + (dayOf(range.to) == dayOf(range.from) ? QString() : dayOf(range.to)) + timeOf(range.to) + ' ' + zone + " ("
           + formatDuration(range.length()) + ')';
}

QString titleOf(const Timeline& timeline)
{
    return "Control plane of " + timeline.run.context;
}

QString describeRun(const Timeline& timeline, Span range)
{
    return (timeline.version.isEmpty() ? QString() : "Kubernetes " + timeline.version + " · ")
           + describeRange(timeline, {std::max(range.from, Instant()), std::min(range.to, timeline.end)})
           + (timeline.run.podSelector.isEmpty() ? QString() : " · only pods with " + timeline.run.podSelector);
}

QString whatIsShed()
{
    return "whole pods came too slowly, so only their names, states and nodes were asked for. Binds and start-ups are "
           "still counted. Reasons, claims and namespaces are not seen, and a pod that changes while it has no node "
           "counts as unschedulable";
}

QString describeShed(const std::vector<Span>& shed, Span range)
{
    Duration all = 0s;
    for (const Span each : shed)
        all += each.overlap(range);
    return shed.empty() ? QString() : "For " + formatDuration(all) + ", " + whatIsShed() + '.';
}

QString meaningOf(GapCause cause)
{
    switch (cause) {
    case GapCause::Unreachable: return "no connection";
    case GapCause::Timeout: return "no answer in time";
    case GapCause::Denied: return "access was refused";
    case GapCause::HttpError: return "it answered with an error";
    case GapCause::Empty: return "it answered without metrics";
    case GapCause::Malformed: return "its answer could not be read";
    case GapCause::Standby: return "the leader was not among those that answered";
    case GapCause::NotExposed: return "the cluster does not offer it";
    case GapCause::Lagging: return "our watch was behind the cluster";
    case GapCause::NotRecording: break;
    }
    return "Leaseline was suspended or stopped";
}

QString leasePrefixOf(const LeadershipChange& change)
{
    return isSchedulerLease(change.lease) ? QString() : shortLeaseName(change.lease) + ": ";
}

} // namespace leaseline::report
