#pragma once

#include "model/observation/observation.h"
#include "model/prometheus/answer.h"
#include "model/prometheus/beat.h"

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

    /// From a few series: the time of the oldest scrape that `take` still needs, if there is one.
    std::optional<WallTime> oldestNeeded(const Answer& pulse);
    /// Gives each scrape once, and of those before the run's start only the last. Any that was due before `until`
    /// and is not there becomes a failure.
    TimedFacts take(const Answer& samples, WallTime until);

    const std::vector<SchedulerRoute>& routes() const { return m_routes; }
    /// The shortest that a scheduler is scraped at.
    std::optional<Duration> interval() const;

private:
    struct Scheduler {
        /// Two jobs, or the two stores of a pair, may scrape one process. Only one copy counts.
        QString copy;
        Beat beat;
        bool isSilent = false;
        bool isRoute = false;
        /// The last that was whole.
        metrics::Scrape last;
        int tornInARow = 0;
    };
    /// One scheduler's share of an answer.
    struct Share {
        std::vector<const TimeSeries*> series;
        /// Of the scrapes that are new.
        std::vector<WallTime> times;
    };

    std::map<QString, Share> shareOut(const Answer& answer);
    void takeShare(const QString& name, const Share& share, bool isPartial, TimedFacts& facts);
    SourceFailed silenceOf(const QString& name) const;
    void updateRoutes(Instant time, TimedFacts& facts);

    QString m_address;
    WallTime m_origin;
    std::map<QString, Scheduler> m_schedulers;
    std::vector<SchedulerRoute> m_routes;
};

} // namespace leaseline::prometheus
