#pragma once

#include "model/base/runclock.h"
#include "model/collect/common/sequencer.h"
#include "model/collect/common/settings.h"
#include "model/kube/config/kubeconfig.h"
#include "model/observation/observation.h"

#include <set>

namespace leaseline::collect {

/// One run's collectors. It lives on one thread, and turns a cluster into a stream of observations.
class Collection : public QObject {
    Q_OBJECT

public:
    Collection(kube::ClusterAccess access, Settings settings, RunClock::Source clock = RunClock::system());
    ~Collection() override;

    void start();
    /// Reports the pod watch's last interval and then the end of the run. No observation follows that.
    void stop();
    /// Samples every source out of turn, so that a range can begin or end here. `sampled` follows.
    void sampleNow();
    /// Does the same at the time of a mark, if that is within 2 s of the present.
    void sampleAt(Instant mark);
    void trustSchedulerPods();

signals:
    void observed(const leaseline::Observation& observation);
    /// Each source has had its first answer or failure.
    void ready();
    /// Each source that worked at the last `sampleNow` has answered or failed since.
    void sampled();

private:
    struct Collectors;

    void observe(Fact fact);
    void observeAt(Instant time, Fact fact);
    void send(const Observations& observations);
    void passOn(const Fact& fact);
    void noteFirstAnswers(const Fact& fact);
    void noteSample(const Fact& fact);
    /// Emits `ready` once the watches have opened. Only then is it known whether a gateway buffers them.
    void announceReady();

    kube::ClusterAccess m_access;
    Settings m_settings;
    RunClock m_clock;
    std::unique_ptr<Collectors> m_collectors;
    Sequencer m_sequencer{m_settings.lateness()};
    std::vector<Target> m_unanswered;
    std::set<Target> m_answered;
    bool m_isReady = false;
    std::set<Target> m_failing;
    std::vector<Target> m_unsampled;
    Instant m_samplingSince;
    bool m_nodesAnswered = false;
};

} // namespace leaseline::collect
