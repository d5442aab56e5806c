#include "app/commentary.h"

#include "app/command.h"
#include "model/report/status/events.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/etcdtext.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"

namespace leaseline::app {

Commentary::Commentary(const feed::Feed& feed)
    : m_feed(feed)
{
    connect(&feed, &feed::Feed::changed, this, &Commentary::update);
}

void Commentary::update()
{
    const auto& timeline = m_feed.timeline();
    for (; m_changes < timeline.leadership.changes.size(); ++m_changes) {
        const auto& change = timeline.leadership.changes[m_changes];
        say(change.at, report::headlineOf(change) + ", " + report::explanationOf(change));
    }
    // A change that only followers had shown is withdrawn if the old leader turns out to have led all along.
    const auto& etcdChanges = timeline.etcd.leadership.changes;
    for (m_etcdChanges = std::min(m_etcdChanges, etcdChanges.size()); m_etcdChanges < etcdChanges.size();
         ++m_etcdChanges) {
        const auto& change = etcdChanges[m_etcdChanges];
        say(change.span.to, report::headlineOf(change) + ", " + report::explanationOf(change));
    }
    for (const auto& [target, health] : timeline.health) {
        for (auto& told = m_gaps[target]; told < health.gaps().size(); ++told) {
            const auto& gap = health.gaps()[told];
            say(gap.span.from,
                QString("%1: %2: %3. %4")
                    .arg(report::titleOf(target), nameOf(gap.cause), report::detailOf(gap), report::nextStepOf(gap)));
        }
    }
    for (; m_sheddings < timeline.pods.shed.size(); ++m_sheddings)
        say(timeline.pods.shed[m_sheddings].from, "Pod watch: shed: " + report::whatIsShed() + '.');
    tellRestarts();
    for (const auto& line : m_requests.take(timeline))
        say(timeline.end, line);
    // A finding is withdrawn if its watch turns out to have failed, so new ones are found by time and not by count.
    const auto& findings = timeline.findings;
    for (auto finding = std::ranges::upper_bound(findings, m_lastRaised, {}, &Finding::raised);
         finding != findings.end(); ++finding) {
        say(finding->span.from, finding->id + ": " + report::textWhenSeen(*finding).message);
        m_lastRaised = finding->raised;
    }
    for (const auto& [time, line] : m_causes.take(timeline))
        say(time, line);
    if (std::exchange(m_problem, m_feed.problem()) != m_feed.problem())
        say(timeline.end, m_problem.isEmpty() ? "The file is being written again, and nothing was lost." : m_problem);
}

void Commentary::tellRestarts()
{
    // The kubelet's report of the reason may come a little after the new process has answered.
    constexpr Duration waitForReason = 15s;
    const auto& timeline = m_feed.timeline();
    for (const auto& [source, component] : timeline.components) {
        for (const auto& [replica, history] : component.processes) {
            for (auto& told = m_restarts[{source, replica}]; told < history.restarts.size(); ++told) {
                const auto& restart = history.restarts[told];
                if (!restart.isInPod && !history.containers.empty() && !timeline.ended
                    && timeline.end - restart.at < waitForReason)
                    break;
                if (report::isNews(restart, source))
                    say(restart.at,
                        report::headlineOfRestart(source, replica) + ": " + report::describeExit(restart.exit));
            }
        }
    }
}

void Commentary::say(Instant time, const QString& text) const
{
    printProgress(report::formatMoment(m_feed.timeline(), time) + "  " + text.trimmed());
}

} // namespace leaseline::app
