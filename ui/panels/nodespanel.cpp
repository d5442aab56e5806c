#include "ui/panels/nodespanel.h"

#include "ui/widgets/tables.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>
#include <QVBoxLayout>

namespace leaseline::ui {

void NodesPanel::Order::setFilter(const QString& text)
{
    m_filter = text;
    // Updating only the filter would be slower, since it removes and inserts each group of rows separately.
    invalidate();
}

bool NodesPanel::Order::lessThan(const QModelIndex& left, const QModelIndex& right) const
{
    return nodes().isBefore(left.row(), right.row(), left.column());
}

bool NodesPanel::Order::filterAcceptsRow(int row, const QModelIndex& /*parent*/) const
{
    return m_filter.isEmpty() || nodes().mentions(row, m_filter);
}

NodesPanel::NodesPanel(const Theme& theme)
    : m_model(theme)
{
    setAccessibleName("Nodes");
    m_sorted.setSourceModel(&m_model);

    auto* filter = new QLineEdit;
    filter->setAccessibleName("Filter nodes");
    filter->setPlaceholderText("Filter by any column, such as windows or not ready");
    filter->setClearButtonEnabled(true);
    connect(filter, &QLineEdit::textChanged, &m_sorted, &Order::setFilter);

    auto* table = new QTableView;
    table->setModel(&m_sorted);
    prepareTable(*table, "Node table");
    auto* header = table->horizontalHeader();
    header->setSectionResizeMode(NodesModel::Name, QHeaderView::Stretch);
    for (const auto& [column, width] : {std::pair(NodesModel::Ready, 66),
                                        {NodesModel::Cpu, 58},
                                        {NodesModel::Memory, 72},
                                        {NodesModel::Role, 86},
                                        {NodesModel::Os, 62},
                                        {NodesModel::Version, 68}})
        header->resizeSection(column, width);
    table->sortByColumn(NodesModel::Name, Qt::AscendingOrder);
    table->setSortingEnabled(true);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 10, 6, 0);
    layout->addWidget(filter);
    layout->addWidget(table);
    setFocusProxy(table);
}

} // namespace leaseline::ui
