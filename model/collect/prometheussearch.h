#pragma once

#include "model/collect/context.h"
#include "model/kube/channel.h"

namespace leaseline::collect {

/// Looks once for the service of a Prometheus that the operator made, as kube-prometheus-stack does.
class PrometheusSearch {
public:
    explicit PrometheusSearch(const Context& context);

private:
    void list(const QString& path, bool isLastTry);

    const Context& m_context;
    kube::Channel m_channel;
};

} // namespace leaseline::collect
