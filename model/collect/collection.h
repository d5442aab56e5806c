#pragma once

#include "model/base/runclock.h"
#include "model/collect/sequencer.h"
#include "model/collect/settings.h"
#include "model/kube/kubeconfig.h"
#include "model/observation/observation.h"

namespace leaseline::collect {

/// One run's collectors. It lives on one thread, and turns a cluster into a stream of observations.
class Collection : public QObject {
    Q_OBJECT

public:
    Collection(kube::ClusterAccess access, Settings settings, RunClock::Source clock = RunClock::system());
    ~Collection() override;

    void start();
    /// Observes what is still pending, then the run's end. Nothing follows.
    void stop();
    /// Ends the intervals under way, so that what has happened up to now is counted by now.
    void countNow();
    void trustSchedulerPods();
    /// From now until the run ends.
    void collectApiMetrics();

signals:
    void observed(const leaseline::Observation& observation);
    /// Each source has had its first answer or failure.
    void ready();

private:
    struct Collectors;

    void observe(Fact fact);
    void observeAt(Instant time, Fact fact);
    void send(const Observations& observations);
    void passOn(const Fact& fact);
    void noteFirstAnswers(const Fact& fact);

    kube::ClusterAccess m_access;
    Settings m_settings;
    RunClock m_clock;
    std::unique_ptr<Collectors> m_collectors;
    Sequencer m_sequencer{m_settings.lateness()};
    std::vector<Target> m_unanswered;
    bool m_nodesAnswered = false;
};

} // namespace leaseline::collect
