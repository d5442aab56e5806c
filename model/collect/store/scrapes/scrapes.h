#pragma once

#include "model/collect/store/scrapes/assembler.h"
#include "model/collect/store/scrapes/scrapelog.h"
#include "model/observation/observation.h"

namespace leaseline::prometheus {

/// A fact, and when it held. A time before the run's start is moved up by whoever observes it.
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

    /// Notes from a few series which scrapes the store has, and which failed. One that was overdue before `settled`
    /// is missing. Gives the time of the oldest scrape that `take` needs the samples of, if there is one.
    std::optional<WallTime> takeScrapeTimes(const Answer& answer, WallTime settled);
    /// Gives each scrape or failure of the scrape times so far once, and of those before the run's start only the last.
    TimedFacts take(const Answer& samples, WallTime settled);

    const std::vector<ScrapeRoute>& routes() const { return m_routes; }
    /// The shortest that a scheduler is scraped at.
    std::optional<Duration> interval() const;
    /// If all schedulers have gone without a scrape for several intervals: when their next ones were overdue.
    std::optional<WallTime> unscrapedSince() const;

private:
    struct Scheduler {
        ScrapeLog log;
        /// They wait here until their samples have been read.
        std::vector<ScrapeOutcome> outcomes;
        Assembler assembler;
        bool isRoute = false;
        /// As the route has it.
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
