#pragma once

#include "ui/timeline/lanes/lanestack.h"

namespace leaseline::ui {

/// One moment across all lanes: the leader, each lane's values, and the cause of each gap.
class Crosshair {
public:
    /// The stack of lanes must have been painted, with this axis. `tag` takes the place of the time and the leader.
    Crosshair(const LaneStack& stack, const Timeline& timeline, const TimeAxis& axis, Instant time,
              const QString& tag = {});

    void paint(QPainter& painter, const Theme& theme, const QColor& colour) const;
    /// The region that `paint` touches.
    QRegion region() const;
    /// Everything that it shows as text, with a line for each lane.
    QString text() const;

private:
    struct Row {
        QString title;

        std::vector<Readout> readouts;
        QRectF box;
        /// By how much its texts are too wide for the box, as a share from 0 to 1.
        double squeeze = 0;
    };

    void place(Row& row, double top) const;
    void paintRow(QPainter& painter, const Theme& theme, const Row& row) const;

    const LaneStack& m_stack;
    QRectF m_box;
    double m_x;
    QString m_tag;
    std::vector<Row> m_rows;
};

} // namespace leaseline::ui
