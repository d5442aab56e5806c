#include "ui/widgets/tables.h"

#include "ui/drawing.h"

#include <QHeaderView>
#include <QPainter>
#include <QShortcut>

namespace leaseline::ui {

namespace {

class SortedItem : public QTableWidgetItem {
public:
    explicit SortedItem(const SortedTable::Cell& cell)
        : QTableWidgetItem(cell.text)
        , m_number(cell.number)
    {
    }

    bool operator<(const QTableWidgetItem& item) const override
    {
        const auto& other = static_cast<const SortedItem&>(item);
        return std::pair(m_number, text()) < std::pair(other.m_number, other.text());
    }

private:
    std::optional<double> m_number;
};

} // namespace

void prepareTable(QTableView& table, const QString& name)
{
    table.setAccessibleName(name);
    table.setFont(uiFont(12));
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setTabKeyNavigation(false);
    table.setTextElideMode(Qt::ElideMiddle);
    table.setEditTriggers(QAbstractItemView::NoEditTriggers);
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table.verticalHeader()->hide();
    table.verticalHeader()->setDefaultSectionSize(24);
    auto* header = table.horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setHighlightSections(false);
    header->setFont(uiFont(12));
    const auto sort = [&table, header] {
        const int column = std::max(0, table.currentIndex().column());
        const bool isDescending =
            header->sortIndicatorSection() == column && header->sortIndicatorOrder() == Qt::DescendingOrder;
        table.sortByColumn(column, isDescending ? Qt::AscendingOrder : Qt::DescendingOrder);
    };
    QObject::connect(new QShortcut(Qt::Key_Space, &table, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated,
                     &table, sort);
}

SortedTable::SortedTable(const Theme& theme, const QString& name, QString whenEmpty)
    : m_theme(theme)
    , m_whenEmpty(std::move(whenEmpty))
{
    prepareTable(*this, name);
    setSelectionMode(SingleSelection);
    horizontalHeader()->setSortIndicator(-1, Qt::DescendingOrder);
}

void SortedTable::setRows(const QStringList& header, const std::vector<Row>& rows)
{
    setColumnCount(int(header.size()));
    setHorizontalHeaderLabels(header);
    if (std::exchange(m_rows, rows) != rows)
        fill();
    horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int column = 1; column < columnCount(); ++column) {
        double width = widthOf(header[column], font()) + 20;
        for (const auto& row : rows)
            width = std::max(width, widthOf(row.cells.at(size_t(column)).text, font()) + 14);
        setColumnWidth(column, int(width) + (viewport()->width() > 700 ? 60 : 0));
    }
}

void SortedTable::fill()
{
    setSortingEnabled(false);
    setRowCount(int(m_rows.size()));
    for (int row = 0; row < rowCount(); ++row) {
        const auto& [cells, tooltip] = m_rows[size_t(row)];
        for (int column = 0; column < columnCount(); ++column) {
            const auto& cell = cells.at(size_t(column));
            auto* made = new SortedItem(cell);
            made->setData(Qt::UserRole, row);
            made->setToolTip(plainTooltip(tooltip));
            if (cell.level)
                made->setForeground(m_theme.inkOf(*cell.level));
            setItem(row, column, made);
        }
    }
    setSortingEnabled(true);
}

void SortedTable::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        fill();
    QTableWidget::changeEvent(event);
}

void SortedTable::paintEvent(QPaintEvent* event)
{
    QTableWidget::paintEvent(event);
    QPainter painter(viewport());
    if (m_rows.empty())
        drawWrapped(&painter, {6, 12}, viewport()->width() - 12, m_whenEmpty, {uiFont(12), m_theme.muted});
}

} // namespace leaseline::ui
