#pragma once

#include "model/collect/watch/creationlag.h"
#include "model/collect/watch/podledger.h"
#include "model/collect/watch/podrows.h"
#include "model/collect/watch/sheddingwatch.h"
#include "model/collect/watch/startledger.h"
#include "model/collect/watch/watchcollector.h"

namespace leaseline::collect {

/// Watches the pods that do not run yet or, without `Settings::podStartup`, those that have no node yet. That gives the
/// backlog, the binds and the waits even when no scheduler can be scraped. Each event is timed when it arrives.
class PodCollector final : public WatchCollector {
public:
    explicit PodCollector(const Context& context);

    /// Reports the interval so far, so that nothing is lost when the run ends.
    void flush(bool isLast = false);

private:
    void listBegan() override;
    void listed(const kube::Json& object) override;
    void listEnded() override;
    void changed(Change change, const kube::Json& object, bool replayed) override;
    void alive(std::optional<Duration> lateness) override;
    void failed(const kube::Failure& failure, Instant since) override;
    void fellBehind(const kube::Failure& failure, Instant since) override;
    void bufferingChanged() override;
    void overrun(double eventsPerSecond) override;
    SeenPod seenPodOf(const kube::Json& object, Change change);
    void takeRow(Change change, const kube::Json& table, bool replayed);
    /// Gives whether the pod is new.
    bool take(Change change, SeenPod pod, bool replayed);
    void measureLag(const kube::Json& pod, Instant arrival);

    PodList m_listed;
    PodLedger m_ledger;
    std::optional<StartLedger> m_starts;
    PodRows m_rows;
    std::unique_ptr<SheddingWatch> m_shedding;
    /// The pods in flight have yet to be made known to `m_rows`.
    bool m_expectsRows = false;
    QString m_schedulerOfRows;
    /// The one with most of the recent events, if one has most, and by how many it leads.
    QString m_busiestScheduler;
    int m_schedulersLead = 0;
    Instant m_namesDue{10s};
    CreationLag m_creationLag;
    /// How far the watch was behind during the present interval.
    std::optional<Duration> m_worstLag;
    std::optional<Duration> m_lastLag;
    /// When the watch last listed or proved itself alive.
    Instant m_lastAliveAt;
    /// Runs while the watch works.
    QTimer m_intervalTimer;
};

} // namespace leaseline::collect
