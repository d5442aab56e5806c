#pragma once

#include "model/collect/common/context.h"
#include "model/collect/common/pacer.h"
#include "model/kube/http/channel.h"

namespace leaseline::collect {

/// Asks `/readyz` each interval, and `/version` at the start and after each outage, which may have been an upgrade.
class ApiProbe {
public:
    explicit ApiProbe(const Context& context);

private:
    void attempt();
    void askVersion();
    void askReadiness();
    void fail(kube::Failure failure);

    const Context& m_context;
    kube::Channel m_channel;
    Pacer m_pacer;
    bool m_knowsVersion = false;
};

} // namespace leaseline::collect
