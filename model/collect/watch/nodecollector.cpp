#include "model/collect/watch/nodecollector.h"

#include "model/kube/quantity.h"

namespace leaseline::collect {

namespace {

NodeInfo infoOf(const kube::Json& node)
{
    const auto labels = node["metadata"]["labels"];
    const auto status = node["status"];
    const auto ready = status["conditions"].ofType("Ready");
    NodeInfo info{.name = node["metadata"]["name"].text(),
                  .ready = ready["status"].view() == "True",
                  .controlPlane = labels["node-role.kubernetes.io/control-plane"].exists()
                                  || labels["node-role.kubernetes.io/master"].exists(),
                  .os = status["nodeInfo"]["operatingSystem"].text(),
                  .kubeletVersion = status["nodeInfo"]["kubeletVersion"].text(),
                  .hostname = labels["kubernetes.io/hostname"].text(),
                  .cpuCores = kube::parseQuantity(status["allocatable"]["cpu"].view()),
                  .memoryBytes = kube::parseQuantity(status["allocatable"]["memory"].view())};
    if (!info.ready)
        info.reason = ready["message"].text();
    if (info.hostname == info.name)
        info.hostname.clear();
    return info;
}

} // namespace

NodeCollector::NodeCollector(const Context& context)
    : WatchCollector(context, Target::only(Source::Nodes),
                     {.path = "/api/v1/nodes",
                      .fromCache = true,
                      .rights = kube::grantAdvice("list and watch", "nodes"),
                      .versionPath = "/api/v1/nodes"})
{
}

void NodeCollector::listed(const kube::Json& object)
{
    m_listed.push_back(infoOf(object));
}

void NodeCollector::listEnded()
{
    auto& nodes = m_nodes.emplace();
    for (const auto& node : m_listed)
        nodes.insert(node.name, node);
    context().observe(NodesSeen{.complete = true, .nodes = std::exchange(m_listed, {})});
}

void NodeCollector::changed(Change change, const kube::Json& object, bool /*replayed*/)
{
    if (!m_nodes)
        return;
    const auto node = infoOf(object);
    if (change == Change::Deleted) {
        m_nodes->remove(node.name);
        context().observe(NodesSeen{.removed = {node.name}});
    } else if (std::exchange((*m_nodes)[node.name], node) != node) {
        context().observe(NodesSeen{.nodes = {node}});
    }
}

} // namespace leaseline::collect
