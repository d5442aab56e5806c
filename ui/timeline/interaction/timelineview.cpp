#include "ui/timeline/interaction/timelineview.h"

#include "model/base/text.h"
#include "ui/drawing.h"
#include "ui/timeline/interaction/overview.h"

#include <QPaintEvent>
#include <QScrollBar>

namespace leaseline::ui {

TimelineView::TimelineView(const Theme& theme, ViewRange& range)
    : m_theme(theme)
    , m_range(range)
    , m_overview(new Overview(theme, range, this))
{
    setFrameShape(NoFrame);
    setAccessibleName("Timeline");
    setMinimumSize(560, 240);
    setViewportMargins(0, 0, 0, Overview::fixedHeight);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalScrollBar()->setSingleStep(20);
    verticalScrollBar()->setAccessibleName("Scroll the lanes");
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    viewport()->setMouseTracking(true);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &TimelineView::redraw);
    connect(&range, &ViewRange::moved, this, &TimelineView::redraw);
    connect(&range, &ViewRange::selected, viewport(), qOverload<>(&QWidget::update));
}

void TimelineView::showTimeline(std::shared_ptr<const Timeline> timeline)
{
    m_timeline = std::move(timeline);
    m_overview->showTimeline(m_timeline);
    redraw();
}

void TimelineView::showHappenings(std::shared_ptr<const report::Happenings> happenings)
{
    if (std::exchange(m_happenings, std::move(happenings)) != m_happenings)
        redraw();
}

void TimelineView::showMessage(const QString& title, const QString& detail)
{
    m_timeline = nullptr;
    m_happenings = nullptr;
    m_overview->showTimeline(nullptr);
    m_pinned.reset();
    m_title = title;
    m_detail = detail;
    setAccessibleDescription(title + '\n' + detail);
    redraw();
}

void TimelineView::arrange(const Arrangement& arrangement)
{
    if (std::exchange(m_arrangement, arrangement).view() != arrangement.view())
        verticalScrollBar()->setValue(0);
    m_stack.arrange(arrangement);
    redraw();
}

TimeAxis TimelineView::axis() const
{
    return LaneStack::axisIn(stackBox(), m_range.shown());
}

std::optional<Instant> TimelineView::cursorTime() const
{
    if (m_timeline == nullptr || !m_mouseX)
        return m_pinned;
    const auto time = axis().timeAt(*m_mouseX);
    return m_range.shown().contains(time) && time <= m_timeline->end ? std::optional(time) : m_pinned;
}

void TimelineView::pinCursor(std::optional<Instant> time)
{
    m_pinned = time;
    placeCrosshair();
    viewport()->update();
    emit cursorMoved();
}

void TimelineView::hoverAt(std::optional<double> x)
{
    if (std::exchange(m_mouseX, x) == x)
        return;
    // Only what the crosshair covered, and what it covers now, is painted again.
    const auto before = m_crosshair ? m_crosshair->region() : QRegion();
    placeCrosshair();
    !before.isEmpty() && m_crosshair ? viewport()->update(before + m_crosshair->region()) : viewport()->update();
    emit cursorMoved();
}

void TimelineView::showDropLine(std::optional<double> y)
{
    m_dropLine = y;
    viewport()->update();
}

void TimelineView::paintEvent(QPaintEvent* event)
{
    QPainter painter(viewport());
    if (m_timeline == nullptr) {
        drawMessage(painter);
        return;
    }
    const auto& drawn = m_drawn.get(*viewport(), m_theme.surface, [this](QPainter& target) {
        m_stack.paint(target, stackBox(), scene(), m_theme, verticalScrollBar()->value());
        placeCrosshair();
    });
    // Each rectangle is copied separately. With a complex clip Qt would hand the copying to other threads, and waking
    // them takes longer.
    for (const auto& part : event->region()) {
        painter.setClipRect(part);
        painter.drawPixmap(0, 0, drawn);
    }
    painter.setClipping(false);
    drawSelection(painter);

    const auto& box = m_stack.lanesBox();
    const auto time = cursorTime();
    if (m_pinned && m_pinned != time && m_range.shown().contains(*m_pinned))
        painter.fillRect(QRectF(std::round(axis().x(*m_pinned)), box.top(), 1, box.height()), m_theme.blue);
    if (m_crosshair)
        m_crosshair->paint(painter, m_theme, time == m_pinned ? m_theme.blue : m_theme.muted);
    if (m_dropLine)
        painter.fillRect(QRectF(box.left(), *m_dropLine - 2, box.width(), 2), m_theme.blue);
}

/// The crosshair takes its positions from the lanes as they were last painted, so it waits until they are current.
void TimelineView::placeCrosshair()
{
    m_crosshair.reset();
    if (m_timeline == nullptr || !m_drawn.isCurrent())
        return;
    if (const auto time = cursorTime(); time && m_range.shown().contains(*time))
        m_crosshair.emplace(m_stack, *m_timeline, axis(), *time);
    setAccessibleDescription(m_crosshair ? m_crosshair->text() : QString());
}

void TimelineView::drawSelection(QPainter& painter) const
{
    const auto& selection = m_range.selection();
    if (!selection || selection->overlap(m_range.shown()) == 0s || *selection == m_range.shown())
        return;
    const auto time = axis();
    const auto& box = m_stack.lanesBox();
    const double left = std::round(std::max(time.left, time.x(selection->from)));
    const double right = std::round(std::min(time.right, time.x(selection->to)));
    painter.fillRect(QRectF(left, box.top(), right - left, box.height()), withAlpha(m_theme.blue, 0.1F));
    for (const double x : {left, right})
        painter.fillRect(QRectF(x, box.top(), 1, box.height()), withAlpha(m_theme.blue, 0.7F));
    painter.setRenderHint(QPainter::Antialiasing);
    if (!cursorTime())
        m_stack.drawAxisTag(painter, m_theme, (left + right) / 2,
                            formatDuration(selection->length()) + " · Z zooms to it", m_theme.blue);
}

void TimelineView::drawMessage(QPainter& painter) const
{
    painter.fillRect(viewport()->rect(), m_theme.surface);
    const auto box = stackBox();
    const double width = std::min(box.width(), 640.0);
    const QRectF title(box.center().x() - width / 2, box.top() + box.height() * 0.38, width, 30);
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
    const auto above = viewport()->geometry();
    m_overview->setGeometry(above.left(), above.bottom() + 1, above.width(), Overview::fixedHeight - 4);
    redraw();
}

Scene TimelineView::scene() const
{
    // On a small screen the charts need the flags' room. The bands and the dashed lines still show each change.
    const bool isCramped = m_arrangement.view() == report::View::Overview && m_arrangement.lane("leadership").shown
                           && viewport()->height() < 520;
    return {.timeline = m_timeline.get(),
            .range = m_range.shown(),
            .happenings = m_happenings.get(),
            .hasFlags = !isCramped};
}

QRectF TimelineView::stackBox() const
{
    return QRectF(viewport()->rect()).adjusted(12, 6, -16, -2);
}

void TimelineView::redraw()
{
    m_drawn.invalidate();
    m_crosshair.reset();
    const double hidden = m_timeline != nullptr ? m_stack.leastHeight(scene()) - stackBox().height() : 0;
    verticalScrollBar()->setRange(0, int(std::ceil(std::max(0.0, hidden))));
    verticalScrollBar()->setPageStep(viewport()->height());
    viewport()->update();
}

} // namespace leaseline::ui
