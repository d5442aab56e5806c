#pragma once

#include "model/analysis/fold/processes.h"
#include "model/timeline/timeline.h"

#include <set>

namespace leaseline::analysis {

/// One scrape, with what is known of its replica and of the time since that process last answered.
struct ReplicaScrape {
    const Scraped& scraped;
    const catalog::ScrapeIndex& index;
    Processes::Step step;
    /// It ends with the scrape. For a leader it starts no earlier than its term, and without an increase it is empty.
    Span span;
    bool leads = false;
    /// The counters rose by `increase()` in the span. The first scrape of a process that was there before us has none.
    bool hasIncrease = false;
    /// No gap lies in the span. If one does, the increase is good only for totals.
    bool timed = false;
    /// Neither of the two scrapes was slow. A slow one may have read the counters at any time, and so gives no rate.
    bool hasRate = false;

    metrics::Values values() const { return scraped.scrape.values; }
    metrics::Values increase() const { return step.increase->values; }
};

/// Turns one component's scrapes into series, as its rows in the catalogue of metrics say.
class ScrapeCharts {
public:
    ScrapeCharts(const catalog::Component& component, const Timeline& timeline, FamilyWriter families);

    /// `sharesProcess` says that the route's process also runs other components.
    void chartReplica(const ReplicaScrape& current, bool sharesProcess);
    void chartLeader(const ReplicaScrape& current);

    void interruptReplica(const QString& route);
    void interruptLeader();

private:
    void chartOfReplica(const catalog::Metric& row, const ReplicaScrape& current, Span span);
    void chartOfLeader(const catalog::Metric& row, const ReplicaScrape& current, bool isLongEnough);

    const catalog::Component& m_component;
    const Timeline& m_timeline;
    FamilyWriter m_families;
    std::vector<const catalog::Metric*> m_leaderRows;
    std::vector<const catalog::Metric*> m_replicaRows;
    /// The names of the series that each process has in each family, by its route and its number there.
    std::map<std::pair<QString, int>, std::map<MetricId, std::set<QString>>> m_lines;
};

} // namespace leaseline::analysis
