#pragma once

#include "model/collect/common/pacer.h"
#include "model/collect/scrape/link.h"

namespace leaseline::collect {

/// Asks one replica each interval whether it is ready. It has a tunnel of its own, so that it never waits for a scrape.
class ReadinessProbe {
public:
    /// The address must be a pod's.
    ReadinessProbe(const Context& context, const catalog::Component& component, const ReplicaAddress& address);

private:
    void answered(const Result<kube::Response, kube::Failure>& response);

    const Context& m_context;
    Target m_target;
    kube::PortForward m_forward;
    Pacer m_pacer;
    bool m_hasAnswered = false;
};

} // namespace leaseline::collect
