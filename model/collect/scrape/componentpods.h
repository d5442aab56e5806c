#pragma once

#include "model/collect/common/context.h"
#include "model/kube/tunnel/tunnel.h"
#include "model/kube/watch/listwatch.h"

#include <map>

namespace leaseline::collect {

struct SchedulerPod {
    kube::PodPort port;
    QString node;
    bool hostNetwork = false;
    bool isMirror = false;

    bool operator==(const SchedulerPod&) const = default;
};

/// The port that the pod declares: its `--secure-port`, else that of its probes, else its only container port,
/// else the default.
SchedulerPod schedulerPodOf(const kube::Json& pod);

/// Follows the scheduler pods that one label selects.
class SchedulerPods final : public kube::WatchListener {
public:
    struct Handlers {
        std::function<void()> changed;
        std::function<void(const kube::Failure&, Instant since)> failed;
    };

    SchedulerPods(const Context& context, kube::WatchSpec spec, Handlers handlers);

    /// By name. Pods that have no node yet, or have ended for good, are left out.
    const std::map<QString, SchedulerPod>& pods() const { return m_pods; }

private:
    void listBegan() override { m_listed.clear(); }
    void listed(const kube::Json& object) override;
    void listEnded() override;
    void changed(Change change, const kube::Json& object, bool replayed) override;
    void alive(std::optional<Duration> /*lateness*/) override { m_handlers.changed(); }
    void failed(const kube::Failure& failure, Instant since) override { m_handlers.failed(failure, since); }

    Handlers m_handlers;
    std::map<QString, SchedulerPod> m_listed;
    std::map<QString, SchedulerPod> m_pods;
    kube::ListWatch m_watch;
};

} // namespace leaseline::collect
