#include "model/analysis/analyzer.h"

#include "model/analysis/podanalysis.h"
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
    if (const auto target = targetOf(fact);
        target && !std::holds_alternative<SourceFailed>(fact) && !std::holds_alternative<PodsCounted>(fact))
        m_timeline.health[*target].succeeded(time);

    std::visit(Overloaded{
                   [&](const RunStarted& run) { m_timeline.run = run; },
                   [&](const RunEnded&) {
                       m_timeline.ended = true;
                       m_findings.look();
                   },
                   [&](const Tick&) {
                       m_nodes.tick(time);
                       m_findings.look();
                   },
                   [&](const VersionSeen& seen) { m_timeline.version = seen.version; },
                   [&](const SourceFailed& failure) { addFailure(failure, time); },
                   [&](const SourceAlive& alive) {
                       if (alive.target.source == Source::Leases)
                           m_leases.judgeExpiry(alive.target.name, time);
                   },
                   [&](const ApiProbed& probe) {
                       if (probe.started >= m_awakeSince)
                           m_timeline.families[Metric::ApiLatency].series[QStringLiteral("readyz")].add(
                               time, toSeconds(time - probe.started));
                   },
                   [&](const LeasesSeen& seen) {
                       m_leases.add(seen, time);
                       m_schedulers.chooseLeader(time);
                   },
                   [&](const SchedulersFound& found) { m_schedulers.add(found, time); },
                   [&](const SchedulerScraped& scraped) { m_schedulers.add(scraped, time); },
                   [&](const PodsCounted& counted) { addPods(m_timeline, counted, time); },
                   [&](const NodesSeen& seen) { m_nodes.add(seen, time); },
                   [&](const UsageSampled& sample) { m_nodes.add(sample, time); },
                   [&](const ApiScraped& scraped) { m_api.add(scraped, time); },
                   [&](const AutoscalersSeen& seen) { addAutoscalers(seen); },
                   [&](const PrometheusSought& sought) { m_timeline.prometheusService = sought.service; },
               },
               fact);
}

void Analyzer::addStandstill(Span span)
{
    m_awakeSince = span.to;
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

void Analyzer::addFailure(const SourceFailed& failure, Instant time)
{
    m_timeline.health[failure.target].failed(failure);
    switch (failure.target.source) {
    case Source::Scheduler: m_schedulers.add(failure, time); break;
    case Source::Pods: withdrawPods(m_timeline, failure.since); break;
    case Source::Nodes: m_timeline.families[Metric::Nodes].cutAfter(failure.since); break;
    case Source::MetricsServer:
        m_timeline.families[Metric::NodeCpu].interrupt();
        m_timeline.families[Metric::NodeMemory].interrupt();
        break;
    case Source::ApiServer:
        failure.target == Target::apiMetrics() ? m_api.interrupt()
                                               : m_timeline.families[Metric::ApiLatency].interrupt();
        break;
    case Source::Autoscalers:
    case Source::Prometheus:
    case Source::Leases:
    case Source::Recorder: break;
    }
}

} // namespace leaseline::analysis
