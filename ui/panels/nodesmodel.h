#pragma once

#include "model/analysis/figures/nodemoment.h"
#include "ui/theme.h"

#include <QAbstractTableModel>

namespace leaseline::ui {

/// The nodes as they stood at one time.
class NodesModel : public QAbstractTableModel {
public:
    enum Column { Name, Ready, Cpu, Memory, Role, Os, Version, ColumnCount };

    explicit NodesModel(const Theme& theme)
        : m_theme(theme)
    {
    }

    void showMoment(const Timeline& timeline, Instant time);
    /// These two let the proxy model sort and filter without `data`, which is too slow for thousands of nodes. Numbers
    /// sort by value: 9% comes before 10%, and w-2 before w-10.
    bool isBefore(int row, int otherRow, int column) const;
    bool mentions(int row, const QString& text) const;

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : int(m_rows.size()); }
    int columnCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : ColumnCount; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    using Row = analysis::NodeMoment;

    static QString textOf(const Row& row, int column);
    /// The same nodes, in the same order.
    void updateRows(std::vector<Row> rows);

    const Theme& m_theme;
    decltype(Nodes::history) m_history;
    std::vector<Row> m_rows;
    /// The sort key of each row: its name, with the numbers in it padded with zeros.
    QStringList m_sortKeys;
};

} // namespace leaseline::ui
