#pragma once

#include "model/collect/watch/watchcollector.h"

#include <map>

namespace leaseline::collect {

/// Watches HorizontalPodAutoscalers, and reports only those that can't scale.
class AutoscalerCollector final : public WatchCollector {
public:
    explicit AutoscalerCollector(const Context& context);

private:
    void listBegan() override { m_inactive.clear(); }
    void listed(const kube::Json& object) override;
    void listEnded() override;
    void changed(Change change, const kube::Json& object, bool replayed) override;
    void failed(const kube::Failure& failure, Instant since) override;

    std::map<QString, InactiveAutoscaler> m_inactive;
};

} // namespace leaseline::collect
