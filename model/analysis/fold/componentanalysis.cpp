#include "model/analysis/fold/componentanalysis.h"

namespace leaseline::analysis {

namespace {

/// A process sets its leader gauge a moment after it has written the Lease.
constexpr Duration takeoverTime = 1s;

/// The pod in `NAMESPACE/POD:PORT`.
QString podOf(const ScrapeRoute& route)
{
    return route.kind == RouteKind::PortForward ? route.address.section('/', 1).section(':', 0, 0) : QString();
}

const ScrapeRoute* routeNamed(const std::vector<ScrapeRoute>& routes, const QString& name)
{
    const auto found = std::ranges::find(routes, name, &ScrapeRoute::name);
    return found != routes.end() ? &*found : nullptr;
}

bool hasUnreadRequests(const Timeline& timeline, const Target& target)
{
    return std::ranges::any_of(timeline.requestedMetrics, [&](const RequestedMetric& metric) {
        const auto offer = metric.offers.find(target);
        return offer != metric.offers.end() && !offer->second.problem.isEmpty();
    });
}

} // namespace

ComponentAnalysis::ComponentAnalysis(const catalog::Component& component, const Timeline& timeline,
                                     ComponentState& state, FamilyWriter families, HealthAnalysis& health,
                                     const OtherScheduler* other)
    : m_component(component)
    , m_timeline(timeline)
    , m_state(state)
    , m_health(health)
    , m_other(other)
    , m_charts(component, timeline, families)
{
}

const LeaseTrack* ComponentAnalysis::lease() const
{
    if (m_other == nullptr)
        return m_timeline.leadership.leaseOf(m_component);
    const auto found = m_timeline.leadership.leases.find(m_other->lease);
    return found != m_timeline.leadership.leases.end() ? &found->second : nullptr;
}

bool ComponentAnalysis::isOurs(const Target& target) const
{
    return target.scrapedComponent() == &m_component && m_timeline.otherSchedulerOf(target) == m_other;
}

void ComponentAnalysis::addRow(const catalog::Metric& row)
{
    m_requestedRows.push_back(&row);
    m_charts.addReplicaRow(row);
    for (auto& [name, replica] : m_replicas)
        replica.index.reset();
}

void ComponentAnalysis::add(const RoutesFound& found, Instant time)
{
    for (const auto& [target, health] : m_timeline.health) {
        if (isOurs(target) && routeNamed(found.routes, target.name) == nullptr) {
            m_health.close(target, time);
            m_charts.interruptReplica(target.name);
        }
    }
    for (const auto& route : m_state.routes) {
        if (routeNamed(found.routes, route.name) == nullptr) {
            m_routesGone[route.name] = time;
            m_processes.loseSight(route.name, time);
        }
    }
    m_state.routes.clear();
    m_state.otherRoutes.clear();
    for (const auto& route : found.routes) {
        if (m_other == nullptr && runsBesideUsualPod(route, found.routes)) {
            m_others.emplace(route.name, route.address);
            m_otherWorkloads.insert(route.workload);
        }
    }
    m_otherWorkloads.erase(QString());
    for (const auto& route : found.routes) {
        // In format 1, the route to the other instance takes the node's name while the usual pod is away.
        const auto isThisRoute = [&](const auto& other) {
            return other.second == route.address && (other.first == route.name || route.kind == RouteKind::PortForward);
        };
        const bool isOther = m_otherWorkloads.contains(route.workload) || std::ranges::any_of(m_others, isThisRoute);
        (isOther ? m_state.otherRoutes : m_state.routes).push_back(route);
    }
    chooseLeader(time);
    for (const auto& route : m_state.routes)
        noteReturn(route, time);
    if (m_state.leaderRoute.isEmpty())
        explainMissingLeader(time);
    if (!m_component.hasElection() && m_state.routes.empty())
        m_state.leaderHealth.close(time);
}

/// A second instance, such as a second scheduler, may be a static pod with the same labels on the same node.
bool ComponentAnalysis::runsBesideUsualPod(const ScrapeRoute& route, std::span<const ScrapeRoute> all) const
{
    // One of the pods on each node has a route with that node's name.
    return std::ranges::any_of(all, [&](const ScrapeRoute& named) {
        const auto& node = named.name;
        const auto isUsual = [&](const ScrapeRoute& each) { return m_component.isUsualPod(podOf(each), node); };
        return podOf(route).endsWith('-' + node) && !isUsual(route) && std::ranges::any_of(all, isUsual);
    });
}

/// The kubelet ends a static pod whose manifest has changed, and only later replaces its mirror pod. Until then the
/// API server's answers to a port-forward seem to blame the node.
void ComponentAnalysis::noteReturn(const ScrapeRoute& route, Instant time)
{
    constexpr Duration longestReplacement = 2min;
    const auto gone = m_routesGone.extract(route.name);
    const bool mayBeHidden =
        m_other != nullptr ? m_other->mayBeHidden : m_timeline.run.canDoWithout(m_component.source);
    if (!gone || time - gone.mapped() > longestReplacement || route.kind != RouteKind::PortForward
        || (mayBeHidden && healthOf(route.name).good().empty()))
        return;
    const Gap replaced{
        {m_component.source, route.name}, GapCause::Unreachable, {gone.mapped()}, Inference::PodReplaced};
    m_health.explain(replaced);
    if (route.name == m_state.leaderRoute && !m_state.leaderHealth.isGood())
        m_state.leaderHealth.explain(replaced);
}

void ComponentAnalysis::setAside(const QString& routeName)
{
    const auto* named = routeNamed(m_state.routes, routeName);
    if (named == nullptr)
        return;
    const auto workload = named->workload;
    const auto* leader = routeNamed(m_state.routes, m_state.leaderRoute);
    const bool takesSiblings = !workload.isEmpty() && leader != nullptr && leader->workload != workload;
    if (takesSiblings)
        m_otherWorkloads.insert(workload);
    for (const auto& route : std::exchange(m_state.routes, {})) {
        if (route.name != routeName && !(takesSiblings && route.workload == workload)) {
            m_state.routes.push_back(route);
            continue;
        }
        m_others.emplace(route.name, route.address);
        m_state.otherRoutes.push_back(route);
        m_state.replicas.erase(route.name);
        m_charts.interruptReplica(route.name);
    }
    chooseLeader(m_timeline.end);
}

void ComponentAnalysis::handOver(const QString& routeName, ComponentAnalysis& successor)
{
    if (m_state.replicas.contains(routeName))
        return;
    successor.m_replicas.insert(m_replicas.extract(routeName));
    successor.m_state.processes.insert(m_state.processes.extract(routeName));
}

bool ComponentAnalysis::isSetAside(const QString& routeName) const
{
    return routeNamed(m_state.otherRoutes, routeName) != nullptr;
}

std::optional<ReplicaScrape> ComponentAnalysis::add(const Scraped& scraped, Instant time)
{
    const auto& name = scraped.target.name;
    if (isSetAside(name))
        return std::nullopt;
    const bool isAtFrontDoor = m_component.hasFrontDoor() && scraped.target == Target::whole(m_component.source);
    auto& replica = m_replicas.try_emplace(name, Replica{Processes(isAtFrontDoor)}).first->second;
    const auto& index = catalog::updateIndex(replica.index, m_component, scraped.scrape, m_requestedRows);
    const auto* route = routeNamed(m_state.routes, name);
    ReplicaScrape current{.scraped = scraped,
                          .index = index,
                          .step = replica.processes.add(scraped.scrape, scraped.date, index, time - scraped.age),
                          .span = {time, time},
                          .isAtFrontDoor = isAtFrontDoor,
                          .sharesProcess = route != nullptr && route->kind == RouteKind::ApiServer};
    if (current.step.increase && wasCountedElsewhere(current))
        current.step.increase.reset();
    current.followsUnreadRequests =
        std::exchange(replica.hadUnreadRequests, hasUnreadRequests(m_timeline, scraped.target));
    noteState(current, replica);
    m_processes.add(current);
    m_charts.chartReplica(current);
    current.leads = followLeader(current);
    measureSpan(current, replica);
    m_charts.chartLeader(current);
    return current;
}

/// A process may answer at the front door first and by its own route later, or the other way round.
bool ComponentAnalysis::wasCountedElsewhere(const ReplicaScrape& current) const
{
    const auto start = current.index.sum(metric::processStart, current.values());
    return start && m_component.hasFrontDoor() && std::ranges::any_of(m_replicas, [&](const auto& other) {
               return (other.first == m_component.wholeName) != current.isAtFrontDoor
                      && other.second.processes.lastSeen(*start) > current.step.increase->since;
           });
}

void ComponentAnalysis::slept(Span span)
{
    m_state.leaderHealth.skip(span);
    m_processes.slept(span);
}

void ComponentAnalysis::noteState(const ReplicaScrape& current, Replica& replica)
{
    const auto& step = current.step;
    const Instant time = current.span.to;
    auto& state = m_state.replicas[current.scraped.target.name];
    const bool claims = current.index.claimsToLead(current.values());
    if (claims && !state.claimsToLead)
        state.claimedAt = time;
    if (claims && (!state.claimsToLead || replica.claimedUnder.isEmpty()))
        replica.claimedUnder = m_holder;
    state.claimsToLead = claims;
    state.leaderStatus = current.index.leaderStatus(current.values());
    state.asked = current.scraped.started;
    state.seen = time;
    state.lengthenedPeriod = current.scraped.lengthenedPeriod;
    state.bytesPerSecond = current.scraped.bytesPerSecond;
    state.processStarted = step.started;
    state.hasWorked =
        (state.hasWorked && !step.isNew && !step.cameBack) || current.index.showsLeaderWork(current.values());
    state.absentMetrics = current.index.absentEssentials();
    state.processesSeen = std::max(state.processesSeen, step.replica + 1);
    if (step.cameBack)
        state.tookTurnsAt = time;
    if (step.restartedAfter) {
        state.restart = {std::max(*step.restartedAfter, step.started.value_or(Instant())), time};
        state.downtime = time - *step.restartedAfter;
    }
}

bool ComponentAnalysis::followLeader(const ReplicaScrape& current)
{
    const auto& scraped = current.scraped;
    const Instant time = current.span.to;
    if (!m_component.hasElection()) {
        m_state.leaderHealth.succeeded(time);
        return false;
    }
    chooseLeader(time);
    // The leader's host may answer with a standby: a restarted one, while the dead process still holds the Lease.
    const bool atLeader = scraped.target.name == m_state.leaderRoute;
    const bool leads = atLeader && current.index.leaderStatus(current.values()) != false;
    if (leads)
        m_state.leaderHealth.succeeded(time);
    else if (m_state.leaderRoute.isEmpty() || (atLeader && scraped.started > m_leaderSince + takeoverTime))
        explainMissingLeader(scraped.started);
    return leads;
}

void ComponentAnalysis::measureSpan(ReplicaScrape& current, Replica& replica) const
{
    const auto& scraped = current.scraped;
    auto& span = current.span;
    const Duration halfInterval = m_timeline.scrapeInterval(m_component.source) / 2;
    const bool isSlow = span.to - scraped.started > std::max(longestLagAllowed, halfInterval);
    current.hasRate = !std::exchange(replica.wasSlow, isSlow) && !isSlow;

    // A store is read some way behind the present, so its first samples may all lie before the run.
    current.hasIncrease = current.step.increase && span.to - scraped.age > Instant();
    if (!current.hasIncrease)
        return;
    const Instant since = current.step.increase->since;
    span.from = current.leads && m_termBegan > Instant() ? std::max(since, m_termBegan) : since;
    // Only the part inside the run counts, since a store's first interval begins before it.
    current.timed = span.overlap(m_timeline.whole()) - healthOf(scraped.target.name).covered(span) < halfInterval;
}

void ComponentAnalysis::failed(const Gap& gap, Instant time)
{
    if (isSetAside(gap.target.name))
        return;
    m_charts.interruptReplica(gap.target.name);
    if (!m_component.hasElection()) {
        if (std::ranges::none_of(m_state.routes,
                                 [this](const ScrapeRoute& route) { return healthOf(route.name).isGood(); }))
            m_state.leaderHealth.failed(gap);
        return;
    }
    chooseLeader(time);
    if (gap.target.name == m_state.leaderRoute || gap.target == Target::whole(m_component.source))
        leaderFailed(gap);
    else if (m_state.leaderRoute.isEmpty())
        explainMissingLeader(gap.span.from);
}

void ComponentAnalysis::chooseLeader(Instant time)
{
    if (!m_component.hasElection())
        return;
    const auto* own = lease();
    const auto holder = own != nullptr ? own->holder : QString();
    const bool newHolder = std::exchange(m_holder, holder) != holder;
    if (newHolder)
        m_holdersHost = hostOfHolder(holder);
    const auto leader = findLeader();
    const bool newRoute = std::exchange(m_state.leaderRoute, leader) != leader;
    if (!newHolder && !newRoute)
        return;
    m_leaderSince = time;
    m_charts.interruptLeader();
    const auto change = std::ranges::find(m_timeline.leadership.changes.rbegin(), m_timeline.leadership.changes.rend(),
                                          time, &LeadershipChange::at);
    if (newHolder && change != m_timeline.leadership.changes.rend()
        && change->kind != LeadershipChange::Kind::Unobserved)
        m_termBegan = time;
}

QString ComponentAnalysis::findLeader() const
{
    const auto& routes = m_state.routes;
    const auto* own = m_other != nullptr ? lease() : nullptr;
    const auto& leases =
        own != nullptr ? m_timeline.healthOf({Source::Leases, own->watch}) : m_timeline.healthOf(Source::Leases);
    const auto* byLease = m_holder.isEmpty() ? nullptr : routeToHost(routes, m_holdersHost);
    if (byLease != nullptr && leases.isGood())
        return byLease->name;

    // The Lease is out of sight, or names no host that we know. Then the newest claim counts, unless it was made
    // under an earlier holder by a process that has since gone quiet.
    const ScrapeRoute* claimant = nullptr;
    Instant claimedAt = Instant::min();
    for (const auto& route : routes) {
        const auto found = m_state.replicas.find(route.name);
        if (found == m_state.replicas.end() || !found->second.claimsToLead || found->second.claimedAt < claimedAt)
            continue;
        if (m_replicas.at(route.name).claimedUnder == m_holder || healthOf(route.name).isGood()) {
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

void ComponentAnalysis::explainMissingLeader(Instant since)
{
    if (!m_component.hasElection())
        return;
    const Gap* failure = nullptr;
    for (const auto& route : m_state.routes) {
        const auto& health = healthOf(route.name);
        if (health.openGap() == nullptr && !health.isGood())
            return;
        if (health.openGap() != nullptr && health.lastFailure() && failure == nullptr)
            failure = &*health.lastFailure();
    }
    // A replica that does not answer may be the leader, unless we know where that is.
    if (failure != nullptr && m_state.leaderRoute.isEmpty()) {
        auto adopted = *failure;
        adopted.span.from = since;
        leaderFailed(adopted);
    } else if (!m_state.routes.empty()) {
        const auto& host = m_holdersHost;
        leaderFailed({host.isEmpty() ? Target::whole(m_component.source) : Target{m_component.source, host},
                      GapCause::Standby,
                      {since},
                      Inference::OnlyStandbys});
    }
}

void ComponentAnalysis::leaderFailed(Gap gap)
{
    // An attempt that began under the last leader takes none of that leader's time away.
    if (!m_state.leaderHealth.good().empty())
        gap.span.from = std::max(gap.span.from, m_leaderSince);
    m_state.leaderHealth.failed(gap);
    m_charts.interruptLeader();
}

} // namespace leaseline::analysis
