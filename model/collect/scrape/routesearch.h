#pragma once

#include "model/collect/common/context.h"
#include "model/collect/common/pacer.h"
#include "model/kube/watch/listwatch.h"

namespace leaseline::collect {

/// Finds out how this kind of cluster shows its schedulers, by trying each known way in turn. While there is none
/// it says why, and tries again now and then.
class SchedulerSearch {
public:
    struct Handlers {
        /// The schedulers are the pods that this watch selects.
        std::function<void(const kube::WatchSpec&)> foundPods;
        /// The API server serves their metrics.
        std::function<void(const SchedulerRoute&)> foundRoute;
    };

    SchedulerSearch(const Context& context, Handlers handlers);

private:
    void tryWay(size_t index);
    void answered(size_t index, const Result<kube::Response, kube::Failure>& response);
    void askForMarker(size_t index);
    void fail(kube::Failure failure);
    void choose(size_t index);
    void giveUp();

    const Context& m_context;
    Handlers m_handlers;
    kube::Channel m_channel;
    Pacer m_pacer;
    bool m_done = false;
    std::optional<kube::Failure> m_denial;
};

} // namespace leaseline::collect
