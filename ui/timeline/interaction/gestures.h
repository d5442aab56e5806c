#pragma once

#include "ui/timeline/interaction/timelineview.h"

namespace leaseline::ui {

/// Zooms at the mouse. With Shift, or sideways, it pans.
void turnWheel(ViewRange& range, const TimeAxis& axis, const QWheelEvent& event);

/// Makes a pause end a series of wheel turns or key presses, so that the series is one step in the view's history. This
/// holds for as long as the owner lives.
void endGesturesAtPauses(ViewRange& range, QObject* owner);

/// What the mouse and the arrow keys do in the timeline.
class Gestures : public QObject {
    Q_OBJECT

public:
    Gestures(TimelineView& view, ViewRange& range);

signals:
    void arranged(const leaseline::ui::Arrangement& arrangement);
    void flagClicked(const leaseline::ui::Hotspot& flag);
    void flagDoubleClicked(const leaseline::ui::Hotspot& flag);
    void menuRequested(const QString& laneId, QPoint screenPosition);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Kind { Click, Select, Pan, Resize, Reorder };
    struct Drag {
        Kind kind = Kind::Click;
        QPointF start;
        TimeAxis axis;
        QString laneId;
        double laneHeight = 0;
        bool hasMoved = false;
    };

    Drag dragFrom(const QMouseEvent& event) const;
    bool handleMouse(QEvent& event);
    bool handleKey(const QKeyEvent& event);
    void hover(const QMouseEvent& event);
    void move(QPointF to);
    void release(QPointF at);
    void click(const Drag& drag);
    void doubleClick(QPointF at);
    /// The place among the shown lanes that a lane dropped here would take, and the line that shows it.
    std::pair<qsizetype, double> dropAt(double y) const;

    TimelineView& m_view;
    ViewRange& m_range;
    std::optional<Drag> m_drag;
    /// The first half of a double click clears the selection.
    std::optional<Span> m_clearedSelection;
};

} // namespace leaseline::ui
