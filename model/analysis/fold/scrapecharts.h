#pragma once

#include "model/analysis/fold/processes.h"
#include "model/timeline/timeline.h"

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
    /// The requested metrics could not be read from the scrape before, so their increase may be from any time.
    bool followsUnreadRequests = false;
    bool isAtFrontDoor = false;
    /// Its process also runs other components.
    bool sharesProcess = false;

    /// Its name in `ComponentState::processes`.
    QString replica() const { return lineOfProcess(scraped.target.name, isAtFrontDoor ? step.replica : 0); }
    metrics::Values values() const { return scraped.scrape.values; }
    metrics::Values increase() const { return step.increase->values; }
};

/// Turns one component's scrapes into series, as its rows in the catalogue of metrics say.
class ScrapeCharts {
public:
    ScrapeCharts(const catalog::Component& component, const Timeline& timeline, FamilyWriter families);

    void chartReplica(const ReplicaScrape& current);
    void chartLeader(const ReplicaScrape& current);

    /// A row with lines for each replica, beside the catalogue's.
    void addReplicaRow(const catalog::Metric& row);

    void interruptReplica(const QString& route);
    void interruptLeader();

private:
    /// The lines that one row has drawn for the leader, or for one process.
    struct Chart {
        struct Line {
            /// A value of the row's `splitBy`, or the name of a quantile.
            QString key;
            Series* series = nullptr;
            bool hasNewPoint = false;
        };

        const catalog::Metric* row = nullptr;
        Family* family = nullptr;
        std::vector<Line> lines;
        /// For a replica's chart, that replica's place among those that have answered.
        std::optional<int> number;
    };
    /// A route's name, and the number of a process at that address.
    using Process = std::pair<QString, int>;

    std::vector<Chart> chartsOf(catalog::Scope scope, std::optional<int> number = {});
    /// Gives whether it added any.
    static bool addPoints(Chart& chart, const ReplicaScrape& current, Span span);
    static Series& seriesOf(Chart& chart, const QString& line, const ReplicaScrape& current);
    void chartOfLeader(Chart& chart, const ReplicaScrape& current, bool isLongEnough) const;
    static void interrupt(Chart& chart, bool onlyWithoutNewPoint = false);

    const catalog::Component& m_component;
    const Timeline& m_timeline;
    FamilyWriter m_families;
    std::vector<const catalog::Metric*> m_rows = catalog::scrapedMetricsOf(m_component.source);
    std::vector<Chart> m_leaderCharts = chartsOf(catalog::Scope::Leader);
    std::map<Process, std::vector<Chart>> m_replicaCharts;
};

} // namespace leaseline::analysis
