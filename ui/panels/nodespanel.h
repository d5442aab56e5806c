#pragma once

#include "ui/panels/nodesmodel.h"

#include <QSortFilterProxyModel>
#include <QTimer>
#include <QWidget>

namespace leaseline::ui {

/// A table of nodes that can be sorted by any column, and filtered by any text in it.
class NodesPanel : public QWidget {
public:
    explicit NodesPanel(const Theme& theme);

    /// The table follows a moment later, so that thousands of rows don't hold up the crosshair or the lanes.
    void showMoment(std::shared_ptr<const Timeline> timeline, Instant time);

private:
    class Order : public QSortFilterProxyModel {
    public:
        void setFilter(const QString& text);

    protected:
        bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;
        bool filterAcceptsRow(int row, const QModelIndex& parent) const override;

    private:
        const NodesModel& nodes() const { return *static_cast<NodesModel*>(sourceModel()); }

        QString m_filter;
    };

    NodesModel m_model;
    Order m_sorted;
    std::shared_ptr<const Timeline> m_timeline;
    Instant m_time;
    QTimer m_delay;
};

} // namespace leaseline::ui
