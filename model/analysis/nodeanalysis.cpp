#include "model/analysis/nodeanalysis.h"

#include "model/base/text.h"

namespace leaseline::analysis {

void NodeAnalysis::add(const NodesSeen& seen, Instant time)
{
    if (seen.complete) {
        m_timeline.nodes.clear();
        m_ready = 0;
    }
    for (const auto& name : seen.removed)
        forget(name);
    for (const auto& node : seen.nodes) {
        forget(node.name);
        m_timeline.nodes[node.name] = node;
        m_ready += node.ready ? 1 : 0;
    }
    tick(time);
}

void NodeAnalysis::forget(const QString& name)
{
    if (const auto node = m_timeline.nodes.extract(name); node && node.mapped().ready)
        --m_ready;
}

void NodeAnalysis::tick(Instant time)
{
    if (!m_timeline.healthOf(Source::Nodes).isGood())
        return;
    auto& series = m_timeline.families[Metric::Nodes].series;
    series[QStringLiteral("ready")].add(time, m_ready);
    series[QStringLiteral("total")].add(time, double(m_timeline.nodes.size()));
}

void NodeAnalysis::add(const UsageSampled& sample, Instant time)
{
    auto& usage = m_timeline.usage;
    const Span sinceLast{usage.empty() ? time : std::max(usage.back().time, time - 2 * m_timeline.run.usageInterval),
                         time};
    // An unchanged list shares its memory with the one before.
    const auto missing =
        !usage.empty() && usage.back().missing == sample.missing ? usage.back().missing : sample.missing;
    usage.push_back({time, sample.reporting, missing});

    const auto chart = [&](Metric metric, double NodeUsage::*used, std::optional<double> NodeInfo::*allocatable) {
        auto& family = m_timeline.families[metric];
        QStringList without;
        bool any = false;
        for (const auto& [name, node] : m_timeline.nodes) {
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
            if (!m_timeline.nodes.contains(name))
                series.interrupt();
        }
        if (!any)
            family.addLull(sinceLast, "no control-plane node is visible");
        else if (!without.isEmpty())
            family.addLull(sinceLast, "no data for " + listSome(without));
    };
    chart(Metric::NodeCpu, &NodeUsage::cpuCores, &NodeInfo::cpuCores);
    chart(Metric::NodeMemory, &NodeUsage::memoryBytes, &NodeInfo::memoryBytes);
}

} // namespace leaseline::analysis
