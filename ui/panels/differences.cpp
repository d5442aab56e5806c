#include "ui/panels/differences.h"

#include "ui/drawing.h"

#include <QPainter>

namespace leaseline::ui {

namespace {

constexpr double differenceRowHeight = 20;

size_t rowsInHalf(const report::Document::Table& table)
{
    return (table.rows.size() + 1) / 2;
}

void drawDifference(QPainter& painter, const QRectF& box, const report::Document::Table& table,
                    std::optional<size_t> row, const Theme& theme)
{
    const bool isHeader = !row;
    const auto& cells = row ? table.rows[*row] : table.header;
    static constexpr std::array edges{0.0, 0.38, 0.57, 0.76, 1.0};
    for (size_t column = 0; column + 1 < edges.size(); ++column) {
        const QRectF cell(box.left() + box.width() * edges.at(column), box.top(),
                          box.width() * (edges.at(column + 1) - edges.at(column)), box.height());
        const auto& text = cells[qsizetype(column)];
        const bool isQuiet = row && (column == 0 || table.cellsWithoutValue.contains({*row, column}));
        drawLine(painter, cell.adjusted(column == 0 ? 0 : 6, 0, 0, 0), text,
                 {uiFont(12, isHeader ? QFont::DemiBold : QFont::Normal), isQuiet ? theme.muted : theme.text},
                 column == 0 ? Qt::AlignLeft : Qt::AlignRight, Qt::ElideMiddle);
    }
    painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), isHeader ? theme.border : theme.grid);
}

} // namespace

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
