#pragma once

#include "model/analysis/fold/scrapecharts.h"

namespace leaseline::analysis {

/// Keeps what is particular to schedulers: their profiles, and their attempts and queues between each two scrapes.
class SchedulingAnalysis {
public:
    SchedulingAnalysis(const Timeline& timeline, Scheduling& scheduling)
        : m_timeline(timeline)
        , m_scheduling(scheduling)
    {
    }

    /// Whether the scrape is a second scheduler's: its pod holds another Lease, or it shows other profiles than ours,
    /// while ours leads elsewhere.
    bool isOfOtherScheduler(const Scraped& scraped);
    /// Gives the binds that the scheduler's own counter shows since its last scrape, if that time had no gap.
    std::optional<double> add(const ReplicaScrape& current);

private:
    const QStringList& profilesIn(const Scraped& scraped);
    void countIncrease(ScrapeInterval& interval, const ReplicaScrape& current);

    const Timeline& m_timeline;
    Scheduling& m_scheduling;
    /// For each route, its last layout and the profiles in that.
    std::map<QString, std::pair<std::shared_ptr<const metrics::Layout>, QStringList>> m_profiles;
};

} // namespace leaseline::analysis
