#pragma once

#include "model/collect/store/client/answer.h"
#include "model/metrics/scrape.h"

#include <set>

namespace leaseline::prometheus {

/// A series by its name and the labels that the scheduler gave it. The store's own can change in the life of a process.
metrics::SeriesKey schedulersKeyOf(const TimeSeries& series);

/// What a store shows of its scrapes of one scheduler.
///
/// Several jobs, or the replicas of a store, may scrape one process. Each then has a copy of its series, which is
/// known by the labels that the store added.
struct ScrapeTraces {
    /// When each copy has samples of the scheduler's own metrics.
    std::map<Labels, std::set<WallTime>> copies;
    /// Each `up` series of its host.
    std::vector<const TimeSeries*> up;
};

/// Works out which scheduler each of a store's series belongs to. A copy keeps the name that it got at first sight.
class Targets {
public:
    /// By the scheduler's name. The result points into the answer.
    std::map<QString, ScrapeTraces> tracesIn(const Answer& answer);
    /// By copy. Series of no copy that `tracesIn` has seen are left out.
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
