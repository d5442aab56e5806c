#include "ui/panels/nodespanel.h"

#include "ui/drawing.h"
#include "ui/widgets/tables.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QVBoxLayout>

namespace leaseline::ui {

namespace {

/// Draws a cell as plain text, in a fraction of the time that the style sheet takes.
class PlainCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool isSelected = option.state.testFlag(QStyle::State_Selected);
        if (isSelected)
            painter->fillRect(option.rect, option.palette.highlight());
        const auto ink = index.data(Qt::ForegroundRole);
        const auto usual = option.palette.color(isSelected ? QPalette::HighlightedText : QPalette::Text);
        drawLine(*painter, option.rect.adjusted(3, 0, -3, 0), index.data().toString(),
                 {uiFont(12), ink.isValid() ? ink.value<QColor>() : usual}, Qt::AlignLeft, Qt::ElideMiddle);
    }
};

} // namespace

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
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, [this] { m_model.showMoment(*std::exchange(m_timeline, {}), m_time); });

    auto* filter = new QLineEdit;
    filter->setAccessibleName("Filter nodes");
    filter->setPlaceholderText("Filter by any column, such as windows or not ready");
    filter->setClearButtonEnabled(true);
    connect(filter, &QLineEdit::textChanged, &m_sorted, &Order::setFilter);

    auto* table = new QTableView;
    table->setModel(&m_sorted);
    table->setItemDelegate(new PlainCell(table));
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

void NodesPanel::showMoment(std::shared_ptr<const Timeline> timeline, Instant time)
{
    m_timeline = std::move(timeline);
    m_time = time;
    if (!m_delay.isActive())
        m_delay.start(50ms);
}

} // namespace leaseline::ui
