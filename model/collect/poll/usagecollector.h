#pragma once

#include "model/collect/common/pacer.h"
#include "model/collect/watch/nodecollector.h"

namespace leaseline::collect {

/// Keeps what a recording needs of metrics-server's answer. `nodes` is null while they are unknown.
UsageSampled condenseUsage(std::vector<NodeUsage> usage, const NodeTable* nodes);

/// Polls metrics-server for the usage of nodes.
class UsageCollector {
public:
    UsageCollector(const Context& context, const NodeCollector& nodes);

    /// Until the nodes are known, an answer can't say who is missing. So the run calls this when they are.
    void poll() { m_pacer.hurry(); }

private:
    void attempt();
    /// A 503 comes from the aggregator, whose APIService says why.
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
