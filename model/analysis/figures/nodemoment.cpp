#include "model/analysis/figures/nodemoment.h"

#include <QHash>

namespace leaseline::analysis {

namespace {

std::optional<double> partOf(double used, std::optional<double> allocatable)
{
    return allocatable > 0 ? std::optional(used / allocatable.value_or(1)) : std::nullopt;
}

/// metrics-server's last answer before that time. Null if it was failing then.
const UsageRecord* usageAt(const Timeline& timeline, Instant time)
{
    const auto& usage = timeline.nodes.usage;
    const auto next = std::ranges::upper_bound(usage, time, {}, &UsageRecord::time);
    return next != usage.begin() && timeline.healthOf(Source::MetricsServer).wasGoodAt(time) ? &*(next - 1) : nullptr;
}

} // namespace

std::vector<NodeMoment> nodesAt(const Timeline& timeline, Instant time)
{
    const auto* usage = usageAt(timeline, time);
    QHash<QString, UsageRecord::Node> kept;
    for (const auto& node : usage != nullptr ? std::span(usage->nodes) : std::span<const UsageRecord::Node>())
        kept.insert(timeline.nodes.usageNames.at(node.name), node);
    const bool isSeen = timeline.healthOf(Source::Nodes).wasGoodAt(time);

    std::vector<NodeMoment> nodes;
    nodes.reserve(timeline.nodes.history.size());
    for (const auto& [name, history] : timeline.nodes.history) {
        const auto after = std::ranges::upper_bound(history, time, {}, &NodeState::from);
        if (after == history.begin() || !(after - 1)->info)
            continue;
        NodeMoment moment{&*(after - 1)->info, isSeen};
        if (const auto found = kept.find(name); found != kept.end()) {
            moment.cpu = partOf(found->cpuCores, moment.node->cpuCores);
            moment.memory = partOf(found->memoryBytes, moment.node->memoryBytes);
        } else if (usage != nullptr && usage->reporting > kept.size() && moment.node->ready
                   && (after - 1)->from < usage->time && usage->missing
                   && !std::ranges::binary_search(*usage->missing, name)) {
            moment.cpu = partOf(usage->othersCpuCores, moment.node->cpuCores);
            moment.isQuiet = true;
        }
        nodes.push_back(moment);
    }
    return nodes;
}

Measures nodeCountsOf(const Timeline& timeline, Span range)
{
    Measures counts;
    for (const char* name : {"total", "ready"})
        counts[name] = Measure::ifKnown(timeline.series(metric::nodes, name).valueAt(range.to));
    return counts;
}

std::optional<QStringList> nodesWithoutUsageAt(const Timeline& timeline, Instant time)
{
    const auto* usage = usageAt(timeline, time);
    return usage != nullptr ? usage->missing : std::nullopt;
}

} // namespace leaseline::analysis
