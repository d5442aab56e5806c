#pragma once

#include "ui/timeline/figure.h"

#include <QAbstractScrollArea>

namespace leaseline::ui {

/// The last `length` of a run, or all of it. A young live run fills a minute from the left, then grows.
Span followedRange(const analysis::Timeline& timeline, std::optional<Duration> length, bool isLive);

/// The figure, on screen. In a low window its lanes scroll.
class TimelineView : public QAbstractScrollArea {
public:
    explicit TimelineView(const Theme& theme, QWidget* parent = nullptr);

    /// The timeline must outlive its showing.
    void showTimeline(const analysis::Timeline& timeline, Span range);
    void showMessage(const QString& title, const QString& detail);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QRectF figureBox() const;
    void fitScrollBar();

    const Theme& m_theme;
    Figure m_figure;
    const analysis::Timeline* m_timeline = nullptr;
    Span m_range;
    QString m_title;
    QString m_detail;
};

} // namespace leaseline::ui
