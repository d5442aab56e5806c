#include "ui/export/differences.h"

#include "ui/drawing.h"

#include <QPainter>

#include <numeric>

namespace leaseline::ui {

namespace {

constexpr double differenceRowHeight = 20;

size_t rowsInHalf(const report::Document::Table& table)
{
    constexpr size_t mostRows = 24;
    return (std::min(table.rows.size(), mostRows) + 1) / 2;
}

void drawDifference(QPainter& painter, const QRectF& box, const report::Document::Table& table,
                    std::optional<size_t> row, const Theme& theme)
{
    const bool isHeader = !row;
    const auto& cells = row ? table.rows[*row] : table.header;
    static constexpr std::array edges{0.0, 0.36, 0.57, 0.73, 1.0};
    for (size_t column = 0; column + 1 < edges.size(); ++column) {
        const QRectF cell(box.left() + box.width() * edges.at(column), box.top(),
                          box.width() * (edges.at(column + 1) - edges.at(column)), box.height());
        // The verdict gives the size of the difference too, so that has no column here.
        const size_t shown = column < 3 ? column : 4;
        const auto& text = cells[qsizetype(shown)];
        const auto level = row ? table.levelAt(*row, shown) : std::nullopt;
        drawLine(painter, cell.adjusted(column == 0 ? 0 : 6, 0, 0, 0), text,
                 {uiFont(12, isHeader ? QFont::DemiBold : QFont::Normal), level ? theme.inkOf(*level) : theme.text},
                 column == 0 ? Qt::AlignLeft : Qt::AlignRight, Qt::ElideMiddle);
    }
    painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), isHeader ? theme.border : theme.grid);
}

} // namespace

report::Document::Table withChangesFirst(const report::Document::Table& table)
{
    const size_t last = size_t(table.header.size()) - 1;
    std::vector<size_t> order(table.rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t row) { return table.levelAt(row, last); });
    report::Document::Table sorted{table.header};
    for (const size_t row : order) {
        sorted.levels[{sorted.rows.size(), last}] = table.levelAt(row, last).value_or(Level::Neutral);
        sorted.rows.push_back(table.rows[row]);
    }
    return sorted;
}

void drawDifferences(QPainter& painter, const QRectF& box, const report::Document::Table& table, const Theme& theme)
{
    const double width = std::floor((box.width() - 32) / 2);
    for (size_t half = 0; half < 2; ++half) {
        QRectF row(half == 0 ? box.left() : box.right() - width, std::round(box.top()), width, differenceRowHeight);
        drawDifference(painter, row, table, std::nullopt, theme);
        for (size_t index = half * rowsInHalf(table);
             index < std::min(table.rows.size(), (half + 1) * rowsInHalf(table)); ++index) {
            row.translate(0, differenceRowHeight);
            drawDifference(painter, row, table, index, theme);
        }
    }
}

double differencesHeight(const report::Document::Table& table)
{
    return differenceRowHeight * double(rowsInHalf(table) + 1);
}

} // namespace leaseline::ui
