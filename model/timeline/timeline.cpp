#include "model/timeline/timeline.h"

namespace leaseline {

namespace {

template <typename Map>
const typename Map::mapped_type& findOrEmpty(const Map& map, const typename Map::key_type& key)
{
    static const typename Map::mapped_type empty;
    const auto found = map.find(key);
    return found == map.end() ? empty : found->second;
}

std::vector<Gap> chartedGaps(const Timeline& timeline, const std::function<Stretch<Gap>(const History<Gap>&)>& choose)
{
    std::vector<Gap> gaps;
    for (const auto& [target, health] : timeline.health) {
        if (catalog::reportsGaps(target.source))
            std::ranges::copy(choose(health.gaps()), std::back_inserter(gaps));
    }
    // A leader's other gaps are those of a replica, and are in the list already.
    for (const auto& [source, component] : timeline.components)
        std::ranges::copy_if(choose(component.leaderHealth.gaps()), std::back_inserter(gaps),
                             [](const Gap& gap) { return gap.cause == GapCause::Standby; });
    std::ranges::stable_sort(gaps, {}, [](const Gap& gap) { return gap.span.from; });
    return gaps;
}

} // namespace

const Family& Timeline::family(MetricId id) const
{
    return findOrEmpty(families, id);
}

const Series& Timeline::series(MetricId id, const QString& name, const QString& otherScheduler) const
{
    const auto& all = otherScheduler.isEmpty() ? families : findOrEmpty(otherSchedulers, otherScheduler).families;
    return findOrEmpty(findOrEmpty(all, id).series, name);
}

const OtherScheduler* Timeline::otherSchedulerOf(const Target& target) const
{
    for (const auto& [key, other] : otherSchedulers) {
        if (target.source == Source::Scheduler
            && std::ranges::count(other.state.routes, target.name, &ScrapeRoute::name) > 0)
            return &other;
    }
    return nullptr;
}

const Health& Timeline::healthOf(const Target& target) const
{
    return findOrEmpty(health, target);
}

const Health& Timeline::healthOf(Source source) const
{
    if (catalog::infoOf(source) == nullptr)
        return component(source).leaderHealth;
    if (source != Source::Leases)
        return healthOf(Target::only(source));
    const auto* lease = schedulerLease();
    return healthOf({source, lease != nullptr ? lease->watch : QStringLiteral("kube-system")});
}

const ComponentState& Timeline::component(Source source) const
{
    return findOrEmpty(components, source);
}

Duration Timeline::scrapeInterval(Source source) const
{
    const auto& routes = component(source).routes;
    const auto slowest = std::ranges::max_element(routes, {}, &ScrapeRoute::interval);
    if (slowest != routes.end() && slowest->interval > 0s)
        return slowest->interval;
    if (source != Source::ApiServer)
        return run.interval * catalog::component(source).intervalsPerScrape;
    Duration longest = run.apiInterval;
    for (const auto& [name, replica] : component(source).replicas)
        longest = std::max(longest, replica.lengthenedPeriod);
    return longest;
}

PodTally Timeline::podsOf(const PodInterval& interval, PodScope scope) const
{
    PodTally tally;
    for (const auto& each : interval.schedulers) {
        if (scope == PodScope::Own && !scheduling.profiles.contains(each.schedulerName))
            continue;
        tally.backlog += each.backlog;
        tally.waitingPeak += each.waitingPeak;
        tally.created += each.created + each.replayedCreated;
        tally.bound += each.replayedBinds;
        for (const auto& burst : each.binds) {
            tally.bound += burst.count;
            tally.lastBind = std::max(tally.lastBind, std::optional(burst.last));
        }
        tally.oldestWait =
            each.oldestWait && tally.oldestWait ? std::max(each.oldestWait, tally.oldestWait) : std::nullopt;
        tally.waitingWithClaims = each.waitingWithClaims && tally.waitingWithClaims
                                      ? std::optional(*each.waitingWithClaims + *tally.waitingWithClaims)
                                      : std::nullopt;
    }
    return tally;
}

bool Timeline::lacks(MetricId id) const
{
    return std::ranges::any_of(findings, [&](const Finding& finding) {
        const auto* absent = std::get_if<evidence::MetricNotRecorded>(&finding.evidence);
        return absent != nullptr && absent->metric == id;
    });
}

std::vector<Gap> Timeline::gapsIn(Span range) const
{
    return chartedGaps(*this, [&](const History<Gap>& all) {
        return Stretch<Gap>{std::ranges::lower_bound(all, range.from, {}, [](const Gap& gap) { return gap.span.to; }),
                            std::ranges::upper_bound(all, range.to, {}, [](const Gap& gap) { return gap.span.from; })};
    });
}

std::vector<Gap> Timeline::gapsNear(Instant time, qsizetype count) const
{
    return chartedGaps(*this, [&](const History<Gap>& all) {
        const auto taken = std::min<qsizetype>(count, std::ssize(all));
        const qsizetype middle =
            std::ranges::lower_bound(all, time, {}, [](const Gap& gap) { return gap.span.from; }) - all.begin();
        const auto first = all.begin() + std::clamp<qsizetype>(middle - taken / 2, 0, std::ssize(all) - taken);
        return Stretch<Gap>{first, first + taken};
    });
}

std::optional<QString> Timeline::leaderAt(Instant time) const
{
    const auto* lease = schedulerLease();
    if (!healthOf(Source::Leases).wasGoodAt(time))
        return std::nullopt;
    if (const auto& routes = scheduler().routes; lease == nullptr)
        return routes.size() == 1 ? std::optional(routes.front().name) : std::nullopt;
    if (const auto* term = lease->termAt(time))
        return term->host;
    const auto stretch = std::ranges::lower_bound(lease->leaderless, time, {}, &Span::to);
    return stretch != lease->leaderless.end() && stretch->from <= time ? std::optional(QString()) : std::nullopt;
}

QString Timeline::routeNameOf(const QString& host) const
{
    const auto* route = routeToHost(scheduler().routes, host);
    return route != nullptr ? route->name : host;
}

Marks Timeline::marksIn(Span range) const
{
    // A mark reaches the file at once, and observations a moment later, or never if the recorder is killed.
    constexpr Duration unwritten = 30s;
    Marks found;
    for (const auto& mark : marks) {
        if (!mark.phaseEnd && mark.time <= end + unwritten && range.contains(std::min(mark.time, end)))
            found.push_back({mark.id, std::min(mark.time, end), mark.text});
    }
    return found;
}

std::vector<Phase> Timeline::phasesIn(Span range) const
{
    std::vector<Phase> phases;
    for (const auto& mark : marks) {
        if (!mark.phaseEnd)
            continue;
        if (!phases.empty() && phases.back().span.isOpen())
            phases.back().span.to = mark.time;
        phases.push_back({mark.id, mark.text, {mark.time, *mark.phaseEnd}});
    }
    for (auto& phase : phases)
        phase.span = {std::max(phase.span.from, range.from), std::min({phase.span.to, range.to, end})};
    std::erase_if(phases, [](const Phase& phase) { return phase.span.from >= phase.span.to; });
    return phases;
}

double Timeline::limitOf(const catalog::Objective& objective) const
{
    const auto found = limits.find(objective.id);
    return found != limits.end() ? found->second : objective.usualLimit;
}

} // namespace leaseline
