#pragma once

#include <QColor>
#include <QPolygonF>

#include <memory>
#include <vector>

class QPainter;

namespace leaseline::ui {

/// Draws a lane's lines and areas with Qt Charts. This is the only code that knows that module, which Qt has
/// deprecated.
class SeriesPlot {
public:
    /// An unbroken run of at least two points, in the painter's coordinates.
    struct Stroke {
        QPolygonF points;
        QColor colour;
        /// Also shades the area down to the plot's bottom.
        bool filled = false;
        bool dashed = false;
    };

    SeriesPlot();
    ~SeriesPlot();
    Q_DISABLE_COPY_MOVE(SeriesPlot)

    void paint(QPainter& painter, const QRectF& plot, const std::vector<Stroke>& strokes);

private:
    struct Chart;
    std::unique_ptr<Chart> m_chart;
};

} // namespace leaseline::ui
