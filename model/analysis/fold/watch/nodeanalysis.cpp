#include "model/analysis/fold/watch/nodeanalysis.h"

#include <QSet>

namespace leaseline::analysis {

void NodeAnalysis::add(const NodesSeen& seen, Instant time)
{
    auto removed = seen.removed;
    if (seen.complete) {
        QSet<QString> listed;
        for (const auto& node : seen.nodes)
            listed << node.name;
        for (const auto& [name, node] : m_nodes.current) {
            if (!listed.contains(name))
                removed << name;
        }
    }
    // The first list is taken as the state at the start of the run.
    const Instant from = std::exchange(m_listed, true) ? time : Instant();
    for (const auto& name : std::as_const(removed))
        set(name, std::nullopt, from);
    for (const auto& node : seen.nodes)
        set(node.name, node, from);
    tick(time);
}

void NodeAnalysis::set(const QString& name, const std::optional<NodeInfo>& node, Instant time)
{
    const auto before = m_nodes.current.contains(name) ? std::optional(m_nodes.current.at(name)) : std::nullopt;
    if (before == node)
        return;
    m_nodes.history.edit()[name].push_back({time, node});
    m_ready += (node && node->ready ? 1 : 0) - (before && before->ready ? 1 : 0);
    if (before && node && before->ready != node->ready)
        m_nodes.readinessChanges.push_back({time, name, node->ready, node->reason});
    if (node)
        m_nodes.current.edit()[name] = *node;
    else
        m_nodes.current.edit().erase(name);
}

void NodeAnalysis::tick(Instant time)
{
    if (!m_timeline.healthOf(Source::Nodes).isGood())
        return;
    auto& series = m_countFamilies[metric::nodes].series;
    series[QStringLiteral("ready")].addLevel(time, m_ready);
    series[QStringLiteral("total")].addLevel(time, double(m_nodes.current.size()));
}

void NodeAnalysis::add(const UsageSampled& sample, Instant time)
{
    auto& usage = m_nodes.usage;
    const Span sinceLast{usage.empty() ? time : std::max(usage.back().time, time - 2 * m_timeline.run.usageInterval),
                         time};
    // An unchanged list shares its memory with the one before.
    const auto missing =
        !usage.empty() && usage.back().missing == sample.missing ? usage.back().missing : sample.missing;
    std::vector<UsageRecord::Node> kept;
    kept.reserve(sample.controlPlane.size() + sample.busiest.size());
    for (const auto* nodes : {&sample.controlPlane, &sample.busiest}) {
        for (const auto& node : *nodes) {
            auto& number = m_usageNameNumbers[node.name];
            if (number == 0) {
                m_nodes.usageNames.push_back(node.name);
                number = qint32(m_nodes.usageNames.size());
            }
            kept.push_back({number - 1, float(node.cpuCores), float(node.memoryBytes)});
        }
    }
    usage.push_back({time, sample.reporting, missing, sample.zeroCpu, std::move(kept),
                     sample.busiest.empty() ? 0 : sample.busiest.back().cpuCores});

    const auto chart = [&](MetricId id, double NodeUsage::*used, std::optional<double> NodeInfo::*allocatable) {
        auto& family = m_usageFamilies[id];
        QStringList without;
        bool any = false;
        for (const auto& [name, node] : m_nodes.current) {
            if (!node.controlPlane)
                continue;
            any = true;
            const auto found = std::ranges::find(sample.controlPlane, name, &NodeUsage::name);
            if (found != sample.controlPlane.end() && node.*allocatable > 0) {
                family.series[name].add(time, (*found).*used / (node.*allocatable).value_or(1));
            } else {
                family.series[name].interrupt();
                without << name;
            }
        }
        for (auto& [name, series] : family.series) {
            if (!m_nodes.current.contains(name))
                series.interrupt();
        }
        if (!any)
            family.addLull({sinceLast, Lull::Reason::NoControlPlaneNode});
        else if (!without.isEmpty())
            family.addLull({sinceLast, Lull::Reason::NodesWithoutData, without});
    };
    chart(metric::nodeCpu, &NodeUsage::cpuCores, &NodeInfo::cpuCores);
    chart(metric::nodeMemory, &NodeUsage::memoryBytes, &NodeInfo::memoryBytes);
}

} // namespace leaseline::analysis
