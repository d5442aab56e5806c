#include "ui/panels/nodesmodel.h"

#include "model/base/text.h"
#include "ui/drawing.h"

#include <cmath>

namespace leaseline::ui {

namespace {

std::optional<double> shareOf(double used, std::optional<double> allocatable)
{
    return allocatable > 0 ? std::optional(used / allocatable.value_or(1)) : std::nullopt;
}

QString percent(std::optional<double> share)
{
    return share ? formatNumber(*share < 0.1 ? 100 * *share : std::round(100 * *share)) + '%' : "no data";
}

} // namespace

void NodesModel::showMoment(const analysis::Timeline& timeline, Instant time)
{
    const auto next = std::ranges::upper_bound(timeline.usage, time, {}, &analysis::UsageRecord::time);
    const auto* usage = next != timeline.usage.begin() && timeline.healthOf(Source::MetricsServer).wasGoodAt(time)
                            ? &*(next - 1)
                            : nullptr;
    QHash<QString, NodeUsage> kept;
    for (const auto& node : usage != nullptr ? usage->nodes : std::vector<NodeUsage>())
        kept.insert(node.name, node);
    const bool isSeen = timeline.healthOf(Source::Nodes).wasGoodAt(time);

    std::vector<Row> rows;
    for (const auto& [name, history] : timeline.nodeHistory) {
        const auto after = std::ranges::upper_bound(history, time, {}, &analysis::NodeState::from);
        if (after == history.begin() || !(after - 1)->info)
            continue;
        Row row{*(after - 1)->info, isSeen};
        if (const auto found = kept.find(name); found != kept.end()) {
            row.cpu = shareOf(found->cpuCores, row.node.cpuCores);
            row.memory = shareOf(found->memoryBytes, row.node.memoryBytes);
        } else if (usage != nullptr && usage->reporting > kept.size() && row.node.ready
                   && (after - 1)->from < usage->time && usage->missing
                   && !std::ranges::binary_search(*usage->missing, name)) {
            row.cpu = shareOf(usage->othersCpuCores, row.node.cpuCores);
            row.isQuiet = true;
        }
        rows.push_back(std::move(row));
    }

    if (rows == m_rows)
        return;
    // While the nodes stay the same, so do the selection and the scroll position.
    const auto nameOfRow = [](const Row& row) { return row.node.name; };
    if (std::ranges::equal(rows, m_rows, {}, nameOfRow, nameOfRow)) {
        m_rows = std::move(rows);
        emit dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1));
        return;
    }
    beginResetModel();
    m_rows = std::move(rows);
    endResetModel();
}

QString NodesModel::textOf(const Row& row, int column)
{
    switch (column) {
    case Name: return row.node.name;
    case Ready: return !row.isSeen ? "unknown" : row.node.ready ? "ready" : "not ready";
    case Cpu: return (row.isQuiet && row.cpu ? "≤ " : "") + percent(row.cpu);
    case Memory: return row.isQuiet ? "not kept" : percent(row.memory);
    case Role: return row.node.controlPlane ? "control plane" : "worker";
    case Os: return row.node.os;
    default: return row.node.kubeletVersion;
    }
}

QVariant NodesModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const auto& row = m_rows.at(size_t(index.row()));
    const int column = index.column();
    const bool isUsage = column == Cpu || column == Memory;
    const auto share = row.isQuiet ? std::nullopt : column == Cpu ? row.cpu : row.memory;
    if (role == sortRole && isUsage)
        return share.value_or(row.isQuiet ? -1 : -2);
    if (role == Qt::DisplayRole || role == sortRole)
        return textOf(row, column);
    if (role == Qt::ToolTipRole)
        return plainTooltip(column == Ready && !row.node.reason.isEmpty() ? row.node.reason : textOf(row, column));
    if (role == Qt::ForegroundRole && column == Ready && row.isSeen && !row.node.ready)
        return m_theme.red;
    if (role == Qt::ForegroundRole && isUsage && !share)
        return m_theme.muted;
    return {};
}

QVariant NodesModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    static const QStringList titles{"Node", "State", "CPU", "Memory", "Role", "OS", "Version"};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? titles.value(section) : QVariant();
}

} // namespace leaseline::ui
