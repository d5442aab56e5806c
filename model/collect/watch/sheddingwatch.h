#pragma once

#include "model/collect/common/context.h"
#include "model/kube/watch/listwatch.h"

namespace leaseline::collect {

/// While it exists, the pod watch takes only table rows, which are a few hundred bytes whatever a pod's size. A row
/// does not name its scheduler, so that watch is narrowed to one scheduler's pods. The others' come whole, by this one.
class SheddingWatch final : public kube::WatchListener {
public:
    /// `pods` is the listener of `main`, and gets this watch's events too. `carried` is how many whole pods a second
    /// got through.
    SheddingWatch(const Context& context, kube::ListWatch& main, kube::WatchListener& pods, kube::WatchSpec spec,
                  QString schedulerName, double carried);

    const QString& schedulerName() const { return m_schedulerName; }
    bool hasFailed() const { return m_hasFailed; }
    void noteRow() { ++m_rows; }
    /// Call it about once a second. Gives whether the link would have carried whole pods for a good while.
    bool isNeedless(Instant now);

private:
    void listBegan() override { m_main.listAgain(); }
    void listed(const kube::Json& /*object*/) override {}
    void listEnded() override {}
    void changed(Change change, const kube::Json& object, bool replayed) override;
    void alive(std::optional<Duration> lateness) override;
    void failed(const kube::Failure& failure, Instant since) override;

    RunClock& m_clock;
    kube::ListWatch& m_main;
    kube::WatchListener& m_pods;
    QString m_schedulerName;
    double m_carried;
    kube::ListWatch m_others;
    bool m_hasFailed = false;
    int m_rows = 0;
    Instant m_countedSince;
    Instant m_lastBusy;
};

} // namespace leaseline::collect
