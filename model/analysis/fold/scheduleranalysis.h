#pragma once

#include "model/analysis/fold/processes.h"
#include "model/metrics/schedulerindex.h"
#include "model/timeline/timeline.h"

#include <set>

namespace leaseline::analysis {

/// Follows the leader through the replicas' scrapes: its latency, its queues, and the gaps in them.
class SchedulerAnalysis {
public:
    explicit SchedulerAnalysis(Timeline& timeline)
        : m_timeline(timeline)
    {
    }

    /// By the scheduler's own counter of attempts that ended in a bind.
    struct CountedBinds {
        Span span;
        double binds = 0;
    };

    void add(const SchedulersFound& found, Instant time);
    std::optional<CountedBinds> add(const SchedulerScraped& scraped, Instant time);
    void add(const SourceFailed& failure, Instant time);
    /// Works out anew who leads. Any change to the Leases calls for it.
    void chooseLeader(Instant time);

private:
    struct Replica {
        Processes processes;
        std::optional<metrics::SchedulerIndex> index;
        /// The Lease's holder when it began to claim the lead.
        QString claimedUnder;
        bool wasSlow = false;
    };

    /// Moves the route to `otherRoutes` if it must, and returns whether it is there.
    bool setAsideIfOther(const QString& name, const metrics::SchedulerIndex& index);
    void noteReturn(const SchedulerRoute& route, Instant time);
    void countIncrease(ScrapeInterval& interval, const SchedulerScraped& scraped, const metrics::SchedulerIndex& index,
                       const Processes::Increase& increase, bool leads);
    QString findLeader() const;
    void noteState(const SchedulerScraped& scraped, Replica& replica, const Processes::Step& step, Instant time);
    void chart(const ScrapeInterval& interval, const metrics::Histogram& attempts, bool leads);
    void chartQueues(ScrapeInterval& interval, const metrics::SchedulerIndex& index, metrics::Values values);
    void explainMissingLeader(Instant since);
    void leaderFailed(SourceFailed failure);
    void interruptLines();

    Timeline& m_timeline;
    std::map<QString, Replica> m_replicas;
    /// When each route went that is gone.
    std::map<QString, Instant> m_routesGone;
    /// The names and addresses of other schedulers.
    std::set<std::pair<QString, QString>> m_others;
    QString m_holder;
    /// When the leader's route or the Lease's holder last changed.
    Instant m_leaderSince;
    /// The earliest that the present holder can have begun to schedule.
    Instant m_termBegan;
};

} // namespace leaseline::analysis
