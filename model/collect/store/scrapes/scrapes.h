#pragma once

#include "model/collect/store/scrapes/assembler.h"
#include "model/collect/store/scrapes/scrapelog.h"
#include "model/observation/observation.h"

namespace leaseline::prometheus {

/// A fact and its time. That may be before the start of the run, and the `Sequencer` then moves it to the start.
struct TimedFact {
    Instant time;
    Fact fact;
};
using TimedFacts = std::vector<TimedFact>;

void sortByTime(TimedFacts& facts);

/// Puts a store's raw samples back together into the scrapes that they came from, as if we had made those.
class Scrapes {
public:
    /// `address` is the store's, for the routes.
    explicit Scrapes(QString address)
        : m_address(std::move(address))
    {
    }

    /// What the store's clock read at the run's start.
    void setOrigin(WallTime origin) { m_origin = origin; }
    Instant instantOf(WallTime time) const { return Instant(time - m_origin); }

    /// The first step of a read. From the answer to `scrapeTimesSelection`, it notes which scrapes the store has and
    /// which failed. One that was overdue before `settled` counts as missing. Returns the time of the oldest scrape
    /// whose samples `take` needs, if there is one.
    std::optional<WallTime> takeScrapeTimes(const Answer& answer, WallTime settled);
    /// The second step. Returns each scrape or failure that has been noted and not yet returned. Of those before the
    /// start of the run, it returns only the last.
    TimedFacts take(const Answer& samples, WallTime settled);

    const std::vector<ScrapeRoute>& routes() const { return m_routes; }
    /// The shortest interval at which any scheduler is scraped.
    std::optional<Duration> interval() const;
    /// If no scheduler has been scraped for several intervals, returns when the next scrape became overdue.
    std::optional<WallTime> unscrapedSince() const;

private:
    struct Scheduler {
        ScrapeLog log;
        /// They wait here until their samples have been read.
        std::vector<ScrapeOutcome> outcomes;
        Assembler assembler;
        bool isRoute = false;
        /// The interval that is reported in its route.
        Duration interval = 0s;
    };

    void dropOutcomesBeforeRun(Scheduler& scheduler) const;
    SourceFailed failureOf(const QString& name, const ScrapeOutcome& outcome) const;
    void updateRoutes(Instant time, TimedFacts& facts);

    QString m_address;
    WallTime m_origin;
    Targets m_targets;
    std::map<QString, Scheduler> m_schedulers;
    WallTime m_lastScrape;
    WallTime m_settled;
    std::vector<ScrapeRoute> m_routes;
    Instant m_routesSince = Instant::min();
};

} // namespace leaseline::prometheus
