#include "ui/timeline/interaction/overview.h"

#include "model/analysis/figures/proof/podsource.h"
#include "ui/drawing.h"
#include "ui/timeline/lanes/lanestack.h"
#include "ui/timeline/paint/decimate.h"

#include <QMouseEvent>

namespace leaseline::ui {

Overview::Overview(const Theme& theme, ViewRange& range, QWidget* parent)
    : QWidget(parent)
    , m_theme(theme)
    , m_range(range)
{
    setAccessibleName("Whole run");
    setMouseTracking(true);
    connect(&range, &ViewRange::moved, this, qOverload<>(&QWidget::update));
}

void Overview::showTimeline(std::shared_ptr<const Timeline> timeline)
{
    m_timeline = std::move(timeline);
    m_drawn.invalidate();
    setVisible(m_timeline != nullptr);
    update();
}

TimeAxis Overview::axis() const
{
    return LaneStack::axisIn(QRectF(rect()).adjusted(12, 0, -16, 0), m_range.bounds());
}

QRectF Overview::strip() const
{
    return {QPointF(axis().left, 3), QPointF(axis().right, height() - 4)};
}

Overview::Part Overview::partAt(double x) const
{
    constexpr double grip = 5;
    const double left = axis().x(m_range.shown().from);
    const double right = axis().x(m_range.shown().to);
    const double inward = right - left > 4 * grip ? grip : -1;
    if (x < left - grip || x > right + grip)
        return Part::Outside;
    if (x < left + inward || x > right - inward)
        return x < left + inward ? Part::LeftEdge : Part::RightEdge;
    // With all of the run shown there is nothing to move.
    return m_range.shown() == m_range.bounds() ? Part::Outside : Part::Inside;
}

void Overview::mousePressEvent(QMouseEvent* event)
{
    const double x = event->position().x();
    if (event->button() == Qt::LeftButton && x > axis().left - 8)
        m_drag = {partAt(x), x, m_range.shown()};
    m_range.endGesture();
}

void Overview::mouseMoveEvent(QMouseEvent* event)
{
    const double x = event->position().x();
    if (!m_drag) {
        const auto part = partAt(x);
        setCursor(part == Part::Outside  ? Qt::ArrowCursor
                  : part == Part::Inside ? Qt::OpenHandCursor
                                         : Qt::SizeHorCursor);
        return;
    }
    m_drag->hasMoved = m_drag->hasMoved || std::abs(x - m_drag->x) > 3;
    if (!m_drag->hasMoved)
        return;
    const auto& [part, startX, shown, hasMoved] = *m_drag;
    const Instant start = axis().timeAt(startX);
    const Instant now = std::clamp(axis().timeAt(x), m_range.bounds().from, m_range.bounds().to);
    const Instant still = part == Part::LeftEdge ? shown.to : part == Part::RightEdge ? shown.from : start;
    m_range.drag(part == Part::Inside ? Span{shown.from + (now - start), shown.to + (now - start)}
                                      : Span{std::min(still, now), std::max(still, now)});
}

void Overview::mouseReleaseEvent(QMouseEvent* event)
{
    const auto drag = std::exchange(m_drag, std::nullopt);
    if (drag && !drag->hasMoved)
        m_range.pan(axis().timeAt(event->position().x()) - drag->shown.middle());
    m_range.endGesture();
}

void Overview::drawRun(QPainter& painter) const
{
    const auto box = strip();
    const auto& timeline = *m_timeline;
    const auto time = axis();
    painter.setRenderHint(QPainter::Antialiasing);
    drawLine(painter, {12, box.top(), box.left() - 20, box.height()}, "whole run", {uiFont(12), m_theme.muted},
             Qt::AlignRight);
    painter.setPen(m_theme.border);
    painter.setBrush(m_theme.window);
    painter.drawRoundedRect(box.adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3);

    const bool byWatch = analysis::podSourceOfRun(timeline) == Source::Pods;
    const auto runs = decimate(
        byWatch ? timeline.series(metric::backlog, "pending") : timeline.series(metric::queues, "active"), time);
    double highest = 10;
    for (const auto& run : runs)
        highest = std::max<double>(highest, std::ranges::max(run, {}, &Point::value).value);
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(m_theme.blue, 0.6F));
    for (const auto& run : runs) {
        QPolygonF area({{time.x(run.front().time), box.bottom()}});
        for (const auto& point : run)
            area << QPointF(time.x(point.time),
                            box.bottom() - 1.5 - std::max(0.0F, point.value) / highest * (box.height() - 9));
        painter.drawPolygon(area << QPointF(time.x(run.back().time), box.bottom()));
    }

    for (const auto& mark : timeline.marksIn(timeline.whole()))
        painter.fillRect(QRectF(time.x(mark.time) - 1, box.top(), 2, 6), m_theme.muted);
    for (const auto& change : timeline.leadership.changes)
        painter.fillRect(QRectF(time.x(change.at) - 1, box.top(), 2, 9),
                         isSchedulerLease(change.lease) ? m_theme.red : m_theme.muted);
}

void Overview::paintEvent(QPaintEvent* /*event*/)
{
    if (m_timeline == nullptr)
        return;
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_drawn.get(*this, m_theme.surface, [this](QPainter& target) { drawRun(target); }));

    const auto box = strip();
    const double left = std::min(axis().x(m_range.shown().from), box.right() - 3);
    const QRectF frame(left, box.top(), std::max(3.0, axis().x(m_range.shown().to) - left), box.height());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(withAlpha(m_theme.blue, 0.8F));
    painter.setBrush(withAlpha(m_theme.blue, 0.12F));
    painter.drawRoundedRect(frame, 2, 2);
    for (const double x : {frame.left(), frame.right()})
        fillRounded(painter, {x - 1.5, box.center().y() - 7, 3, 14}, m_theme.blue, 1.5);
}

} // namespace leaseline::ui
