#pragma once

#include "ui/timeline/figure.h"

#include <QAbstractScrollArea>

namespace leaseline::ui {

/// The last `length` of a run, or all of it. A young live run fills a minute from the left, then grows.
Span followedRange(const analysis::Timeline& timeline, std::optional<Duration> length, bool isLive);

/// The figure, on screen. In a low window its lanes scroll.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT
public:
    explicit TimelineView(const Theme& theme, QWidget* parent = nullptr);

    /// The timeline must outlive its showing.
    void showTimeline(const analysis::Timeline& timeline, Span range);
    void showMessage(const QString& title, const QString& detail);

    void setOptionalLanes(const QStringList& ids);

    /// The time under the mouse, or the one that a click has pinned. None means the timeline's end.
    std::optional<Instant> cursorTime() const;
    void pinCursor(std::optional<Instant> time);

signals:
    void cursorMoved();

protected:
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QRectF figureBox() const;
    void fitScrollBar();
    void hoverAt(std::optional<double> x);
    void drawCursor(QPainter& painter) const;

    const Theme& m_theme;
    Figure m_figure;
    const analysis::Timeline* m_timeline = nullptr;
    Span m_range;
    /// The figure as last drawn, so that moving the cursor draws no lane.
    QPixmap m_drawn;
    std::optional<double> m_mouseX;
    std::optional<Instant> m_pinned;
    QString m_title;
    QString m_detail;
};

} // namespace leaseline::ui
