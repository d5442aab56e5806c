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
    };
    /// A route's name, and the number of a process at that address.
    using Process = std::pair<QString, int>;

    std::vector<Chart> chartsOf(catalog::Scope scope);
    /// Gives whether it added any. Without a process, the chart is the leader's.
    bool addPoints(Chart& chart, const ReplicaScrape& current, Span span, const Process* process) const;
    QString seriesNameOf(const QString& line, const Process* process) const;
    void chartOfLeader(Chart& chart, const ReplicaScrape& current, bool isLongEnough) const;
    static void interrupt(Chart& chart, bool onlyWithoutNewPoint = false);

    const catalog::Component& m_component;
    const Timeline& m_timeline;
    FamilyWriter m_families;
    std::vector<Chart> m_leaderCharts = chartsOf(catalog::Scope::Leader);
    std::map<Process, std::vector<Chart>> m_replicaCharts;
};

} // namespace leaseline::analysis
