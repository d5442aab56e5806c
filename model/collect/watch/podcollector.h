#pragma once

#include "model/collect/watch/creationlag.h"
#include "model/collect/watch/podledger.h"
#include "model/collect/watch/watchcollector.h"

namespace leaseline::collect {

/// Watches the pods that have no node: the second witness, which needs no scheduler to answer.
class PodCollector final : public WatchCollector {
public:
    explicit PodCollector(const Context& context);

    /// Reports the interval so far, so that nothing is lost when the run ends.
    void flush();

private:
    void listBegan() override { m_listed.clear(); }
    void listed(const kube::Json& object) override;
    void listEnded() override;
    void changed(Change change, const kube::Json& object, bool replayed) override;
    void alive(std::optional<Duration> lateness) override;
    void failed(const kube::Failure& failure, Instant since) override;
    void fellBehind(const kube::Failure& failure, Instant since) override;
    void bufferingChanged() override;
    void noteCreation(const kube::Json& pod, Instant arrival);

    std::vector<PodSighting> m_listed;
    PodLedger m_ledger;
    CreationLag m_creationLag;
    /// Of the interval under way.
    std::optional<Duration> m_worstLag;
    std::optional<Duration> m_lastLag;
    /// When the watch last listed or proved itself alive.
    Instant m_provedAt;
    /// Runs while the watch works.
    QTimer m_intervals;
};

} // namespace leaseline::collect
