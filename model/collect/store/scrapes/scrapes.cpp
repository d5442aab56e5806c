#include "model/collect/store/scrapes/scrapes.h"

#include "model/base/text.h"
#include "model/collect/store/scrapes/jobs.h"

namespace leaseline::prometheus {

namespace {

using Outcome = ScrapeOutcome::Kind;

constexpr size_t mostReplicas = 32;
/// A target that has had no sample for this long has been taken out of the store's configuration.
constexpr Duration forgetAfter = 10min;

/// Matches the pieces' copies by the labels that they all have. That keeps out the other copies, and the other programs
/// of a shared job. A value that may have been changed on its way to us, as a secret is, would match nothing.
QString matchersOfCopies(const std::map<QString, ScrapeQueue::Piece>& pieces)
{
    static const QRegularExpression plainName("^[A-Za-z_]\\w*\\z");
    static const QRegularExpression plainValue(R"(^([\w.:/@-]{1,200}|\[[0-9a-f:]+\]:\d+)\z)");
    std::map<QString, QStringList> valuesByLabel;
    for (const auto& [replica, piece] : pieces) {
        for (const auto& [label, value] : piece.copy) {
            if (value.contains(plainValue) || label == u"job")
                valuesByLabel[label] << value;
        }
    }
    QString matchers;
    for (const auto& [label, values] : valuesByLabel) {
        if (values.size() == std::ssize(pieces) && label.contains(plainName))
            matchers += matcherOf(label, values);
    }
    return matchers;
}

} // namespace

void sortByTime(TimedFacts& facts)
{
    std::ranges::stable_sort(facts, {}, &TimedFact::time);
}

Scrapes::Scrapes(const ComponentSeries& series, const Hosts& hosts, Requests& requests, QString address)
    : m_series(series)
    , m_requests(requests)
    , m_address(std::move(address))
    , m_targets(series, hosts)
{
}

void Scrapes::dropBefore(WallTime time)
{
    for (auto& [name, replica] : m_replicas)
        std::erase_if(replica.queue.entries, [&](const auto& entry) { return entry.outcome.time < time; });
}

void Scrapes::takeScrapeTimes(const Answer& answer, WallTime settled)
{
    auto scrapeTimes = m_targets.scrapeTimesByReplica(answer);
    for (const auto& [name, times] : scrapeTimes) {
        if (m_replicas.size() < mostReplicas || m_replicas.contains(name))
            m_replicas.try_emplace(name, m_series, m_requests).first->second.log.add(times);
    }
    for (auto& [name, replica] : m_replicas) {
        for (const auto& outcome : replica.log.takeOutcomes(settled))
            enqueue(replica, outcome, scrapeTimes[name]);
        m_lastScrape = std::max(m_lastScrape, replica.log.lastScrape());
        dropOutcomesBeforeRun(replica);
    }
}

/// The least multiple of the store's interval that is not too short.
Duration Scrapes::usedIntervalFor(Duration interval) const
{
    return interval > 0s && interval < m_shortestInterval ? ((m_shortestInterval - 1ms) / interval + 1) * interval
                                                          : interval;
}

void Scrapes::enqueue(Replica& replica, const ScrapeOutcome& outcome, const ScrapeTimes& times) const
{
    const bool isScrape = outcome.kind == Outcome::Scraped;
    const auto usedInterval = usedIntervalFor(outcome.interval);
    if (isScrape && usedInterval > outcome.interval && outcome.time > m_origin && replica.lastUsed
        && outcome.time - *replica.lastUsed < usedInterval - outcome.interval / 2)
        return;
    replica.lastUsed = isScrape ? std::optional(outcome.time) : std::nullopt;
    const auto start = times.processStarts.find(outcome.copy);
    replica.queue.entries.push_back(
        {outcome, start != times.processStarts.end() ? start->second->valueAt(outcome.time) : std::nullopt, isScrape});
}

void Scrapes::dropOutcomesBeforeRun(Replica& replica) const
{
    auto& entries = replica.queue.entries;
    const auto isSample = [](const ScrapeQueue::Entry& entry) { return entry.outcome.kind != Outcome::Missing; };
    const auto lastBefore = std::find_if(entries.rbegin(), entries.rend(), [&](const ScrapeQueue::Entry& entry) {
        return isSample(entry) && entry.outcome.time <= m_origin;
    });
    if (lastBefore != entries.rend())
        entries.erase(entries.begin(), std::prev(lastBefore.base()));
    // One that fell silent long before the run is no part of it.
    const auto silentBefore = m_origin - 3 * replica.log.schedule().interval() - 15s;
    if (!replica.isRoute && std::ranges::none_of(entries, [&](const ScrapeQueue::Entry& entry) {
            return isSample(entry) && entry.outcome.time >= silentBefore;
        }))
        entries.clear();
}

std::optional<Scrapes::Query> Scrapes::nextQuery(WallTime until, qint64 bytes) const
{
    Query query;
    WallTime first = WallTime::max();
    for (const auto& [name, replica] : m_replicas) {
        const auto piece = replica.queue.nextPiece(until, bytes);
        if (!piece)
            continue;
        // Replicas share a query as long as its answer is known to stay small enough.
        const Duration length = std::max(query.time, piece->last) - std::min(first, piece->first);
        auto size = piece->isProbe ? std::nullopt : replica.queue.bytesFor(length);
        for (auto other = query.pieces.begin(); size && other != query.pieces.end(); ++other)
            *size += *m_replicas.at(other->first).queue.bytesFor(length);
        if (!query.pieces.empty() && (!size || *size > bytes))
            continue;
        first = std::min(first, piece->first);
        query.time = std::max(query.time, piece->last);
        query.bytes = size.value_or(0);
        query.selection.names += piece->selection.names;
        query.selection.matchers = piece->selection.matchers;
        query.pieces.emplace(name, *piece);
        if (!size)
            break;
    }
    if (query.pieces.empty())
        return std::nullopt;
    query.selection.names.removeDuplicates();
    query.selection.matchers += matchersOfCopies(query.pieces);
    // Stores differ in whether a range has the samples at its very ends.
    query.time = std::min(query.time + 1ms, until);
    query.selection.length = query.time - first + 1ms;
    return query;
}

void Scrapes::takeSamples(const Query& query, const Answer& samples)
{
    auto byCopy = m_targets.seriesByCopy(samples);
    for (const auto& [name, piece] : query.pieces)
        m_replicas.at(name).queue.take(piece, byCopy[piece.copy], !samples.partial.isEmpty());
}

TimedFacts Scrapes::takeFacts(WallTime until, WallTime settled)
{
    // All new replicas become routes together, or the first would for a moment look like the only one.
    std::multimap<WallTime, std::pair<QString, ScrapeQueue::Entry>> due;
    for (auto& [name, replica] : m_replicas) {
        auto& entries = replica.queue.entries;
        for (; !entries.empty() && entries.front().outcome.time <= until; entries.pop_front()) {
            const auto time = entries.front().outcome.time;
            if (!std::exchange(replica.isRoute, true))
                replica.interval = usedIntervalFor(entries.front().outcome.interval);
            due.emplace(time, std::pair(name, std::move(entries.front())));
        }
    }

    TimedFacts facts;
    for (auto& [time, each] : due) {
        auto& [name, entry] = each;
        const Instant instant = instantOf(time);
        m_replicas.at(name).interval = usedIntervalFor(entry.outcome.interval);
        updateRoutes(instant, facts);
        if (entry.scrape && std::exchange(m_replicas.at(name).offers, entry.offers) != entry.offers)
            facts.push_back({instant, MetricsOffered{{m_series.component().source, name}, entry.offers}});
        // The analysis adds half a second to a Date header, which is rounded down. This time is exact, so that is taken
        // off first.
        facts.push_back(
            {instant,
             entry.scrape
                 ? Scraped{{m_series.component().source, name}, instant, time - 500ms, std::move(*entry.scrape)}
                 : Fact(failureOf(name, entry))});
    }

    m_settled = settled;
    m_targets.forgetUnseenSince(settled - 2 * forgetAfter);
    const auto forgotten = std::erase_if(
        m_replicas, [&](const auto& entry) { return settled - forgetAfter > entry.second.log.schedule().overdue(); });
    if (forgotten > 0)
        updateRoutes(instantOf(settled), facts);
    sortByTime(facts);
    return facts;
}

SourceFailed Scrapes::failureOf(const QString& name, const ScrapeQueue::Entry& entry) const
{
    const auto& component = m_series.component();
    const auto& outcome = entry.outcome;
    SourceFailed failure{.target = {component.source, name}, .since = instantOf(outcome.due)};
    switch (outcome.kind) {
    case Outcome::Scraped:
        failure.cause = GapCause::Malformed;
        if (entry.hasTooManySeries) {
            failure.detail = "it has more than " + formatNumber(double(m_series.recorded().seriesLimit()))
                             + " series that Leaseline keeps";
            failure.nextStep = "Drop some of them in the store's relabelling rules, or leave it out with --components.";
            break;
        }
        failure.detail = "Prometheus may have given only part of its series";
        failure.nextStep =
            "Mend the store. If it is VictoriaMetrics, or fed by remote write, raise --prometheus-delay.";
        failure.upstream = true;
        break;
    case Outcome::Down:
        failure.cause = GapCause::Unreachable;
        failure.detail = "Prometheus could not scrape it: up is 0";
        failure.nextStep = QString("The store's page of targets has the reason. If it never works, check the %1's %2.")
                               .arg(component.noun, component.inStores.listenFlag);
        break;
    case Outcome::NoMetrics:
        failure.cause = GapCause::Empty;
        failure.detail = QString("Prometheus scraped it, and has no %1 metrics of it").arg(component.noun);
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
    for (const auto& [name, replica] : m_replicas) {
        if (replica.isRoute)
            routes.push_back({.name = name,
                              .kind = RouteKind::Prometheus,
                              .address = m_address,
                              .isHost = true,
                              .interval = replica.interval});
    }
    if (std::exchange(m_routes, routes) == routes)
        return;
    // A sample that comes late must not put this list before an older one.
    m_routesSince = std::max(m_routesSince, time);
    facts.push_back({m_routesSince, RoutesFound{routes, m_series.component().source}});
}

std::optional<Duration> Scrapes::interval() const
{
    std::optional<Duration> shortest;
    for (const auto& [name, replica] : m_replicas) {
        if (const auto interval = replica.log.interval(); interval > 0s)
            shortest = std::min(shortest.value_or(interval), interval);
    }
    return shortest;
}

std::optional<WallTime> Scrapes::nextDue() const
{
    std::optional<WallTime> earliest;
    for (const auto& [name, replica] : m_replicas) {
        const auto& schedule = replica.log.schedule();
        if (!schedule.isKnown() || !schedule.last())
            return std::nullopt;
        earliest = std::min(earliest.value_or(WallTime::max()), *schedule.last() + schedule.interval());
    }
    return earliest;
}

std::optional<WallTime> Scrapes::unscrapedSince() const
{
    const auto every = interval();
    if (!every || m_settled < m_lastScrape + 4 * *every)
        return std::nullopt;
    return m_lastScrape + 2 * *every;
}

} // namespace leaseline::prometheus
