#pragma once

#include "ui/compare/comparisoncharts.h"
#include "ui/timeline/interaction/viewrange.h"
#include "ui/timeline/paint/cachedpicture.h"

#include <QWidget>

namespace leaseline::ui {

/// The charts of a comparison. The wheel zooms, a drag pans, and the crosshair follows the mouse or the arrow keys.
class CompareView : public QWidget {
public:
    CompareView(const Theme& theme, ViewRange& range);

    void showCharts(std::unique_ptr<ComparisonCharts> charts);
    /// In place of the charts.
    void showMessage(const QString& text);
    /// Call it when the theme has changed.
    void redraw();

protected:
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QRectF chartsBox() const { return QRectF(rect()).adjusted(14, 10, -16, -4); }
    TimeAxis axisAt(double x) const { return m_charts->axisAt(chartsBox(), m_range.shown(), x); }

    const Theme& m_theme;
    ViewRange& m_range;
    std::unique_ptr<ComparisonCharts> m_charts;
    CachedPicture m_drawn;
    std::optional<Instant> m_cursor;
    /// Where a drag began, and the axis then.
    std::pair<double, TimeAxis> m_grip;
};

} // namespace leaseline::ui
