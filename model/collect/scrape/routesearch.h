#pragma once

#include "model/collect/common/context.h"
#include "model/collect/common/pacer.h"
#include "model/kube/watch/listwatch.h"

namespace leaseline::collect {

/// The component must have one.
ScrapeRoute frontDoorOf(const catalog::Component& component);

/// Finds out how this kind of cluster shows a component, by trying each of the catalogue's discoveries in turn. While
/// none works it says why, and tries again now and then.
class RouteSearch {
public:
    struct Handlers {
        /// The replicas are the pods that this watch selects.
        std::function<void(const kube::WatchSpec&)> foundPods;
        /// The API server serves their metrics.
        std::function<void(const ScrapeRoute&)> foundRoute;
    };

    RouteSearch(const Context& context, const catalog::Component& component, Handlers handlers);

private:
    void tryDiscovery(size_t index);
    void requestFailed(size_t index, kube::Failure failure);
    void askForMarker(size_t index);
    void fail(kube::Failure failure);
    void choose(size_t index);
    void giveUp();

    const Context& m_context;
    const catalog::Component& m_component;
    Handlers m_handlers;
    kube::Channel m_channel;
    Pacer m_pacer;
    bool m_done = false;
    std::optional<kube::Failure> m_denial;
};

} // namespace leaseline::collect
