#pragma once

#include "model/collect/store/scrapes/componentseries.h"
#include "model/collect/store/scrapes/hosts.h"

#include <set>

namespace leaseline::prometheus {

/// When a store scraped one replica.
///
/// Several jobs, or several replicas of a store, may scrape the same process, so the store may have its series several
/// times. Each such set of series is called a "copy", and is identified by the labels that the store added.
struct ScrapeTimes {
    /// When each copy has samples of one of the component's signatures.
    std::map<Labels, std::set<WallTime>> copies;
    /// The process's start time, in the copies that have it.
    std::map<Labels, const TimeSeries*> processStarts;
    /// Each `up` series of its host.
    std::vector<const TimeSeries*> up;
};

/// Works out which replica of a component each of a store's series belongs to. Once a copy has been given to a replica,
/// it stays with it.
class Targets {
public:
    Targets(const ComponentSeries& series, const Hosts& hosts)
        : m_series(series)
        , m_hosts(hosts)
    {
    }

    /// By the replica's name. The result points into the answer.
    std::map<QString, ScrapeTimes> scrapeTimesByReplica(const Answer& answer);
    /// By copy. Series of no copy that `scrapeTimesByReplica` has seen are left out.
    std::map<Labels, std::vector<const TimeSeries*>> seriesByCopy(const Answer& samples) const;
    void forgetUnseenSince(WallTime time);

private:
    struct Copy {
        QString replica;
        WallTime seen;
        /// In Unix time, as of `seen`.
        std::optional<double> processStart;
    };

    std::map<Labels, std::set<WallTime>> scrapeTimesIn(const Answer& answer) const;
    void addUpSeries(const Answer& answer, std::map<QString, ScrapeTimes>& scrapeTimes);
    bool looksLikeReplica(const Labels& labels) const;
    QString hostFor(const Labels& labels) const;
    QString replicaInAnotherJob(const Labels& labels, const Copy& copy) const;
    QString nameFor(const Labels& labels, const Copy& copy) const;

    const ComponentSeries& m_series;
    const Hosts& m_hosts;
    std::map<Labels, Copy> m_copies;
    /// The targets of the same jobs that are no copy, such as a replica's other endpoints, and when each was last seen.
    std::map<Labels, WallTime> m_otherTargets;
    /// The jobs that scrape other programs too.
    std::set<QString> m_sharedJobs;
};

} // namespace leaseline::prometheus
