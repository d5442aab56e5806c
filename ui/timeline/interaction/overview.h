#pragma once

#include "ui/timeline/interaction/viewrange.h"
#include "ui/timeline/paint/cachedpicture.h"
#include "ui/timeline/paint/canvas.h"

#include <QWidget>

namespace leaseline::ui {

/// The whole run in a strip: its backlog, failovers and marks, and the part that is shown. That part can be moved,
/// resized at its edges, or drawn anew.
class Overview : public QWidget {
public:
    static constexpr int fixedHeight = 30;

    Overview(const Theme& theme, ViewRange& range, QWidget* parent);
    /// Null hides the strip.
    void showTimeline(std::shared_ptr<const Timeline> timeline);
    TimeAxis axis() const;

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    enum class Part { Outside, Inside, LeftEdge, RightEdge };
    struct Drag {
        Part part = Part::Outside;
        double x = 0;
        Span shown;
        bool hasMoved = false;
    };

    Part partAt(double x) const;
    QRectF strip() const;
    void drawRun(QPainter& painter) const;

    const Theme& m_theme;
    ViewRange& m_range;
    std::shared_ptr<const Timeline> m_timeline;
    /// The run as last drawn, so that moving the view draws only the frame.
    CachedPicture m_drawn;
    std::optional<Drag> m_drag;
};

} // namespace leaseline::ui
