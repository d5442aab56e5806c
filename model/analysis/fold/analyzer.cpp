#include "model/analysis/fold/analyzer.h"

#include "model/analysis/fold/notedelays.h"
#include "model/analysis/fold/requestanalysis.h"
#include "model/analysis/fold/watch/abandonedlease.h"
#include "model/base/overloaded.h"
#include "model/base/runclock.h"

namespace leaseline::analysis {

namespace {

EtcdReading etcdReadingOf(const ReplicaScrape& current)
{
    const Instant answered = current.span.to - current.scraped.age;
    return {.replica = current.replica(),
            .index = current.index,
            .values = current.values(),
            .read = {std::min(current.scraped.started, answered), answered},
            .increase = current.hasIncrease ? std::optional(current.increase()) : std::nullopt,
            .interval = {current.span, current.timed},
            .isNewProcess = current.step.isNew,
            .processStarted = current.step.started};
}

} // namespace

Analyzer::Analyzer()
{
    for (const auto& component : catalog::components()) {
        const auto source = component.source;
        m_components.try_emplace(source, component, m_timeline, m_timeline.components[source], familiesOf(source),
                                 m_health);
    }
    m_otherSchedulers.emplace(m_timeline, m_timeline.otherSchedulers, m_components.at(Source::Scheduler), m_health);
}

ComponentAnalysis* Analyzer::analysisOf(const Target& target)
{
    auto* ofOther = m_otherSchedulers->analysisOf(target);
    return ofOther != nullptr || m_otherSchedulers->isFoundApart(target) ? ofOther : &m_components.at(target.source);
}

void Analyzer::add(const Observation& observation)
{
    const auto time = observation.time;
    m_timeline.clock.add(time, observation.wall);
    if (time - m_timeline.end > RunClock::longestSilence)
        addSleep({m_timeline.end, time});
    m_timeline.end = time;

    // Pod intervals come on our own timer, so they prove nothing about the watch.
    const auto& fact = observation.fact;
    if (const auto target = targetOf(fact); target && !std::holds_alternative<SourceFailed>(fact)
                                            && !std::holds_alternative<PodsCounted>(fact) && !m_lag.isBehind(*target))
        m_health.answered(*target, time);

    std::visit(Overloaded{
                   [&](const RunStarted& run) {
                       m_timeline.run = run;
                       for (const auto& request : run.metricRequests)
                           m_timeline.requestedMetrics.push_back({request});
                   },
                   [&](const MetricsOffered& offered) {
                       for (const auto* row : noteOffers(m_timeline.requestedMetrics, offered))
                           m_components.at(offered.target.source).addRow(*row);
                   },
                   [&](const RunEnded&) {
                       m_timeline.ended = true;
                       m_findings.look();
                   },
                   [&](const Tick&) { addTick(time); },
                   [&](const VersionSeen& seen) { m_timeline.version = seen.version; },
                   [&](const SourceFailed& failure) { addFailure(failure, time); },
                   [&](const SourceAlive& alive) { addAlive(alive, time); },
                   [&](const ApiProbed& probe) { addProbe(probe, time); },
                   [&](const OwnCallEnded& call) { m_apiCalls.add(call, time); },
                   [&](const LeasesSeen& seen) {
                       m_lag.noteLeases(seen.watch, m_leases.add(seen, time), time);
                       if (seen.complete)
                           m_otherSchedulers->findLeases(time);
                       chooseLeaders(time);
                   },
                   [&](const RoutesFound& found) { addRoutes(found, time); },
                   [&](const Scraped& scraped) { addScrape(scraped, time); },
                   [&](const ReplicaDescribed& described) {
                       if (auto* component = analysisOf(described.target))
                           component->processes().add(described, time);
                   },
                   [&](const ReplicaProbed& probe) { addProbe(probe, time); },
                   [&](const PodsCounted& counted) {
                       m_lag.checkPodsForLag(counted, time);
                       m_pods.add(counted, time);
                       m_lag.checkPodsForCatchUp(time);
                   },
                   [&](const NodesSeen& seen) { m_nodes.add(seen, time); },
                   [&](const UsageSampled& sample) { m_nodes.add(sample, time); },
                   [&](const AutoscalersSeen& seen) { addAutoscalers(seen); },
                   [&](const PrometheusSought& sought) { m_timeline.prometheusService = sought.service; },
                   [&](const HistoryLost& lost) {
                       m_timeline.historyLost = {time, lost};
                       m_leases.forgetHistory({lost.since, time});
                       // Until that showed, the watch listed nodes that no other source had any more.
                       m_findings.withdraw(Source::Nodes, lost.since - 30s);
                   },
               },
               fact);
    m_timeline.isCatchingUp = m_lag.isAnyBehind();
}

void Analyzer::addTick(Instant time)
{
    m_lag.tick(time);
    m_nodes.tick(time);
    m_etcd.tick();
    m_otherSchedulers->findLeases(time);
    // With leader election switched off, the old Lease stays behind and says that nobody leads.
    const auto* lease = m_timeline.schedulerLease();
    const bool mayBeAbandoned = lease != nullptr && !lease->isGone()
                                && !(lease->state == LeaseTrack::State::Held && lease->wasRenewedInSight());
    if (const auto since = mayBeAbandoned ? workingWithoutLeaseSince(m_timeline, *lease) : std::nullopt) {
        m_leases.abandonSchedulerLease(*since);
        chooseLeaders(time);
    }
    m_findings.look();
}

void Analyzer::addRoutes(const RoutesFound& found, Instant time)
{
    if (!found.areOfOtherSchedulers)
        m_components.at(found.source).add(found, time);
    if (found.source == Source::Scheduler)
        m_otherSchedulers->add(found, time);
}

void Analyzer::addSleep(Span span)
{
    m_awakeSince = span.to;
    m_lag.forgetAll();
    m_health.slept(span);
    for (auto& [source, component] : m_components)
        component.slept(span);
    m_otherSchedulers->slept(span);
    for (const auto source : catalog::allSources())
        familiesOf(source).interruptAll();
}

void Analyzer::addScrape(const Scraped& scraped, Instant time)
{
    auto& component = m_components.at(scraped.target.source);
    const bool isScheduler = scraped.target.source == Source::Scheduler;
    if (isScheduler && m_scheduling.isOfOtherScheduler(scraped))
        component.setAside(scraped.target.name);
    if (isScheduler && m_otherSchedulers->add(scraped, time))
        return;
    const auto current = component.add(scraped, time);
    if (const auto binds = current && isScheduler ? m_scheduling.add(*current) : std::nullopt)
        m_lag.noteCountedBinds({current->step.increase->since, time}, scraped.started, *binds);
    if (current)
        noteDelays(m_timeline.delays, *current);
    if (current && scraped.target.source == Source::ApiServer) {
        m_apiCalls.add(*current);
        m_etcd.addApiServer(etcdReadingOf(*current));
    }
    if (current && scraped.target.source == Source::Etcd)
        m_etcd.addMember(etcdReadingOf(*current));
}

void Analyzer::addProbe(const ApiProbed& probe, Instant time)
{
    if (probe.started >= m_awakeSince)
        familiesOf(Source::ApiServer)[metric::apiProbe].series[QStringLiteral("readyz")].add(
            time, toSeconds(time - probe.started));
}

void Analyzer::addProbe(const ReplicaProbed& probe, Instant time)
{
    const auto readiness = m_components.at(probe.target.source).processes().add(probe, time);
    if (readiness == Readiness::Unseen && !m_timeline.family(metric::apiReady).series.contains(probe.target.name))
        return;
    auto families = familiesOf(Source::ApiServer);
    auto& ready = families[metric::apiReady].series[probe.target.name];
    auto& length = families[metric::apiReplicaProbe].series[probe.target.name];
    readiness == Readiness::Unseen ? ready.interrupt() : ready.addLevel(time, readiness == Readiness::Ready ? 1 : 0);
    readiness == Readiness::Ready&& probe.started >= m_awakeSince ? length.add(time, toSeconds(time - probe.started))
                                                                  : length.interrupt();
}

void Analyzer::addAutoscalers(const AutoscalersSeen& seen)
{
    auto& inactive = m_timeline.inactiveAutoscalers.edit();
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

void Analyzer::addFailure(const SourceFailed& failure, Instant time)
{
    if (const auto gap = m_health.gapFor(failure, time)) {
        addGap(*gap);
        m_lag.noteFailure(failure);
    }
}

void Analyzer::addGap(const Gap& gap)
{
    const auto source = gap.target.source;
    const Instant since = gap.span.from;
    m_health.failed(gap);
    m_findings.withdraw(source, since);
    if (gap.target.scrapedComponent() != nullptr) {
        if (auto* component = analysisOf(gap.target))
            component->failed(gap, m_timeline.end);
        return;
    }
    familiesOf(source).breakWatchedLines(since);
    if (source == Source::Pods)
        m_pods.withdraw(since, gap.cause == GapCause::Lagging);
    if (source == Source::Leases && gap.cause == GapCause::Lagging)
        m_leases.markChangesUnobserved(gap.target.name, since);
}

void Analyzer::chooseLeaders(Instant time)
{
    for (auto& [source, component] : m_components)
        component.chooseLeader(time);
    m_otherSchedulers->chooseLeaders(time);
}

} // namespace leaseline::analysis
