#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

struct LegendEntry {
    enum class Sample { Line, Dashes, Arrow };

    QString text;
    QColor colour;
    Sample sample = Sample::Line;
    /// Its series is turned off.
    bool isHidden = false;
};

/// At the right of a lane's title row. Returns where it begins.
double drawLegend(const Canvas& canvas, double top, double leftLimit, std::vector<LegendEntry> entries);

/// Marks a value that lies above the top bucket.
void drawUpArrow(QPainter& painter, QPointF at, const QColor& colour);

} // namespace leaseline::ui
