#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

/// metrics-server needs two samples of a new node.
constexpr Duration newNodeTime = 45s;

evidence::SharedNodeTraits sharedTraits(const Timeline& timeline, const QStringList& names)
{
    const auto nodeOf = [&](const QString& name) {
        const auto found = timeline.nodes.current.find(name);
        return found != timeline.nodes.current.end() ? found->second : NodeInfo();
    };
    const auto first = nodeOf(names.first());
    const auto setsThemApart = [&](auto NodeInfo::*trait) {
        return std::ranges::all_of(names, [&](const QString& name) { return nodeOf(name).*trait == first.*trait; })
               && std::ranges::any_of(timeline.nodes.current,
                                      [&](const auto& other) { return other.second.*trait != first.*trait; });
    };
    return {.os = setsThemApart(&NodeInfo::os) ? first.os : QString(),
            .kubeletVersion = setsThemApart(&NodeInfo::kubeletVersion) ? first.kubeletVersion : QString(),
            .controlPlane = first.controlPlane && setsThemApart(&NodeInfo::controlPlane)};
}

/// The nodes that `namesOf` gives for every one of metrics-server's last few answers.
QStringList inEachOfTheLast(const Timeline& timeline, size_t answers,
                            const std::function<QStringList(const UsageRecord&)>& namesOf)
{
    if (timeline.nodes.usage.size() < answers || !timeline.healthOf(Source::MetricsServer).isGood())
        return {};
    auto names = namesOf(timeline.nodes.usage.back());
    for (size_t back = 2; back <= answers; ++back) {
        const auto earlier = namesOf(timeline.nodes.usage[timeline.nodes.usage.size() - back]);
        names.removeIf([&](const QString& name) { return !std::ranges::binary_search(earlier, name); });
    }
    return names;
}

} // namespace

Symptoms findNodeUsageMissing(const Timeline& timeline)
{
    auto names =
        inEachOfTheLast(timeline, 2, [](const UsageRecord& usage) { return usage.missing.value_or(QStringList()); });
    names.removeIf([&](const QString& name) {
        const auto since = timeline.nodes.readySince(name);
        return !since
               || (*since > Instant() && timeline.nodes.usage.back().time - *since < newNodeTime
                   && !timeline.nodes.hasReportedSince(name, *since));
    });
    // While the node watch is down, a node that seems to be missing may have been deleted.
    if (names.isEmpty() || !timeline.healthOf(Source::Nodes).isGood())
        return {};
    return {{.target = "metrics-server",
             .evidence = evidence::NodeUsageMissing{names, sharedTraits(timeline, names)},
             .evidenceAt = timeline.nodes.usage[timeline.nodes.usage.size() - 2].time,
             .subjects = names}};
}

Symptoms findNodeCpuZero(const Timeline& timeline)
{
    const auto names = inEachOfTheLast(timeline, 3, [](const UsageRecord& usage) { return usage.zeroCpu; });
    if (names.isEmpty())
        return {};
    return {{.target = "metrics-server",
             .evidence = evidence::NodeCpuZero{names, sharedTraits(timeline, names)},
             .evidenceAt = timeline.nodes.usage[timeline.nodes.usage.size() - 3].time,
             .subjects = names}};
}

} // namespace leaseline::analysis
