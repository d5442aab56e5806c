#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

namespace {

/// metrics-server needs two samples of a new node.
constexpr Duration newNodeTime = 45s;

/// What these nodes have in common that some other node lacks.
QString sharedTraits(const Timeline& timeline, const QStringList& names)
{
    const auto nodeOf = [&](const QString& name) {
        const auto found = timeline.nodes.current.find(name);
        return found != timeline.nodes.current.end() ? found->second : NodeInfo();
    };
    using Trait = QString (*)(const NodeInfo&);
    QStringList shared;
    for (const Trait trait : std::initializer_list<Trait>{
             [](const NodeInfo& node) {
                 return node.os.isEmpty() ? QString() : node.os.left(1).toUpper() + node.os.mid(1);
             },
             [](const NodeInfo& node) {
                 return node.kubeletVersion.isEmpty() ? QString() : "kubelet " + node.kubeletVersion;
             },
             [](const NodeInfo& node) { return QString(node.controlPlane ? "the control-plane role" : ""); }}) {
        const auto value = trait(nodeOf(names.first()));
        if (!value.isEmpty()
            && std::ranges::all_of(names, [&](const QString& name) { return trait(nodeOf(name)) == value; })
            && std::ranges::any_of(timeline.nodes.current,
                                   [&](const auto& other) { return trait(other.second) != value; }))
            shared << value;
    }
    return shared.isEmpty()
               ? QString()
               : (names.size() == 1 ? " Unlike others, it has " : " What they share: ") + listSome(shared) + '.';
}

/// The nodes that each of the last few answers names.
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
    // Our list of nodes may be the stale one.
    if (names.isEmpty() || !timeline.healthOf(Source::Nodes).isGood())
        return {};
    return {
        {.target = "metrics-server",
         .title = "No usage for " + counted(names.size(), "Ready node"),
         .message = "metrics-server leaves out " + listSome(names, 8) + '.' + sharedTraits(timeline, names),
         .nextStep =
             "See its log for failed kubelet scrapes. It also drops a node whose kubelet reports zero CPU or memory.",
         .evidence = timeline.nodes.usage[timeline.nodes.usage.size() - 2].time,
         .subjects = names}};
}

Symptoms findNodeCpuZero(const Timeline& timeline)
{
    const auto names = inEachOfTheLast(timeline, 3, [](const UsageRecord& usage) { return usage.zeroCpu; });
    if (names.isEmpty())
        return {};
    return {
        {.target = "metrics-server",
         .title = "Zero CPU on " + counted(names.size(), "node"),
         .message = "metrics-server keeps reporting no CPU use, beside real memory use, for " + listSome(names, 8) + '.'
                    + sharedTraits(timeline, names),
         .nextStep = "Check the CPU counter in their kubelets' /metrics/resource. Autoscalers take the zero as true.",
         .evidence = timeline.nodes.usage[timeline.nodes.usage.size() - 3].time,
         .subjects = names}};
}

} // namespace leaseline::analysis
