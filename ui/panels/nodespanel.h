#pragma once

#include "ui/panels/nodesmodel.h"

#include <QSortFilterProxyModel>
#include <QWidget>

namespace leaseline::ui {

/// A table of nodes that can be sorted by any column, and filtered by any text in it.
class NodesPanel : public QWidget {
public:
    explicit NodesPanel(const Theme& theme);

    void showMoment(const analysis::Timeline& timeline, Instant time) { m_model.showMoment(timeline, time); }

private:
    /// Puts w-2 before w-10.
    class NaturalOrder : public QSortFilterProxyModel {
    protected:
        bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;
    };

    NodesModel m_model;
    NaturalOrder m_sorted;
};

} // namespace leaseline::ui
