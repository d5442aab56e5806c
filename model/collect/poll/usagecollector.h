#pragma once

#include "model/collect/common/pacer.h"
#include "model/collect/watch/nodecollector.h"

namespace leaseline::collect {

/// Reduces metrics-server's answer to what a recording keeps. `nodes` is null until the nodes have been listed.
UsageSampled condenseUsage(std::vector<NodeUsage> usage, const NodeTable* nodes);

/// Polls metrics-server for the usage of nodes.
class UsageCollector {
public:
    UsageCollector(const Context& context, const NodeCollector& nodes);

    /// Polls now. Call it once the nodes have been listed: before that, we can't tell which nodes an answer leaves out.
    void poll() { m_pacer.hurry(); }

private:
    void attempt();
    /// A 503 comes from the API server's aggregation layer. This reads the reason from the APIService, then reports the
    /// failure.
    void explainOutage(kube::Failure failure);
    void answered(const std::optional<kube::Failure>& failure);

    const Context& m_context;
    const NodeCollector& m_nodes;
    kube::Channel m_channel;
    Pacer m_pacer;
    std::vector<NodeUsage> m_usage;
    bool m_triesStable = false;
};

} // namespace leaseline::collect
