#include "model/collect/store/scrapes/scrapes.h"

#include "model/base/text.h"

namespace leaseline::prometheus {

namespace {

using Outcome = ScrapeOutcome::Kind;

constexpr size_t mostSchedulers = 32;
/// A target that has had no sample for this long has been taken out of the store's configuration.
constexpr Duration forgetAfter = 10min;

} // namespace

void sortByTime(TimedFacts& facts)
{
    std::ranges::stable_sort(facts, {}, &TimedFact::time);
}

std::optional<WallTime> Scrapes::takeScrapeTimes(const Answer& answer, WallTime settled)
{
    for (const auto& [name, scrapeTimes] : m_targets.scrapeTimesByScheduler(answer)) {
        if (m_schedulers.size() < mostSchedulers || m_schedulers.contains(name))
            m_schedulers[name].log.add(scrapeTimes);
    }
    std::optional<WallTime> oldest;
    for (auto& [name, scheduler] : m_schedulers) {
        std::ranges::move(scheduler.log.takeOutcomes(settled), std::back_inserter(scheduler.outcomes));
        m_lastScrape = std::max(m_lastScrape, scheduler.log.lastScrape());
        dropOutcomesBeforeRun(scheduler);
        const auto first = std::ranges::find(scheduler.outcomes, Outcome::Scraped, &ScrapeOutcome::kind);
        if (first != scheduler.outcomes.end())
            oldest = std::min(oldest.value_or(WallTime::max()), first->time);
    }
    return oldest;
}

void Scrapes::dropOutcomesBeforeRun(Scheduler& scheduler) const
{
    auto& outcomes = scheduler.outcomes;
    const auto isSample = [](const ScrapeOutcome& outcome) { return outcome.kind != Outcome::Missing; };
    const auto lastBefore = std::find_if(outcomes.rbegin(), outcomes.rend(), [&](const ScrapeOutcome& outcome) {
        return isSample(outcome) && outcome.time <= m_origin;
    });
    if (lastBefore != outcomes.rend())
        outcomes.erase(outcomes.begin(), std::prev(lastBefore.base()));
    // One that fell silent long before the run is no part of it.
    const auto silentBefore = m_origin - 3 * scheduler.log.schedule().interval() - 15s;
    if (!scheduler.isRoute && std::ranges::none_of(outcomes, [&](const ScrapeOutcome& outcome) {
            return isSample(outcome) && outcome.time >= silentBefore;
        }))
        outcomes.clear();
}

TimedFacts Scrapes::take(const Answer& samples, WallTime settled)
{
    std::map<Labels, KeyedSeries> copies;
    for (const auto& [labels, series] : m_targets.seriesByCopy(samples))
        copies[labels] = keyed(series);

    // All new schedulers become routes together, or the first would for a moment look like the only one.
    std::multimap<WallTime, std::pair<QString, ScrapeOutcome>> outcomes;
    for (auto& [name, scheduler] : m_schedulers) {
        if (!scheduler.outcomes.empty() && !std::exchange(scheduler.isRoute, true))
            scheduler.interval = scheduler.outcomes.front().interval;
        for (const auto& outcome : std::exchange(scheduler.outcomes, {}))
            outcomes.emplace(outcome.time, std::pair(name, outcome));
    }

    TimedFacts facts;
    for (const auto& [time, each] : outcomes) {
        const auto& [name, outcome] = each;
        auto& scheduler = m_schedulers.at(name);
        const Instant instant = instantOf(time);
        scheduler.interval = outcome.interval;
        updateRoutes(instant, facts);

        std::optional<metrics::Scrape> scrape;
        if (outcome.kind == Outcome::Scraped) {
            scrape = scheduler.assembler.scrapeAt(copies[outcome.copy], time, !samples.partial.isEmpty());
        }
        // The analysis adds half a second to a Date header, which is rounded down. This time is exact, so that is taken
        // off first.
        facts.push_back({instant, scrape ? Scraped{{Source::Scheduler, name}, instant, time - 500ms, std::move(*scrape)}
                                         : Fact(failureOf(name, outcome))});
    }

    m_settled = settled;
    m_targets.forgetUnseenSince(settled - 2 * forgetAfter);
    const auto forgotten = std::erase_if(
        m_schedulers, [&](const auto& entry) { return settled - forgetAfter > entry.second.log.schedule().overdue(); });
    if (forgotten > 0)
        updateRoutes(instantOf(settled), facts);
    sortByTime(facts);
    return facts;
}

SourceFailed Scrapes::failureOf(const QString& name, const ScrapeOutcome& outcome) const
{
    SourceFailed failure{.target = {Source::Scheduler, name}, .since = instantOf(outcome.due)};
    switch (outcome.kind) {
    case Outcome::Scraped:
        failure.cause = GapCause::Malformed;
        failure.detail = "Prometheus may have given only part of its series";
        failure.nextStep =
            "Mend the store. If it is VictoriaMetrics, or fed by remote write, raise --prometheus-delay.";
        failure.upstream = true;
        break;
    case Outcome::Down:
        failure.cause = GapCause::Unreachable;
        failure.detail = "Prometheus could not scrape it: up is 0";
        failure.nextStep =
            "The store's page of targets has the reason. If it never works, check the scheduler's --bind-address.";
        break;
    case Outcome::NoMetrics:
        failure.cause = GapCause::Empty;
        failure.detail = "Prometheus scraped it, and has no scheduler metrics of it";
        failure.nextStep = "Check the store's relabelling rules for this job.";
        break;
    case Outcome::Missing:
        failure.cause = GapCause::Empty;
        failure.detail = "Prometheus has no sample of it";
        if (outcome.interval > 0s)
            failure.detail += ", though it scrapes every " + formatDuration(outcome.interval);
        failure.nextStep =
            "The store was down, or lost the target. If its samples only come late, raise --prometheus-delay.";
        failure.upstream = true;
        break;
    }
    return failure;
}

void Scrapes::updateRoutes(Instant time, TimedFacts& facts)
{
    std::vector<ScrapeRoute> routes;
    for (const auto& [name, scheduler] : m_schedulers) {
        if (scheduler.isRoute)
            routes.push_back({.name = name,
                              .kind = RouteKind::Prometheus,
                              .address = m_address,
                              .isHost = true,
                              .interval = scheduler.interval});
    }
    if (std::exchange(m_routes, routes) == routes)
        return;
    // A sample that comes late must not put this list before an older one.
    m_routesSince = std::max(m_routesSince, time);
    facts.push_back({m_routesSince, RoutesFound{routes}});
}

std::optional<Duration> Scrapes::interval() const
{
    std::optional<Duration> shortest;
    for (const auto& [name, scheduler] : m_schedulers) {
        if (const auto interval = scheduler.log.interval(); interval > 0s)
            shortest = std::min(shortest.value_or(interval), interval);
    }
    return shortest;
}

std::optional<WallTime> Scrapes::unscrapedSince() const
{
    const auto every = interval();
    if (!every || m_settled < m_lastScrape + 4 * *every)
        return std::nullopt;
    return m_lastScrape + 2 * *every;
}

} // namespace leaseline::prometheus
