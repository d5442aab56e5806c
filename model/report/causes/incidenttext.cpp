#include "model/report/causes/incidenttext.h"

#include "model/base/overloaded.h"
#include "model/base/text.h"
#include "model/report/wording/etcdtext.h"
#include "model/report/wording/wording.h"
#include <set>

namespace leaseline::report {

using namespace analysis;

namespace {

QString pluralOf(Source source)
{
    return catalog::component(source).noun + QString("s");
}

/// `the scheduler on cp-1 hung`.
QString summaryOf(const ProcessFault& fault)
{
    const QString who = fault.host.isEmpty() && fault.source == Source::ApiServer
                            ? "an API server"
                            : "the " + titleOfReplica(fault.source, fault.replica);
    switch (fault.manner) {
    case ProcessFault::Manner::Crashed: return who + " exited";
    case ProcessFault::Manner::Stopped: return who + " was stopped";
    case ProcessFault::Manner::Hung: return who + " hung";
    case ProcessFault::Manner::LostLease: return who + " lost its Lease";
    case ProcessFault::Manner::Unseen: return who + " stopped renewing its Lease";
    case ProcessFault::Manner::CutOff: return who + " lost touch with the other members";
    case ProcessFault::Manner::Ended: break;
    }
    return who + (fault.exit ? " ended" : " stopped answering");
}

QString describe(const ProcessFault& fault, const Timeline& timeline)
{
    auto text = summaryOf(fault);
    const auto& exit = fault.exit;
    if (fault.lingers())
        return text + (fault.manner == ProcessFault::Manner::Hung ? ": its port was open, and gave no answer" : "")
               + (exit ? "; later it exited (" + describeExit(exit) + ')' : QString());
    if (fault.manner == ProcessFault::Manner::Stopped)
        text += " in good order";
    if (exit && fault.manner == ProcessFault::Manner::Stopped && exit->code == 2)
        text += " (exit code 2, as on SIGTERM; a panic gives 2 too)";
    else if (exit && fault.manner == ProcessFault::Manner::Stopped && exit->code == 137)
        text += ", and was killed before it had finished";
    else if (exit)
        text += " (" + describeExit(exit) + ')';
    return fault.span.isOpen() && timeline.hasSeen(fault.source) && fault.manner != ProcessFault::Manner::Unseen
               ? text + ", and is not back"
               : text;
}

QString subjectOf(Sighting::Kind kind)
{
    return kind == Sighting::Kind::Asleep
               ? "leaseline"
               : nameOf(kind == Sighting::Kind::ApiOutOfReach ? Source::ApiServer : Source::Etcd);
}

QString describe(const Sighting& seen, const Timeline& timeline)
{
    const auto length = formatDuration(std::min(seen.span.to, timeline.end) - seen.span.from);
    switch (seen.kind) {
    case Sighting::Kind::ApiOutOfReach: return "the kubeconfig's address did not say ready for " + length;
    case Sighting::Kind::EtcdCheckFailed:
        return (seen.hosts.size() > 1 ? "every API server" : "the API server")
               + QString(" failed its check of etcd for ") + length;
    case Sighting::Kind::EtcdLeaderless: return "etcd had no leader for " + length;
    case Sighting::Kind::SlowSyncs:
        return seen.value > 0 ? QString("etcd on %1 took %2 for each WAL fsync")
                                    .arg(listSome(seen.hosts), formatSeconds(seen.value))
                              : "etcd on " + listSome(seen.hosts) + " took long to commit";
    case Sighting::Kind::SlowEtcdRequests:
        return "half of an API server's requests to etcd took over " + formatSeconds(seen.value);
    case Sighting::Kind::QuotaReached: return "etcd's database reached its quota of " + formatBytes(seen.value);
    case Sighting::Kind::NoWayToHost: return "no port-forward reached " + listSome(seen.hosts) + " for " + length;
    case Sighting::Kind::Asleep: break;
    }
    return "Leaseline was not running for " + length;
}

/// The origins, in one sentence. Replicas of one component that failed in the same way are told together.
QString sentenceOf(const Incident& incident, const Timeline& timeline)
{
    const auto faults = incident.faults();
    const bool areAlike = faults.size() > 1 && std::ranges::all_of(faults, [&](const ProcessFault& each) {
                              return each.source == faults.front().source && each.manner == faults.front().manner;
                          });
    if (incident.cause == Cause::Unknown && faults.size() > 1 && faults.front().lingers())
        return counted(std::ssize(faults), "standby") + " on " + incident.target
               + " gave no answer at once, which may be the fault of our way to them.";
    if (areAlike)
        return counted(std::ssize(faults), catalog::component(faults.front().source).noun)
               + (faults.front().manner == ProcessFault::Manner::Hung ? " gave no answer." : " went down.");
    QStringList parts;
    for (const auto& origin : incident.origins)
        parts << textOf(origin, timeline).message;
    return parts.mid(0, 3).join("; ") + '.';
}

QString nextStepFor(const std::vector<ProcessFault>& faults, const QString& otherwise)
{
    if (faults.size() != 1 || faults.front().host.isEmpty())
        return otherwise;
    const auto& fault = faults.front();
    const QString program = catalog::component(fault.source).program;
    if (fault.exit && fault.exit->reason == u"OOMKilled")
        return QString("Give %1 on %2 more memory.").arg(program, fault.host);
    if (fault.manner == ProcessFault::Manner::Hung)
        return QString("Check %1 for a lack of CPU or memory, and whether %2 was paused.").arg(fault.host, program);
    if (fault.manner == ProcessFault::Manner::LostLease)
        return QString("Check the CPU of %1, and its way to the API server.").arg(fault.host);
    return QString("Read the last log of %1 on %2, as with kubectl logs --previous.").arg(program, fault.host);
}

View viewOfStep(const IncidentStep& step)
{
    using enum Sighting::Kind;
    return std::visit(Overloaded{
                          [](const Sighting& seen) {
                              return seen.kind == ApiOutOfReach                        ? View::ApiServer
                                     : seen.kind == Asleep || seen.kind == NoWayToHost ? View::Processes
                                                                                       : View::Etcd;
                          },
                          [](const ProcessFault& fault) { return report::viewOf(fault.source); },
                          [](const LeadershipChange& change) { return viewOfLease(change.lease); },
                          [](const EtcdLeadership::Change&) { return View::Etcd; },
                          [](const Finding& finding) { return report::viewOf(finding); },
                          [](const auto&) { return View::Processes; },
                      },
                      step.what);
}

} // namespace

FindingText textOf(const Incident& incident, const Timeline& timeline)
{
    const auto faults = incident.faults();
    const auto& target = incident.target;
    const Span core = incident.disruption.value_or(incident.span);
    const auto length = formatDuration(std::min(core.to, timeline.end) - core.from)
                        + (incident.span.isOpen() && core.to >= timeline.end ? " so far" : "");
    const auto evidence = sentenceOf(incident, timeline);
    switch (incident.cause) {
    case Cause::HostDown:
        return {target + " went down", QString("All of the control plane on %1 went down together.").arg(target),
                "Check that machine: its power, its network and its kernel's log."};
    case Cause::EtcdUnavailable:
        return {"etcd did not serve for " + length, "etcd did not serve for " + length + ": " + evidence,
                "Check etcd's members, their disks and the network between them."};
    case Cause::EtcdSlow:
        return {"etcd's disk was slow for " + length, "etcd's disk was slow: " + evidence,
                "Check the disks under etcd, and what else writes to them."};
    case Cause::EtcdFull:
        return {"etcd is out of space", "etcd refuses writes: " + evidence,
                "Compact and defragment etcd, or raise --quota-backend-bytes. Then clear its alarm with: etcdctl alarm "
                "disarm"};
    case Cause::EtcdMemberDown:
        return {"etcd member on " + target + " went down",
                capitalised(evidence) + " The other members kept their quorum.",
                "Read that member's log on " + target + ", and bring it back before another fails."};
    case Cause::ApiServerDown:
        return {faults.size() == 1 && !faults.front().host.isEmpty() ? "API server on " + target + " went down"
                                                                     : "The API was down for " + length,
                capitalised(evidence),
                nextStepFor(faults, "Check the API servers' logs, and the balancer before them.")};
    case Cause::ApiServerOverloaded:
        return {"The API server was overloaded",
                "The API server rejected requests, and its probes or the Leases suffered too.",
                "Lower the load, or give the API servers more seats and CPU."};
    case Cause::ProcessStopped:
        if (faults.size() > 1)
            return {"Rolling restart of the " + pluralOf(faults.front().source),
                    QString("%1 were stopped in good order, one after the other.")
                        .arg(counted(std::ssize(faults), catalog::component(faults.front().source).noun)),
                    "Nothing, if that was meant."};
        return {capitalised(summaryOf(faults.front())), capitalised(evidence),
                "Nothing, if that was meant, as in a rollout."};
    case Cause::ProcessExited:
    case Cause::ProcessHung:
        return {capitalised(summaryOf(faults.front())), capitalised(evidence), nextStepFor(faults, {})};
    case Cause::ObserverOffline:
        return {"Leaseline was offline for " + length,
                std::get<Sighting>(incident.origins.front().what).kind == Sighting::Kind::Asleep
                    ? "Leaseline itself was suspended or stopped for " + length + '.'
                    : "Leaseline could not reach the cluster for " + length
                          + ", while its Leases were renewed on time.",
                "Check this workstation, its network or VPN, and any balancer that only outside clients use."};
    case Cause::Unknown: break;
    }
    return {"Cause unknown: "
                + (faults.size() == 1  ? summaryOf(faults.front())
                   : faults.size() > 1 ? QString(faults.front().lingers() ? "several processes gave no answer"
                                                                          : "several leaders stopped renewing")
                                       : textOf(incident.origins.front(), timeline).message),
            QString("The cause is unknown: " + evidence + ' ' + describeSight(incident)).trimmed(),
            nextStepFor(faults, target == nameOf(Source::Etcd)
                                    ? "Check etcd's members and their disks, or ask whoever runs them."
                                    : "Check the way to the cluster, and the logs of the control plane at that time.")};
}

QString describeEffect(const Incident& incident)
{
    QStringList sentences;
    if (const auto& effect = incident.effect) {
        const QString atLeast = effect->isPartial ? "at least " : "";
        if (effect->withoutBinds)
            sentences << "No pod was bound for " + formatDuration(*effect->withoutBinds) + '.';
        if (effect->longestWait > 2s)
            sentences << QString("%1 waited, the longest for %2%3.")
                             .arg(capitalised(atLeast + counted(effect->pendingPeak, "pod")), atLeast,
                                  formatDuration(effect->longestWait));
        else if (!effect->withoutBinds && !effect->isPartial && !incident.span.isOpen())
            sentences << "No pod waited over 2 s for a node.";
    }
    const auto changes = std::ranges::count_if(incident.steps, [](const IncidentStep& step) {
        return std::holds_alternative<LeadershipChange>(step.what)
               || std::holds_alternative<EtcdLeadership::Change>(step.what);
    });
    if (changes > 0)
        sentences << counted(changes, "change") + " of leader.";
    return sentences.join(' ');
}

QString describeSight(const Incident& incident)
{
    const auto namesOf = [](const std::vector<Source>& sources) {
        QStringList names;
        for (const auto source : sources)
            names << (source == Source::Etcd        ? "etcd's members"
                      : source == Source::ApiServer ? "the API server"
                                                    : QString("the %1's process").arg(catalog::component(source).noun));
        return names.join(" and ");
    };
    QStringList sentences;
    if (!incident.ruledOut.empty())
        sentences << "Ruled out: " + namesOf(incident.ruledOut) + '.';
    if (!incident.notSeen.empty())
        sentences << "Not seen: " + namesOf(incident.notSeen) + '.';
    return sentences.join(' ');
}

StepText textOf(const IncidentStep& step, const Timeline& timeline)
{
    const Instant at = step.at;
    return std::visit(
        Overloaded{
            [&](const Sighting& seen) -> StepText {
                return {at, "sighting", seen.hosts.size() == 1 ? seen.hosts.first() : subjectOf(seen.kind),
                        describe(seen, timeline)};
            },
            [&](const ProcessFault& fault) -> StepText {
                return {at, "process", fault.replica, describe(fault, timeline)};
            },
            [&](const ProcessReturn& back) -> StepText {
                return {at, "restart", back.replica, headlineOfRestart(back.source, back.replica)};
            },
            [&](const LeadershipChange& change) -> StepText {
                return {at, "leadership-change", change.lease, headlineOf(change) + ", " + explanationOf(change)};
            },
            [&](const EtcdLeadership::Change& change) -> StepText {
                return {at, "etcd-leader-change", nameOf(Source::Etcd), headlineOf(change)};
            },
            [&](const Finding& finding) -> StepText {
                return {at, "finding", finding.target, textWhenSeen(finding).title};
            },
            [&](const Gap& gap) -> StepText {
                return {at, "gap", gap.target.name, headlineOf(gap, timeline)};
            },
        },
        step.what);
}

std::vector<StoryStep> storyOf(const Incident& incident, const Timeline& timeline)
{
    std::vector<StoryStep> story;
    const auto isOrigin = [&](const IncidentStep& step) {
        return std::ranges::any_of(incident.origins, [&](const IncidentStep& origin) {
            return origin.at == step.at && origin.what.index() == step.what.index();
        });
    };
    const auto add = [&](const IncidentStep& step, const QString& lead) {
        const auto told = textOf(step, timeline);
        const auto* change = std::get_if<LeadershipChange>(&step.what);
        const auto text = change != nullptr ? headlineOf(*change) : told.message;
        story.push_back({lead, text.startsWith(u"etcd") || text.startsWith(told.target) ? text : capitalised(text),
                         change != nullptr ? explanationOf(*change).section(" · ", 0, 1) : QString(), step.at,
                         viewOfStep(step), incident.cause != Cause::Unknown && !lead.startsWith('+'), false,
                         std::holds_alternative<Finding>(step.what)});
    };
    const bool isRollout = incident.cause == Cause::ProcessStopped;
    for (const auto& origin : std::span(incident.origins).first(isRollout ? 1 : incident.origins.size()))
        add(origin, !story.empty() ? "" : incident.cause == Cause::Unknown ? "First" : "Cause");
    QStringList gaps;
    // A finding may come and go many times in one outage, and a restart is a step already.
    std::set<QString> told;
    // A holder's fault starts at its last renewal, but it gives up later.
    auto steps = incident.steps;
    for (auto& step : steps) {
        if (const auto* fault = std::get_if<ProcessFault>(&step.what);
            fault != nullptr && fault->manner == ProcessFault::Manner::LostLease && fault->exit && !isOrigin(step))
            step.at = fault->exit->at.value_or(step.at);
    }
    std::ranges::stable_sort(steps, {}, &IncidentStep::at);
    for (const auto& step : steps) {
        if (const auto* gap = std::get_if<Gap>(&step.what))
            gaps << titleOf(gap->target);
        else if (const auto* finding = std::get_if<Finding>(&step.what);
                 finding != nullptr
                 && (std::holds_alternative<evidence::SchedulerRestarted>(finding->evidence)
                     || !told.insert(textWhenSeen(*finding).title + finding->target).second))
            continue;
        else if (!isOrigin(step) || (isRollout && step.at > incident.origins.front().at))
            add(step, '+'
                          + formatDuration(std::chrono::round<std::chrono::seconds>(
                              std::max<Duration>(step.at - incident.span.from, 0s))));
    }
    gaps.removeDuplicates();
    if (!gaps.isEmpty())
        story.push_back({"Gaps", listSome(gaps, 4), {}, incident.span.from, View::Processes, false, true});
    return story;
}

} // namespace leaseline::report
