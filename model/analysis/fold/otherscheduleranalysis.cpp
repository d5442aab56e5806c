#include "model/analysis/fold/otherscheduleranalysis.h"

#include "model/analysis/fold/watch/leasepairing.h"

namespace leaseline::analysis {

namespace {

/// A scheduler is remembered for the whole run, also when its pods are gone.
constexpr size_t mostOtherSchedulers = 16;

/// Format 1 has no workloads and host names. For a static pod, they are the two parts of its name.
ScrapeRoute withPodFacts(ScrapeRoute route, const std::vector<ScrapeRoute>& ofDefaultScheduler)
{
    const auto pod = route.address.section('/', 1).section(':', 0, 0);
    for (const auto& usual : ofDefaultScheduler) {
        if (route.workload.isEmpty() && route.kind == RouteKind::PortForward && pod.endsWith('-' + usual.name)) {
            route.workload = pod.chopped(usual.name.size() + 1);
            route.hostNames = QStringList(usual.name);
        }
    }
    route.aliases = route.hostNames;
    return route;
}

} // namespace

OtherSchedulerAnalysis::Analyses::Analyses(const Timeline& timeline, OtherScheduler& other, HealthAnalysis& health)
    : scheduler(other)
    , component(catalog::component(Source::Scheduler), timeline, other.state, {other.families, Source::Scheduler},
                health, &other)
    , scheduling(timeline, other.scheduling)
{
}

void OtherSchedulerAnalysis::add(const RoutesFound& found, Instant time)
{
    if (found.areOfOtherSchedulers)
        m_foundApart = found.routes;
    sortRoutes(time);
}

void OtherSchedulerAnalysis::sortRoutes(Instant time)
{
    std::map<QString, std::vector<ScrapeRoute>> routesByKey;
    for (const auto* list : {&m_timeline.scheduler().otherRoutes, &std::as_const(m_foundApart)}) {
        for (const auto& listed : *list) {
            const auto route = withPodFacts(listed, m_timeline.scheduler().routes);
            const auto byProfile = m_keysByProfile.find({route.address, route.name});
            const auto key = byProfile != m_keysByProfile.end() ? byProfile->second : route.workload;
            if (key.isEmpty() || (!m_schedulers.contains(key) && m_schedulers.size() >= mostOtherSchedulers))
                continue;
            auto& scheduler = m_schedulers[key];
            scheduler.workload = route.workload;
            scheduler.mayBeHidden = list == &m_foundApart;
            m_usual.handOver(route.name,
                             m_analyses.try_emplace(key, m_timeline, scheduler, m_health).first->second.component);
            routesByKey[key].push_back(route);
        }
    }
    for (auto& [key, analyses] : m_analyses) {
        if (const auto& routes = routesByKey[key]; routes != analyses.scheduler.state.routes)
            analyses.component.add(RoutesFound{routes}, time);
        pair(analyses, time);
    }
}

void OtherSchedulerAnalysis::noteKeyByProfile(const Scraped& scraped)
{
    const auto& routes = m_timeline.scheduler().otherRoutes;
    const auto route = std::ranges::find(routes, scraped.target.name, &ScrapeRoute::name);
    const auto profiles = metrics::valuesOfLabel(*scraped.scrape.layout, "profile");
    if (route == routes.end() || profiles.isEmpty()
        || !withPodFacts(*route, m_timeline.scheduler().routes).workload.isEmpty())
        return;
    auto& key = m_keysByProfile[{route->address, route->name}] = profiles.first();
    for (const auto& [knownKey, known] : m_schedulers) {
        if (std::ranges::find_first_of(profiles, known.scheduling.profiles) != profiles.end())
            key = knownKey;
    }
}

OtherSchedulerAnalysis::Analyses* OtherSchedulerAnalysis::analysesOf(const Target& target)
{
    const auto* scheduler = m_timeline.otherSchedulerOf(target);
    for (auto& [key, analyses] : m_analyses) {
        if (&analyses.scheduler == scheduler)
            return &analyses;
    }
    return nullptr;
}

ComponentAnalysis* OtherSchedulerAnalysis::analysisOf(const Target& target)
{
    auto* analyses = analysesOf(target);
    return analyses != nullptr ? &analyses->component : nullptr;
}

bool OtherSchedulerAnalysis::isFoundApart(const Target& target) const
{
    return target.source == Source::Scheduler && std::ranges::count(m_foundApart, target.name, &ScrapeRoute::name) > 0;
}

bool OtherSchedulerAnalysis::add(const Scraped& scraped, Instant time)
{
    const auto& name = scraped.target.name;
    if (analysesOf(scraped.target) == nullptr) {
        if (std::ranges::count(m_timeline.scheduler().otherRoutes, name, &ScrapeRoute::name) == 0)
            return isFoundApart(scraped.target);
        noteKeyByProfile(scraped);
        sortRoutes(time);
    }
    auto* analyses = analysesOf(scraped.target);
    if (analyses == nullptr)
        return true;
    auto& scheduler = analyses->scheduler;
    const auto& replicas = scheduler.state.replicas;
    const auto before = replicas.find(name);
    const bool wasStandby = before != replicas.end() && before->second.leaderStatus == false;
    const Instant askedBefore = wasStandby ? before->second.asked : time;
    if (const auto current = analyses->component.add(scraped, time)) {
        analyses->scheduling.add(*current);
        scheduler.firstStarted =
            std::min(scheduler.firstStarted.value_or(time), current->step.started.value_or(Instant()));
        if (wasStandby && replicas.at(name).claimsToLead)
            pair(*analyses, time, std::pair(name, Span{askedBefore, time}));
    }
    return true;
}

void OtherSchedulerAnalysis::pair(Analyses& analyses, Instant time,
                                  const std::optional<std::pair<QString, Span>>& takeover)
{
    auto& scheduler = analyses.scheduler;
    const auto found = scheduler.lease.isEmpty() ? findLeaseOf(scheduler, m_timeline, takeover) : std::nullopt;
    if (!found)
        return;
    scheduler.lease = found->lease;
    scheduler.leaseEvidence = found->evidence;
    analyses.component.chooseLeader(time);
}

void OtherSchedulerAnalysis::chooseLeaders(Instant time)
{
    for (auto& [key, analyses] : m_analyses)
        analyses.component.chooseLeader(time);
}

void OtherSchedulerAnalysis::findLeases(Instant time)
{
    for (auto& [key, analyses] : m_analyses)
        pair(analyses, time);
}

void OtherSchedulerAnalysis::slept(Span span)
{
    for (auto& [key, analyses] : m_analyses) {
        analyses.component.slept(span);
        FamilyWriter(analyses.scheduler.families, Source::Scheduler).interruptAll();
    }
}

} // namespace leaseline::analysis
