#include "model/report/status/events.h"

#include "model/analysis/findings/findingtracker.h"
#include "model/base/text.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/etcdtext.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

namespace {

/// Nodes that become ready, or stop being ready, within this time of each other make one event.
constexpr Duration together = 10s;

void addReadiness(std::vector<Event>& events, const Timeline& timeline, bool ready)
{
    struct Group {
        Span span;
        QStringList nodes;
        QString reason;
    };
    std::vector<Group> groups;
    for (const auto& change : timeline.nodes.readinessChanges) {
        if (change.ready != ready)
            continue;
        if (groups.empty() || change.time - groups.back().span.to > together)
            groups.push_back({{change.time}, {}, change.reason});
        groups.back().span.to = change.time;
        groups.back().nodes << change.node;
    }
    for (auto& [span, nodes, reason] : groups) {
        nodes.removeDuplicates();
        const QString who =
            nodes.size() == 1 ? "Node " + nodes.first() + " is" : counted(nodes.size(), "node") + " are";
        const QString names = nodes.size() == 1 ? QString() : listSome(nodes) + (reason.isEmpty() ? "" : ": ");
        events.push_back({ready ? Event::Kind::Notice : Event::Kind::Trouble, span, nodes.first(),
                          who + (ready ? " ready" : " not ready"), names + reason});
    }
}

void addRestarts(std::vector<Event>& events, const Timeline& timeline)
{
    for (const auto& [source, component] : timeline.components) {
        for (const auto& [replica, history] : component.processes) {
            for (const auto& restart : history.restarts) {
                if (!isNews(restart, source))
                    continue;
                const bool wasOrderly = restart.exit && restart.exit->code == 0;
                events.push_back({wasOrderly ? Event::Kind::Notice : Event::Kind::Trouble,
                                  {restart.at, restart.at},
                                  titleOfReplica(source, replica),
                                  headlineOfRestart(source, replica),
                                  describeExit(restart.exit)});
            }
        }
    }
}

void addEtcdLeadership(std::vector<Event>& events, const Timeline& timeline)
{
    const auto& leadership = timeline.etcd.leadership;
    for (size_t index = 0; index < leadership.changes.size(); ++index) {
        const auto& change = leadership.changes[index];
        events.push_back({Event::Kind::Leadership,
                          {change.span.to, change.span.to},
                          QString("etcd %1").arg(index),
                          headlineOf(change),
                          explanationOf(change)});
    }
    for (const auto& term : leadership.terms) {
        // One that a single round of scrapes has shown has no length to speak of, and its change of leader tells of it.
        const Duration seen =
            term.hasLeader
                ? 0s
                : timeline.healthOf(Source::Etcd).covered({term.span.from, std::min(term.span.to, timeline.end)});
        if (seen >= 1s)
            events.push_back({Event::Kind::Leadership, term.span, "etcd",
                              "No etcd leader for at least " + formatDuration(seen), "no member in sight has one"});
    }
}

} // namespace

bool isNews(const Restart& restart, Source source)
{
    return source != Source::Scheduler || restart.exit;
}

std::vector<Event> eventsIn(const Timeline& timeline, Instant focus)
{
    const auto range = timeline.whole();
    std::vector<Event> events;
    for (const auto& gap : timeline.gapsNear(focus, gapsListedOfATarget))
        events.push_back({gap.cause == GapCause::NotExposed ? Event::Kind::Notice : Event::Kind::Gap, gap.span,
                          titleOf(gap.target), headlineOf(gap, timeline), explanationOf(gap, timeline),
                          nextStepOf(gap)});
    for (size_t index = 0; index < timeline.leadership.changes.size(); ++index) {
        const auto& change = timeline.leadership.changes[index];
        events.push_back({Event::Kind::Leadership,
                          {change.at, change.at},
                          change.lease,
                          headlineOf(change),
                          explanationOf(change),
                          {},
                          index});
    }
    for (const auto& finding : analysis::findingsIn(timeline, range)) {
        const auto [title, message, nextStep] = textOf(finding, timeline);
        events.push_back({Event::Kind::Finding, finding.span, finding.id + finding.target, title, message, nextStep});
    }
    for (const auto& mark : timeline.marksIn(range))
        events.push_back({.kind = Event::Kind::Mark,
                          .span = {mark.time, mark.time},
                          .subject = QString::number(mark.id),
                          .headline = mark.text,
                          .explanation = "mark",
                          .mark = mark.id});
    for (const auto& phase : timeline.phasesIn(range))
        events.push_back({.kind = Event::Kind::Mark,
                          .span = phase.span,
                          .subject = QString::number(phase.mark),
                          .headline = phase.name,
                          .explanation = "phase of " + formatDuration(phase.span.length()),
                          .mark = phase.mark});
    addRestarts(events, timeline);
    addEtcdLeadership(events, timeline);
    addReadiness(events, timeline, false);
    addReadiness(events, timeline, true);
    // Only a stretch without a leader that still goes on is listed. One that has ended is told by its change of leader.
    for (const auto& [name, lease] : timeline.leadership.leases) {
        if (lease.leaderless.empty() || !lease.leaderless.back().isOpen())
            continue;
        const auto& span = lease.leaderless.back();
        const auto host = hostOfHolder(lease.holder);
        const bool expired = lease.state == LeaseTrack::State::Expired;
        // A Lease that was never renewed in this run is a leftover, unless it is the scheduler's.
        const bool matters = isSchedulerLease(name) || (!lease.terms.empty() && lease.terms.back().span.length() > 0s);
        events.push_back(
            {matters ? Event::Kind::Leadership : Event::Kind::Notice, span, name,
             QString("No %1 leader for %2").arg(shortLeaseName(name), formatDuration(timeline.end - span.from)),
             host.isEmpty() ? "nobody holds the lease"
                            : host + (expired ? " stopped renewing the lease" : " released the lease")});
    }
    std::ranges::stable_sort(events, {}, [](const Event& event) { return event.span.from; });
    return events;
}

bool hasMoreGapsThanListed(const Timeline& timeline)
{
    return std::ranges::any_of(timeline.health,
                               [](const auto& each) { return std::ssize(each.second.gaps()) > gapsListedOfATarget; });
}

} // namespace leaseline::report
