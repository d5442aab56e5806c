#include "ui/panels/nodesmodel.h"

#include "model/base/text.h"
#include "ui/drawing.h"

#include <cmath>

#include <QRegularExpression>

namespace leaseline::ui {

namespace {

QString percent(std::optional<double> share)
{
    return share ? formatNumber(*share < 0.1 ? 100 * *share : std::round(100 * *share)) + '%' : "no data";
}

QString sortKeyOf(const QString& name)
{
    constexpr QStringView zeros = u"000000000000";
    QString order;
    order.reserve(name.size() + zeros.size());
    qsizetype digits = 0;
    for (const QChar character : name + ' ') {
        if (!character.isDigit() && digits > 0)
            order.insert(order.size() - digits, zeros.sliced(std::min(digits, zeros.size())));
        digits = character.isDigit() ? digits + 1 : 0;
        order += character;
    }
    return order;
}

} // namespace

void NodesModel::showMoment(const Timeline& timeline, Instant time)
{
    auto rows = analysis::nodesAt(timeline, time);
    // The rows that are shown point into the old history.
    const auto before = std::exchange(m_history, timeline.nodes.history);
    const auto isSameNode = [](const Row& one, const Row& other) {
        return one.node == other.node || one.node->name == other.node->name;
    };
    // While the nodes stay the same, so do the selection and the scroll position.
    if (std::ranges::equal(rows, m_rows, isSameNode)) {
        updateRows(std::move(rows));
        return;
    }
    beginResetModel();
    m_rows = std::move(rows);
    m_sortKeys.clear();
    for (const auto& row : m_rows)
        m_sortKeys << sortKeyOf(row.node->name);
    endResetModel();
}

void NodesModel::updateRows(std::vector<Row> rows)
{
    // Past this, sorting and painting all of them once is quicker than moving each.
    constexpr size_t fewRows = 20;
    std::vector<int> changed;
    for (size_t row = 0; row < rows.size(); ++row) {
        if (rows[row] != m_rows[row])
            changed.push_back(int(row));
    }
    if (changed.size() > fewRows) {
        m_rows = std::move(rows);
        emit dataChanged(index(changed.front(), 0), index(changed.back(), ColumnCount - 1));
        return;
    }
    // The proxy puts a row in its place only if all others are in theirs.
    for (const int row : changed) {
        m_rows[size_t(row)] = rows[size_t(row)];
        emit dataChanged(index(row, 0), index(row, ColumnCount - 1));
    }
}

bool NodesModel::isBefore(int row, int otherRow, int column) const
{
    const auto& one = m_rows[size_t(row)];
    const auto& other = m_rows[size_t(otherRow)];
    const auto rank = [column](const Row& each) -> double {
        if (column == Cpu || column == Memory)
            return each.isQuiet ? -1 : (column == Cpu ? each.cpu : each.memory).value_or(-2);
        return (column == Ready && each.node->ready) || (column == Role && !each.node->controlPlane) ? 1 : 0;
    };
    if (rank(one) != rank(other))
        return rank(one) < rank(other);
    const int byText = column == Os        ? one.node->os.compare(other.node->os)
                       : column == Version ? one.node->kubeletVersion.compare(other.node->kubeletVersion)
                                           : 0;
    return byText != 0 ? byText < 0 : m_sortKeys[row] < m_sortKeys[otherRow];
}

bool NodesModel::mentions(int row, const QString& text) const
{
    // Formatting a percentage is slow, so the usage columns are searched only if the text could occur in them.
    static const QRegularExpression likeUsage("^([\\d.,%≤ ]*|[nodatkep ]*)$",
                                              QRegularExpression::CaseInsensitiveOption);
    for (int column = 0; column < ColumnCount; ++column) {
        if (((column != Cpu && column != Memory) || text.contains(likeUsage))
            && textOf(m_rows[size_t(row)], column).contains(text, Qt::CaseInsensitive))
            return true;
    }
    return false;
}

QString NodesModel::textOf(const Row& row, int column)
{
    switch (column) {
    case Name: return row.node->name;
    case Ready: return !row.isSeen ? "unknown" : row.node->ready ? "ready" : "not ready";
    case Cpu: return (row.isQuiet && row.cpu ? "≤ " : "") + percent(row.cpu);
    case Memory: return row.isQuiet ? "not kept" : percent(row.memory);
    case Role: return row.node->controlPlane ? "control plane" : "worker";
    case Os: return row.node->os;
    default: return row.node->kubeletVersion;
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

    if (role == Qt::DisplayRole)
        return textOf(row, column);
    if (role == Qt::ToolTipRole)
        return plainTooltip(column == Ready && !row.node->reason.isEmpty() ? row.node->reason : textOf(row, column));
    if (role == Qt::ForegroundRole && column == Ready && row.isSeen && !row.node->ready)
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
