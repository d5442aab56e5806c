#pragma once

#include "ui/timeline/interaction/crosshair.h"
#include "ui/timeline/interaction/viewrange.h"
#include "ui/timeline/paint/cachedpicture.h"

#include <QAbstractScrollArea>

namespace leaseline::ui {

class Overview;

/// The stack of lanes on screen, with the crosshair, the selection and the strip of the whole run. In a low window its
/// lanes scroll. `Gestures` gives it the mouse.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    TimelineView(const Theme& theme, ViewRange& range);

    void showTimeline(std::shared_ptr<const Timeline> timeline);
    void showHappenings(std::shared_ptr<const report::Happenings> happenings);
    void showMessage(const QString& title, const QString& detail);
    /// The snapshot that is shown, or null while a message is.
    const std::shared_ptr<const Timeline>& timeline() const { return m_timeline; }

    void arrange(const Arrangement& arrangement);
    const Arrangement& arrangement() const { return m_arrangement; }
    const LaneStack& stack() const { return m_stack; }
    TimeAxis axis() const;

    /// The time under the mouse, else the one that is pinned.
    std::optional<Instant> cursorTime() const;
    const std::optional<Instant>& pinnedTime() const { return m_pinned; }
    void pinCursor(std::optional<Instant> time);
    void hoverAt(std::optional<double> x);
    /// Where a lane that is being dragged would land.
    void showDropLine(std::optional<double> y);

signals:
    void cursorMoved();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    Scene scene() const;
    QRectF stackBox() const;
    void redraw();
    void placeCrosshair();
    void drawSelection(QPainter& painter) const;
    void drawMessage(QPainter& painter) const;

    const Theme& m_theme;
    ViewRange& m_range;
    Arrangement m_arrangement;
    LaneStack m_stack;
    Overview* m_overview;
    std::shared_ptr<const Timeline> m_timeline;
    std::shared_ptr<const report::Happenings> m_happenings;
    /// The lanes as last drawn, so that moving the crosshair draws no lane.
    CachedPicture m_drawn;
    std::optional<Crosshair> m_crosshair;
    std::optional<double> m_mouseX;
    std::optional<Instant> m_pinned;
    std::optional<double> m_dropLine;
    QString m_title;
    QString m_detail;
};

} // namespace leaseline::ui
