#include "ui/timeline/timelineview.h"

#include "model/analysis/wording.h"

#include <QMouseEvent>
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
    viewport()->setMouseTracking(true);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, [this] { m_drawn = {}; });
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
    m_pinned.reset();
    m_title = title;
    m_detail = detail;
    setAccessibleDescription(title + '\n' + detail);
    fitScrollBar();
    viewport()->update();
}

void TimelineView::setOptionalLanes(const QStringList& ids)
{
    m_figure = Figure(ids);
    fitScrollBar();
    viewport()->update();
}

std::optional<Instant> TimelineView::cursorTime() const
{
    if (m_timeline == nullptr || m_pinned || !m_mouseX)
        return m_pinned;
    const auto time = Figure::axisIn(figureBox(), m_range).timeAt(*m_mouseX);
    return m_range.contains(time) && time <= m_timeline->end ? std::optional(time) : std::nullopt;
}

void TimelineView::pinCursor(std::optional<Instant> time)
{
    m_pinned = time;
    hoverAt(m_mouseX);
}

void TimelineView::hoverAt(std::optional<double> x)
{
    m_mouseX = x;
    viewport()->update();
    emit cursorMoved();
}

void TimelineView::mouseMoveEvent(QMouseEvent* event)
{
    hoverAt(event->position().x());
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    m_mouseX = event->position().x();
    // A second click lets go.
    pinCursor(m_pinned ? std::nullopt : cursorTime());
}

void TimelineView::keyPressEvent(QKeyEvent* event)
{
    event->key() == Qt::Key_Escape ? pinCursor({}) : QAbstractScrollArea::keyPressEvent(event);
}

bool TimelineView::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::Leave)
        hoverAt({});
    return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::drawCursor(QPainter& painter) const
{
    const auto time = cursorTime();
    if (!time || !m_range.contains(*time))
        return;
    const auto box = figureBox();
    const double x = std::round(Figure::axisIn(box, m_range).x(*time));
    const auto colour = m_pinned ? m_theme.blue : m_theme.muted;
    painter.fillRect(QRectF(x, box.top() + Canvas::titleHeight, 1, box.height() - Canvas::titleHeight - 2), colour);

    const auto text = analysis::timeOfDay(*m_timeline, *time) + (m_pinned ? " · click to let go" : "");
    const auto font = uiFont(12, QFont::DemiBold);
    const double width = widthOf(text, font) + 14;
    const QRectF tag(std::min(x - width / 2, box.right() + 8 - width), box.bottom() - 20, width, 19);
    // It hides whole the axis labels that it would cut.
    painter.fillRect(tag.adjusted(-30, 0, 30, 0).intersected(box.adjusted(40, 0, 12, 0)),
                     withAlpha(m_theme.surface, 0.9F));
    painter.setRenderHint(QPainter::Antialiasing);
    fillRounded(painter, tag, colour, 3);
    drawLine(painter, tag, text, {font, m_theme.onColour}, Qt::AlignHCenter);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    const auto box = figureBox();
    if (m_timeline != nullptr) {
        if (m_drawn.isNull() || m_drawn.devicePixelRatio() != devicePixelRatio()) {
            m_drawn = QPixmap(viewport()->size() * devicePixelRatio());
            m_drawn.setDevicePixelRatio(devicePixelRatio());
            m_drawn.fill(Qt::transparent);
            QPainter figurePainter(&m_drawn);
            m_figure.paint(figurePainter, box, *m_timeline, m_range, m_theme, verticalScrollBar()->value());
        }
        painter.drawPixmap(0, 0, m_drawn);
        drawCursor(painter);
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
    m_drawn = {};
    const double hidden = m_timeline != nullptr ? m_figure.leastHeight(*m_timeline) - figureBox().height() : 0;
    verticalScrollBar()->setRange(0, int(std::ceil(std::max(0.0, hidden))));
    verticalScrollBar()->setPageStep(viewport()->height());
}

} // namespace leaseline::ui
