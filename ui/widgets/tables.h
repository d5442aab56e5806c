#pragma once

#include "ui/theme.h"

#include <QTableWidget>

namespace leaseline::ui {

/// Gives a table the look of a panel. Tab leaves it, and Space sorts it by the column of its current cell.
void prepareTable(QTableView& table, const QString& name);

/// A small table of plain text, whose first column takes the room that the others leave.
class SortedTable : public QTableWidget {
public:
    struct Cell {
        QString text;
        /// What it is sorted by, if not by its text.
        std::optional<double> number;
        std::optional<Level> level;

        bool operator==(const Cell&) const = default;
    };
    struct Row {
        std::vector<Cell> cells;
        QString tooltip;

        bool operator==(const Row&) const = default;
    };

    SortedTable(const Theme& theme, const QString& name, QString whenEmpty);

    /// The rows keep this order until the user chooses a column.
    void setRows(const QStringList& header, const std::vector<Row>& rows);
    /// The place in `setRows` of the row that is shown there.
    size_t originOf(int row) const { return item(row, 0)->data(Qt::UserRole).toUInt(); }

protected:
    void changeEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void fill();

    const Theme& m_theme;
    QString m_whenEmpty;
    std::vector<Row> m_rows;
};

} // namespace leaseline::ui
