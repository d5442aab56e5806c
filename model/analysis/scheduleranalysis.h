#pragma once

#include "model/analysis/processes.h"
#include "model/analysis/timeline.h"
#include "model/metrics/schedulerindex.h"

namespace leaseline::analysis {

/// Follows the leader through the replicas' scrapes: its latency, its queues, and the gaps in them.
class SchedulerAnalysis {
public:
    explicit SchedulerAnalysis(Timeline& timeline)
        : m_timeline(timeline)
    {
    }

    void add(const SchedulersFound& found, Instant time);
    void add(const SchedulerScraped& scraped, Instant time);
    void add(const SourceFailed& failure, Instant time);
    /// Works out anew who leads. Any change to the Leases calls for it.
    void chooseLeader(Instant time);

private:
    struct Replica {
        Processes processes;
        std::optional<metrics::SchedulerIndex> index;
        /// The Lease's holder when it began to claim the lead.
        QString claimedUnder;
    };

    QString findLeader() const;
    void noteState(const SchedulerScraped& scraped, Replica& replica, const Processes::Step& step, Instant time);
    void chart(const ScrapeInterval& interval, const metrics::Histogram& attempts, bool leads);
    void chartQueues(ScrapeInterval& interval, const metrics::SchedulerIndex& index, metrics::Values values);
    void explainMissingLeader(Instant since);
    void leaderFailed(SourceFailed failure);
    void interruptLines();

    Timeline& m_timeline;
    std::map<QString, Replica> m_replicas;
    QString m_holder;
    /// When the leader's route or the Lease's holder last changed.
    Instant m_leaderSince;
    /// The earliest that the present holder can have begun to schedule.
    Instant m_termBegan;
};

} // namespace leaseline::analysis
