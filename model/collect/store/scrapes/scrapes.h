#pragma once

#include "model/collect/store/scrapes/scrapequeue.h"
#include "model/observation/observation.h"

namespace leaseline::prometheus {

/// A fact and its time. That may be before the start of the run, and the `Sequencer` then moves it to the start.
struct TimedFact {
    Instant time;
    Fact fact;
};
using TimedFacts = std::vector<TimedFact>;

void sortByTime(TimedFacts& facts);

/// Puts a store's raw samples of one component back together into the scrapes that they came from, as if we had made
/// those. A read has three steps: `takeScrapeTimes`, then `nextQuery` and `takeSamples` until nothing is left, and
/// `takeFacts`.
class Scrapes {
public:
    struct Query {
        Selection selection;
        WallTime time;
        /// About how large the answer will be. 0 if that is unknown.
        qint64 bytes = 0;
        /// By replica.
        std::map<QString, ScrapeQueue::Piece> pieces;
    };

    /// `address` is the store's, for the routes.
    Scrapes(const ComponentSeries& series, const Hosts& hosts, Requests& requests, QString address);

    /// What the store's clock read at the run's start.
    void setOrigin(WallTime origin) { m_origin = origin; }
    /// If the store scrapes more often than this, some of its scrapes are skipped.
    void setShortestInterval(Duration interval) { m_shortestInterval = interval; }

    /// Gives up on the scrapes before this time that a failed read has left behind.
    void dropBefore(WallTime time);
    /// From the answer to `scrapeTimesSelection`, it notes which scrapes the store has and which failed. One that was
    /// overdue before `settled` counts as missing.
    void takeScrapeTimes(const Answer& answer, WallTime settled);
    /// Asks for samples of the scrapes up to `until`, in an answer of about `bytes` at most, unless a single scrape is
    /// larger. Nothing if all have been read.
    std::optional<Query> nextQuery(WallTime until, qint64 bytes) const;
    void takeSamples(const Query& query, const Answer& samples);
    /// Returns each scrape or failure up to `until` that has not been returned yet. Of those before the start of the
    /// run, it returns only the last.
    TimedFacts takeFacts(WallTime until, WallTime settled);

    const std::vector<ScrapeRoute>& routes() const { return m_routes; }
    /// The shortest interval at which any replica is scraped.
    std::optional<Duration> interval() const;
    /// When the store is next due to scrape a replica. Nothing while an interval is unknown.
    std::optional<WallTime> nextDue() const;
    /// If no replica has been scraped for several intervals, returns when the next scrape became overdue.
    std::optional<WallTime> unscrapedSince() const;

private:
    struct Replica {
        Replica(const ComponentSeries& series, Requests& requests)
            : queue(series, requests)
        {
        }

        ScrapeLog log;
        ScrapeQueue queue;
        /// The last scrape that was not skipped, unless a failure came after it.
        std::optional<WallTime> lastUsed;
        std::vector<MetricOffer> offers;
        bool isRoute = false;
        /// The interval that is reported in its route.
        Duration interval = 0s;
    };

    Instant instantOf(WallTime time) const { return Instant(time - m_origin); }
    Duration usedIntervalFor(Duration interval) const;
    void enqueue(Replica& replica, const ScrapeOutcome& outcome, const ScrapeTimes& times) const;
    void dropOutcomesBeforeRun(Replica& replica) const;
    SourceFailed failureOf(const QString& name, const ScrapeQueue::Entry& entry) const;
    void updateRoutes(Instant time, TimedFacts& facts);

    const ComponentSeries& m_series;
    Requests& m_requests;
    QString m_address;
    WallTime m_origin;
    Duration m_shortestInterval = 0s;
    Targets m_targets;
    std::map<QString, Replica> m_replicas;
    WallTime m_lastScrape;
    WallTime m_settled;
    std::vector<ScrapeRoute> m_routes;
    Instant m_routesSince = Instant::min();
};

} // namespace leaseline::prometheus
