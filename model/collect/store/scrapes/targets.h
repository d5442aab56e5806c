#pragma once

#include "model/collect/store/client/answer.h"
#include "model/metrics/scrape.h"

#include <set>

namespace leaseline::prometheus {

/// A series' name and the labels that the scheduler gave it. The labels that the store added are left out, because they
/// can change while a process runs.
metrics::SeriesKey schedulersKeyOf(const TimeSeries& series);

/// When a store scraped one scheduler.
///
/// Several jobs, or several replicas of a store, may scrape the same process, so the store may have its series several
/// times. Each such set of series is called a "copy", and is identified by the labels that the store added.
struct ScrapeTimes {
    /// When each copy has samples of the scheduler's own metrics.
    std::map<Labels, std::set<WallTime>> copies;
    /// Each `up` series of its host.
    std::vector<const TimeSeries*> up;
};

/// Works out which scheduler each of a store's series belongs to. Once a copy has been given to a scheduler, it stays
/// with it.
class Targets {
public:
    /// By the scheduler's name. The result points into the answer.
    std::map<QString, ScrapeTimes> scrapeTimesByScheduler(const Answer& answer);
    /// By copy. Series of no copy that `scrapeTimesByScheduler` has seen are left out.
    std::map<Labels, std::vector<const TimeSeries*>> seriesByCopy(const Answer& samples) const;
    void forgetUnseenSince(WallTime time);

private:
    struct Copy {
        QString scheduler;
        WallTime seen;
        /// In Unix time, as of `seen`.
        std::optional<double> processStart;
    };

    QString hostFor(const Labels& labels) const;
    QString nameFor(const Labels& labels, const Copy& copy) const;

    std::map<Labels, Copy> m_copies;
};

} // namespace leaseline::prometheus
