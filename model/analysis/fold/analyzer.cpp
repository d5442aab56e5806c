#include "model/analysis/fold/analyzer.h"

#include "model/analysis/fold/abandonedlease.h"
#include "model/analysis/fold/podanalysis.h"
#include "model/base/overloaded.h"
#include "model/base/runclock.h"

namespace leaseline::analysis {

void Analyzer::add(const Observation& observation)
{
    const auto time = observation.time;
    m_timeline.clock.add(time, observation.wall);
    if (time - m_timeline.end > RunClock::longestSilence)
        addStandstill({m_timeline.end, time});
    m_timeline.end = time;

    // Pod intervals come on our own timer, so they prove nothing about the watch.
    const auto& fact = observation.fact;
    if (const auto target = targetOf(fact); target && !std::holds_alternative<SourceFailed>(fact)
                                            && !std::holds_alternative<PodsCounted>(fact) && !m_lag.isBehind(*target))
        noteAnswer(*target, time);

    std::visit(Overloaded{
                   [&](const RunStarted& run) { m_timeline.run = run; },
                   [&](const RunEnded&) {
                       m_timeline.ended = true;
                       m_findings.look();
                   },
                   [&](const Tick&) {
                       m_lag.tick(time);
                       m_nodes.tick(time);
                       noticeAbandonedLease(time);
                       m_findings.look();
                   },
                   [&](const VersionSeen& seen) { m_timeline.version = seen.version; },
                   [&](const SourceFailed& failure) { addReportedFailure(failure, time); },
                   [&](const SourceAlive& alive) { addAlive(alive, time); },
                   [&](const ApiProbed& probe) {
                       if (probe.started >= m_awakeSince)
                           m_timeline.families[Metric::ApiLatency].series[QStringLiteral("readyz")].add(
                               time, toSeconds(time - probe.started));
                   },
                   [&](const LeasesSeen& seen) {
                       m_lag.noteLeases(seen.watch, m_leases.add(seen, time), time);
                       m_schedulers.chooseLeader(time);
                   },
                   [&](const SchedulersFound& found) { m_schedulers.add(found, time); },
                   [&](const SchedulerScraped& scraped) {
                       if (const auto counted = m_schedulers.add(scraped, time))
                           m_lag.noteCountedBinds(counted->span, scraped.started, counted->binds);
                   },
                   [&](const PodsCounted& counted) {
                       m_lag.examinePods(counted, time);
                       addPods(m_timeline, counted, time);
                       m_lag.releasePods(time);
                   },
                   [&](const NodesSeen& seen) { m_nodes.add(seen, time); },
                   [&](const UsageSampled& sample) { m_nodes.add(sample, time); },
                   [&](const ApiScraped& scraped) { m_api.add(scraped, time); },
                   [&](const AutoscalersSeen& seen) { addAutoscalers(seen); },
                   [&](const PrometheusSought& sought) { m_timeline.prometheusService = sought.service; },
                   [&](const HistoryLost& lost) {
                       m_timeline.historyLost = {time, lost};
                       m_leases.forgetHistory({lost.since, time});
                   },
               },
               fact);
}

void Analyzer::noteAnswer(const Target& target, Instant time)
{
    auto& health = m_timeline.health[target];
    // A list does not show what came and went before it.
    const bool missesEvents =
        (target.source == Source::Pods || target.source == Source::Leases) && !m_timeline.run.imported;
    if (missesEvents && health.good().empty() && health.gaps().empty() && time > Instant(longestLagAllowed))
        health.failed({target, GapCause::Lagging, "its first list was slow to come",
                       "Start the load test once Leaseline says that it is recording, and judge the run from there.",
                       Instant()});
    health.succeeded(time);
}

void Analyzer::addStandstill(Span span)
{
    m_awakeSince = span.to;
    m_lag.forgetAll();
    const auto target = Target::only(Source::Recorder);
    // Each source is closed twice: its data ends with the last observation, and no failure reaches back into the sleep.
    for (const auto time : {span.from, span.to}) {
        for (auto& [each, health] : m_timeline.health) {
            if (each != target)
                health.close(time);
        }
        m_timeline.leaderHealth.close(time);
    }
    for (auto& [metric, family] : m_timeline.families)
        family.interrupt();
    auto& recorder = m_timeline.health[target];
    recorder.failed({target, GapCause::NotRecording, "Leaseline was suspended or stopped",
                     "Keep the workstation awake during a test.", span.from});
    recorder.close(span.to);
}

void Analyzer::addAutoscalers(const AutoscalersSeen& seen)
{
    auto& inactive = m_timeline.inactiveAutoscalers;
    if (seen.complete)
        inactive.clear();
    for (const auto& name : seen.cleared)
        inactive.erase(name);
    for (const auto& autoscaler : seen.inactive)
        inactive[autoscaler.name] = autoscaler;
}

void Analyzer::addAlive(const SourceAlive& alive, Instant time)
{
    m_lag.noteAlive(alive, time);
    if (alive.target.source != Source::Leases)
        return;
    const Instant currentAt = time - alive.lateness.value_or(0s);
    if (alive.lateness)
        m_leases.noteCurrent(alive.target.name, currentAt);
    m_leases.judgeExpiry(alive.target.name, currentAt);
}

/// With leader election switched off, the old Lease stays behind and says that nobody leads.
void Analyzer::noticeAbandonedLease(Instant time)
{
    const auto* lease = m_timeline.schedulerLease();
    if (lease == nullptr || lease->isGone() || (lease->state == LeaseTrack::State::Held && lease->wasRenewedInSight()))
        return;
    if (const auto since = workingWithoutLeaseSince(m_timeline, *lease)) {
        m_leases.abandonSchedulerLease(*since);
        m_schedulers.chooseLeader(time);
    }
}

void Analyzer::addReportedFailure(SourceFailed failure, Instant time)
{
    // While the API server is down or starting, it answers for everything behind it.
    constexpr Duration startingTime = 10s;
    const auto source = failure.target.source;
    const auto& apiGaps = m_timeline.healthOf(Source::ApiServer).gaps();
    const bool apiIsUnwell =
        !apiGaps.empty() && apiGaps.back().cause != GapCause::Denied && apiGaps.back().cause != GapCause::NotExposed;
    if (const auto* open = m_timeline.healthOf(failure.target).openGap();
        open != nullptr && open->cause == GapCause::NotExposed
        && (failure.upstream || failure.status == 429 || failure.cause == GapCause::Timeout
            || failure.cause == GapCause::Unreachable || (apiIsUnwell && apiGaps.back().span.to > time - startingTime)))
        return;
    if (source == Source::MetricsServer && failure.cause != GapCause::NotExposed && apiIsUnwell
        && apiGaps.back().span.isOpen())
        failure.upstream = true;
    addFailure(failure, time);
    m_lag.noteFailure(failure);
}

void Analyzer::addFailure(const SourceFailed& failure, Instant time)
{
    m_timeline.health[failure.target].failed(failure);
    m_findings.withdraw(failure.target.source, failure.since);
    switch (failure.target.source) {
    case Source::Scheduler: m_schedulers.add(failure, time); break;
    case Source::Pods: withdrawPods(m_timeline, failure.since, failure.cause == GapCause::Lagging); break;
    case Source::Nodes: m_timeline.families[Metric::Nodes].cutAfter(failure.since); break;
    case Source::MetricsServer:
        m_timeline.families[Metric::NodeCpu].interrupt();
        m_timeline.families[Metric::NodeMemory].interrupt();
        break;
    case Source::ApiServer:
        failure.target == Target::apiMetrics() ? m_api.interrupt()
                                               : m_timeline.families[Metric::ApiLatency].interrupt();
        break;
    case Source::Leases:
        if (failure.cause == GapCause::Lagging)
            m_leases.distrust(failure.target.name, failure.since);
        break;
    case Source::Autoscalers:
    case Source::Prometheus:
    case Source::Recorder: break;
    }
}

} // namespace leaseline::analysis
