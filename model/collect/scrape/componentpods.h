#pragma once

#include "model/collect/common/context.h"
#include "model/collect/scrape/schedulerpod.h"
#include "model/kube/tunnel/tunnel.h"
#include "model/kube/watch/listwatch.h"

#include <map>

namespace leaseline::collect {

struct ComponentPod {
    kube::PodPort port;
    QString node;
    bool hostNetwork = false;
    bool isMirror = false;
    ContainerInfo container;
    /// Only for a scheduler.
    SchedulerPod scheduler;

    bool operator==(const ComponentPod&) const = default;
};

/// Its port is the one in its command's flag, else that of its probes, else its only container port, else the usual
/// one.
ComponentPod componentPodOf(const kube::Json& pod, const catalog::Component& component);

/// Follows a component's pods, which one label selects.
class ComponentPods final : public kube::WatchListener {
public:
    struct Handlers {
        std::function<void()> changed;
        std::function<void(const kube::Failure&, Instant since)> failed;
    };

    ComponentPods(const Context& context, const catalog::Component& component, kube::WatchSpec spec, Handlers handlers);

    /// By name. Pods that have no node yet, or have ended for good, are left out.
    const std::map<QString, ComponentPod>& pods() const { return m_pods; }

private:
    void listBegan() override { m_listed.clear(); }
    void listed(const kube::Json& object) override;
    void listEnded() override;
    void changed(Change change, const kube::Json& object, bool replayed) override;
    void alive(std::optional<Duration> /*lateness*/) override { m_handlers.changed(); }
    void failed(const kube::Failure& failure, Instant since) override { m_handlers.failed(failure, since); }

    const catalog::Component& m_component;
    Handlers m_handlers;
    std::map<QString, ComponentPod> m_listed;
    std::map<QString, ComponentPod> m_pods;
    kube::ListWatch m_watch;
};

} // namespace leaseline::collect
