#pragma once

#include "ui/timeline/figure.h"

namespace leaseline::ui {

/// One moment across all lanes: the leader, each lane's values, and the cause of each gap.
class Crosshair {
public:
    /// The figure must have been painted, with this axis.
    Crosshair(const Figure& figure, const analysis::Timeline& timeline, const TimeAxis& axis, Instant time);

    void paint(QPainter& painter, const Theme& theme, const QColor& colour) const;
    /// All that it shows, a line for each lane.
    QString text() const;

private:
    struct Row {
        QString laneId;
        double top = 0;
        std::vector<Readout> readouts;
    };

    void paintRow(QPainter& painter, const Theme& theme, const Row& row) const;

    const Figure& m_figure;
    QRectF m_box;
    double m_x;
    QString m_tag;
    std::vector<Row> m_rows;
};

} // namespace leaseline::ui
