#include "ui/timeline/timelineview.h"

#include <QScrollBar>

#include <cmath>

namespace leaseline::ui {

Span followedRange(const analysis::Timeline& timeline, std::optional<Duration> length, bool isLive)
{
    const Instant to = std::max(timeline.end, Instant(isLive ? 1min : 1s));
    return {length ? std::max(Instant(), to - *length) : Instant(), to};
}

TimelineView::TimelineView(const Theme& theme, QWidget* parent)
    : QAbstractScrollArea(parent)
    , m_theme(theme)
{
    setObjectName("card");
    setAccessibleName("Timeline");
    setMinimumSize(560, 240);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(20);
    viewport()->setAutoFillBackground(false);
}

void TimelineView::showTimeline(const analysis::Timeline& timeline, Span range)
{
    m_timeline = &timeline;
    m_range = range;
    setAccessibleDescription({});
    fitScrollBar();
    viewport()->update();
}

void TimelineView::showMessage(const QString& title, const QString& detail)
{
    m_timeline = nullptr;
    m_title = title;
    m_detail = detail;
    setAccessibleDescription(title + '\n' + detail);
    fitScrollBar();
    viewport()->update();
}

void TimelineView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    const auto box = figureBox();
    if (m_timeline != nullptr) {
        m_figure.paint(painter, box, *m_timeline, m_range, m_theme, verticalScrollBar()->value());
        return;
    }
    const double width = std::min(box.width(), 640.0);
    const QRectF title(box.center().x() - width / 2, box.top() + box.height() * 0.36, width, 30);
    drawLine(painter, title, m_title, {uiFont(19, QFont::DemiBold), m_theme.text}, Qt::AlignHCenter);
    QTextOption wrapped(Qt::AlignHCenter);
    wrapped.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    painter.setFont(uiFont(14));
    painter.setPen(m_theme.muted);
    painter.drawText(QRectF(title.bottomLeft() + QPointF(0, 10), QPointF(title.right(), box.bottom())), m_detail,
                     wrapped);
}

void TimelineView::resizeEvent(QResizeEvent* /*event*/)
{
    fitScrollBar();
}

QRectF TimelineView::figureBox() const
{
    return QRectF(viewport()->rect()).adjusted(12, 10, -16, -4);
}

void TimelineView::fitScrollBar()
{
    const double hidden = m_timeline != nullptr ? m_figure.leastHeight(*m_timeline) - figureBox().height() : 0;
    verticalScrollBar()->setRange(0, int(std::ceil(std::max(0.0, hidden))));
    verticalScrollBar()->setPageStep(viewport()->height());
}

} // namespace leaseline::ui
