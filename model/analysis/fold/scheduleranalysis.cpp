#include "model/analysis/fold/scheduleranalysis.h"

#include "model/analysis/fold/otherschedulers.h"
#include "model/analysis/fold/replicacharts.h"

namespace leaseline::analysis {

namespace {

/// A scheduler sets its leader gauge a moment after it has written the Lease.
constexpr Duration takeoverTime = 1s;

} // namespace

void SchedulerAnalysis::add(const SchedulersFound& found, Instant time)
{
    for (auto& [target, health] : m_timeline.health) {
        if (target.source == Source::Scheduler
            && std::ranges::find(found.routes, target.name, &SchedulerRoute::name) == found.routes.end()) {
            health.close(time);
            interruptReplica(m_timeline, target.name);
        }
    }
    for (const auto& route : m_timeline.routes) {
        if (std::ranges::find(found.routes, route.name, &SchedulerRoute::name) == found.routes.end())
            m_routesGone[route.name] = time;
    }
    m_timeline.routes.clear();
    m_timeline.otherRoutes.clear();
    for (const auto& route : found.routes) {
        if (runsBesideDefaultScheduler(route, found.routes))
            m_others.emplace(route.name, route.address);
        // While the default scheduler's pod is away, the other's route takes the node's name.
        const bool isOther = std::ranges::any_of(m_others, [&](const auto& other) {
            return other.second == route.address
                   && (other.first == route.name || route.kind == SchedulerRoute::Kind::PortForward);
        });
        (isOther ? m_timeline.otherRoutes : m_timeline.routes).push_back(route);
    }
    chooseLeader(time);
    for (const auto& route : m_timeline.routes)
        noteReturn(route, time);
    if (m_timeline.leaderRoute.isEmpty())
        explainMissingLeader(time);
}

/// The kubelet ends a static pod whose manifest has changed, and only later replaces its mirror pod. Until then the
/// API server's answers to a port-forward seem to blame the node.
void SchedulerAnalysis::noteReturn(const SchedulerRoute& route, Instant time)
{
    constexpr Duration longestReplacement = 2min;
    const auto gone = m_routesGone.extract(route.name);
    if (!gone || time - gone.mapped() > longestReplacement || route.kind != SchedulerRoute::Kind::PortForward)
        return;
    const SourceFailed replaced{{Source::Scheduler, route.name},
                                GapCause::Unreachable,
                                "its pod is being replaced",
                                "That is normal after a change to its manifest. If it lasts, see the kubelet's log.",
                                gone.mapped()};
    m_timeline.health[replaced.target].explain(replaced);
    if (const auto any = m_timeline.health.find(Target::anyScheduler()); any != m_timeline.health.end())
        any->second.withdrawGaps(gone.mapped());
    if (route.name == m_timeline.leaderRoute && !m_timeline.leaderHealth.isGood())
        m_timeline.leaderHealth.explain(replaced);
}

bool SchedulerAnalysis::setAsideIfOther(const QString& name, const metrics::SchedulerIndex& index)
{
    auto& routes = m_timeline.routes;
    const auto route = std::ranges::find(routes, name, &SchedulerRoute::name);
    if (route == routes.end())
        return std::ranges::count(m_timeline.otherRoutes, name, &SchedulerRoute::name) > 0;
    if (!servesOtherProfiles(m_timeline, name, index))
        return false;
    m_others.emplace(name, route->address);
    m_timeline.otherRoutes.push_back(*route);
    routes.erase(route);
    m_timeline.replicas.erase(name);
    interruptReplica(m_timeline, name);
    chooseLeader(m_timeline.end);
    return true;
}

std::optional<SchedulerAnalysis::CountedBinds> SchedulerAnalysis::add(const SchedulerScraped& scraped, Instant time)
{
    auto& replica = m_replicas[scraped.name];
    if (!replica.index || replica.index->layout != scraped.scrape.layout)
        replica.index.emplace(scraped.scrape.layout);
    const auto& index = *replica.index;
    if (setAsideIfOther(scraped.name, index))
        return std::nullopt;
    const auto& values = scraped.scrape.values;
    const auto step = replica.processes.add(scraped.scrape, scraped.date, index, time - scraped.age);
    noteState(scraped, replica, step, time);
    chartReplica(m_timeline, scraped, index, step, time);
    chooseLeader(time);

    // The leader's host may answer with a standby: a restarted one, while the dead process still holds the Lease.
    const bool atLeader = scraped.name == m_timeline.leaderRoute;
    const bool leads = atLeader && index.leaderStatus(values) != false;
    if (leads)
        m_timeline.leaderHealth.succeeded(time);
    else if (m_timeline.leaderRoute.isEmpty() || (atLeader && scraped.started > m_leaderSince + takeoverTime))
        explainMissingLeader(scraped.started);

    ScrapeInterval interval{.span = {time, time}};
    const bool isSlow = time - scraped.started > std::max(longestLagAllowed, m_timeline.scrapeInterval() / 2);
    interval.hasRate = !std::exchange(replica.wasSlow, isSlow) && !isSlow;
    // A store is read some way behind the present, so its first samples may all lie before the run.
    const bool hasIncrease = step.increase && time - scraped.age > Instant();
    if (hasIncrease)
        countIncrease(interval, scraped, index, *step.increase, leads);
    if (leads)
        chartQueues(interval, index, values);
    if (leads || interval.bound > 0)
        m_timeline.scrapes.push_back(interval);
    // Before 1.19 the latency histogram counts failed binds too, so it is no witness.
    const auto binds =
        interval.timed ? index.attempts.sum(step.increase->values, QStringLiteral("scheduled")) : std::nullopt;
    return binds ? std::optional(CountedBinds{{step.increase->since, time}, *binds}) : std::nullopt;
}

void SchedulerAnalysis::countIncrease(ScrapeInterval& interval, const SchedulerScraped& scraped,
                                      const metrics::SchedulerIndex& index, const Processes::Increase& increase,
                                      bool leads)
{
    const auto time = interval.span.to;
    const auto attempts = index.attemptLatency.merged(increase.values);
    const auto withResult = [&](const QString& result) {
        return index.attempts.sum(increase.values, result).value_or(0);
    };
    interval.bound = index.attemptLatency.isPresent() ? attempts.count() : withResult(QStringLiteral("scheduled"));
    interval.refused = float(withResult(QStringLiteral("unschedulable")));
    interval.errors = float(withResult(QStringLiteral("error")));
    for (const auto& [phase, places] : index.phaseLatency)
        m_timeline.phases.add(time, phase, places.merged(increase.values));
    interval.span.from = leads && m_termBegan > Instant() ? std::max(increase.since, m_termBegan) : increase.since;
    const auto covered = m_timeline.healthOf({Source::Scheduler, scraped.name}).covered(interval.span);
    // A store's first interval begins before the run.
    interval.timed = interval.span.overlap(m_timeline.whole()) - covered < m_timeline.scrapeInterval() / 2;
    m_timeline.attempts.add(time, interval.timed ? timedAttempts : untimedAttempts, attempts);
    if (!interval.timed)
        return;
    chart(interval, attempts, leads);
    if (leads && !interval.hasRate) {
        for (const auto metric : {Metric::LeaderThroughput, Metric::AttemptResults, Metric::Preemptions})
            m_timeline.families[metric].interrupt();
    } else if (leads && interval.span.length() >= m_timeline.scrapeInterval() / 2) {
        chartLeaderRates(m_timeline, index, increase.values, interval.span);
        m_timeline.families[Metric::LeaderThroughput].series[QStringLiteral("bound")].add(
            time, interval.bound / toSeconds(interval.span.length()));
    }
}

void SchedulerAnalysis::noteState(const SchedulerScraped& scraped, Replica& replica, const Processes::Step& step,
                                  Instant time)
{
    const auto& index = *replica.index;
    const auto& values = scraped.scrape.values;
    auto& state = m_timeline.replicas[scraped.name];
    const bool claims = index.claimsToLead(values);
    if (claims && !state.claimsToLead)
        state.claimedAt = time;
    if (claims && (!state.claimsToLead || replica.claimedUnder.isEmpty()))
        replica.claimedUnder = m_holder;
    state.claimsToLead = claims;
    state.leaderStatus = index.leaderStatus(values);
    state.asked = scraped.started;
    state.seen = time;
    state.processStarted = step.started;
    state.hasScheduled =
        index.attempts.sum(values, QStringLiteral("scheduled")) > 0 || !index.attemptLatency.merged(values).isEmpty();
    state.absentMetrics = index.absentCoreMetrics();
    if (step.cameBack)
        state.tookTurnsAt = time;
    if (step.restartedAfter) {
        state.restart = {std::max(*step.restartedAfter, step.started.value_or(Instant())), time};
        state.downtime = time - *step.restartedAfter;
    }
    for (const auto& profile : index.profiles) {
        if (!m_timeline.schedulerNames.contains(profile))
            m_timeline.schedulerNames << profile;
    }
}

void SchedulerAnalysis::add(const SourceFailed& failure, Instant time)
{
    if (std::ranges::count(m_timeline.otherRoutes, failure.target.name, &SchedulerRoute::name) > 0)
        return;
    interruptReplica(m_timeline, failure.target.name);
    chooseLeader(time);
    if (failure.target.name == m_timeline.leaderRoute || failure.target == Target::anyScheduler())
        leaderFailed(failure);
    else if (m_timeline.leaderRoute.isEmpty())
        explainMissingLeader(failure.since);
}

void SchedulerAnalysis::chooseLeader(Instant time)
{
    const auto* lease = m_timeline.schedulerLease();
    const auto holder = lease != nullptr ? lease->holder : QString();
    const bool newHolder = std::exchange(m_holder, holder) != holder;
    const auto leader = findLeader();
    const bool newRoute = std::exchange(m_timeline.leaderRoute, leader) != leader;
    if (!newHolder && !newRoute)
        return;
    m_leaderSince = time;
    interruptLines();
    const auto change =
        std::ranges::find(m_timeline.changes.rbegin(), m_timeline.changes.rend(), time, &LeadershipChange::at);
    if (newHolder && change != m_timeline.changes.rend() && change->kind != LeadershipChange::Kind::Unobserved)
        m_termBegan = time;
}

QString SchedulerAnalysis::findLeader() const
{
    const auto& routes = m_timeline.routes;
    const auto& leases = m_timeline.healthOf(Source::Leases);
    const auto* byLease = m_holder.isEmpty() ? nullptr : routeToHost(routes, hostOfHolder(m_holder));
    if (byLease != nullptr && leases.isGood())
        return byLease->name;

    // The Lease is out of sight, or names no host that we know. Then the newest claim counts, unless it was made
    // under an earlier holder by a process that has since gone quiet.
    const SchedulerRoute* claimant = nullptr;
    Instant claimedAt = Instant::min();
    for (const auto& route : routes) {
        const auto found = m_timeline.replicas.find(route.name);
        if (found == m_timeline.replicas.end() || !found->second.claimsToLead || found->second.claimedAt < claimedAt)
            continue;
        if (m_replicas.at(route.name).claimedUnder == m_holder
            || m_timeline.healthOf({Source::Scheduler, route.name}).isGood()) {
            claimant = &route;
            claimedAt = found->second.claimedAt;
        }
    }
    if (claimant != nullptr)
        return claimant->name;
    if (byLease != nullptr)
        return byLease->name;
    return m_holder.isEmpty() && routes.size() == 1 ? routes.front().name : QString();
}

void SchedulerAnalysis::explainMissingLeader(Instant since)
{
    const auto& routes = m_timeline.routes;
    const SourceFailed* failure = nullptr;
    for (const auto& route : routes) {
        const auto& health = m_timeline.healthOf({Source::Scheduler, route.name});
        if (health.openGap() == nullptr && !health.isGood())
            return;
        if (health.openGap() != nullptr && health.lastFailure() && failure == nullptr)
            failure = &*health.lastFailure();
    }
    // A replica that does not answer may be the leader, unless we know where that is.
    if (failure != nullptr && m_timeline.leaderRoute.isEmpty()) {
        auto adopted = *failure;
        adopted.since = since;
        leaderFailed(adopted);
    } else if (!routes.empty()) {
        const auto host = hostOfHolder(m_holder);
        leaderFailed({host.isEmpty() ? Target::anyScheduler() : Target{Source::Scheduler, host}, GapCause::Standby,
                      "every scheduler that answers is a standby",
                      "If this lasts, give a route to each replica with --scheduler-url HOST=URL.", since});
    }
}

void SchedulerAnalysis::leaderFailed(SourceFailed failure)
{
    // An attempt that began under the last leader takes none of that leader's time away.
    if (!m_timeline.leaderHealth.good().empty())
        failure.since = std::max(failure.since, m_leaderSince);
    m_timeline.leaderHealth.failed(failure);
    interruptLines();
}

void SchedulerAnalysis::chart(const ScrapeInterval& interval, const metrics::Histogram& attempts, bool leads)
{
    auto& latency = m_timeline.families[Metric::AttemptLatency];
    for (const auto& [name, share] : quantiles) {
        if (const auto quantile = attempts.quantile(share))
            latency.series[name].add(interval.span.to, quantile->value, quantile->aboveTopBucket);
    }
    // A scrape made out of turn covers too little time to call it idle.
    if (!leads || interval.span.length() < m_timeline.scrapeInterval() / 2)
        return;
    if (attempts.isEmpty()) {
        latency.interrupt();
        latency.addLull(interval.span,
                        interval.bound > 0 ? QStringLiteral("the leader does not report it") : QStringLiteral("idle"));
    }
}

void SchedulerAnalysis::chartQueues(ScrapeInterval& interval, const metrics::SchedulerIndex& index,
                                    metrics::Values values)
{
    const auto queues = index.pending.sums(values);
    m_timeline.families[Metric::Queue].addAll(interval.span, queues, QStringLiteral("the leader reports no queues"));
    m_timeline.families[Metric::Unschedulable].addAll(interval.span, index.unschedulable.sums(values),
                                                      QStringLiteral("none reported"));
    for (const auto& [name, pods] : queues) {
        interval.pending = interval.pending.value_or(0) + pods;
        if (name == u"active" || name == u"backoff")
            interval.waiting += pods;
        else
            (name == u"unschedulable" ? interval.unschedulable : interval.held) += float(pods);
    }
    if (const auto assumed = index.cacheSize.sum(values, QStringLiteral("assumed_pods")); assumed && interval.pending) {
        interval.assumed = float(*assumed);
        *interval.pending += *assumed;
    }
}

void SchedulerAnalysis::interruptLines()
{
    for (const auto metric : {Metric::AttemptLatency, Metric::Queue, Metric::LeaderThroughput, Metric::AttemptResults,
                              Metric::Preemptions, Metric::ExtensionPoints, Metric::Unschedulable})
        m_timeline.families[metric].interrupt();
}

} // namespace leaseline::analysis
