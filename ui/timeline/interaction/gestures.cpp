#include "ui/timeline/interaction/gestures.h"

#include "ui/drawing.h"

#include "ui/timeline/lanes/lanes.h"
#include <QGuiApplication>
#include <QMouseEvent>
#include <QTimer>
#include <QToolTip>

namespace leaseline::ui {

void turnWheel(ViewRange& range, const TimeAxis& axis, const QWheelEvent& event)
{
    const QPointF notches = QPointF(event.angleDelta()) / 120;
    const bool isSideways = std::abs(notches.x()) > std::abs(notches.y());
    if (isSideways || event.modifiers().testFlag(Qt::ShiftModifier))
        range.pan(fromSeconds(-0.1 * (isSideways ? notches.x() : notches.y()) * toSeconds(range.shown().length())));
    else
        range.zoom(std::pow(0.8, notches.y()), axis.timeAt(event.position().x()));
}

void endGesturesAtPauses(ViewRange& range, QObject* owner)
{
    auto* pause = new QTimer(owner);
    pause->setSingleShot(true);
    pause->setInterval(600ms);
    QObject::connect(&range, &ViewRange::moved, pause, qOverload<>(&QTimer::start));
    QObject::connect(pause, &QTimer::timeout, &range, [&range] {
        if (QGuiApplication::mouseButtons() == Qt::NoButton)
            range.endGesture();
    });
}

Gestures::Gestures(TimelineView& view, ViewRange& range)
    : QObject(&view)
    , m_view(view)
    , m_range(range)
{
    view.installEventFilter(this);
    view.viewport()->installEventFilter(this);
    endGesturesAtPauses(range, this);
}

bool Gestures::eventFilter(QObject* watched, QEvent* event)
{
    if (!event->isInputEvent() && event->type() != QEvent::Leave && event->type() != QEvent::ToolTip)
        return false;
    if (m_view.timeline() == nullptr) {
        m_drag.reset();
        return false;
    }
    if (watched == &m_view)
        return event->type() == QEvent::KeyPress && handleKey(static_cast<QKeyEvent&>(*event));
    return handleMouse(*event);
}

bool Gestures::handleMouse(QEvent& event)
{
    const auto mouse = [&]() -> const QMouseEvent& { return static_cast<QMouseEvent&>(event); };
    switch (event.type()) {
    case QEvent::Leave: m_view.hoverAt({}); return false;
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseButtonPress:
        if (event.type() == QEvent::MouseButtonDblClick && mouse().button() == Qt::LeftButton)
            doubleClick(mouse().position());
        else if (mouse().button() == Qt::LeftButton || mouse().button() == Qt::MiddleButton)
            m_drag = dragFrom(mouse());
        else if (mouse().button() != Qt::RightButton)
            mouse().button() == Qt::BackButton ? m_range.back() : m_range.forward();
        m_range.endGesture();
        return true;
    case QEvent::MouseMove: m_drag ? move(mouse().position()) : hover(mouse()); return true;
    case QEvent::MouseButtonRelease: release(mouse().position()); return true;
    case QEvent::Wheel: {
        // Over the labels the wheel scrolls the lanes.
        const auto& wheel = static_cast<QWheelEvent&>(event);
        if (wheel.position().x() < m_view.axis().left)
            return false;
        turnWheel(m_range, m_view.axis(), wheel);
        return true;
    }
    case QEvent::ContextMenu: {
        const auto& request = static_cast<QContextMenuEvent&>(event);
        const auto* slot = m_view.stack().laneAt(request.pos());
        emit menuRequested(slot != nullptr ? slot->choice.id : QString(), request.globalPos());
        return true;
    }
    case QEvent::ToolTip: {
        const auto& request = static_cast<QHelpEvent&>(event);
        const auto* spot = m_view.stack().hotspotAt(request.pos());
        QToolTip::showText(request.globalPos(), spot != nullptr ? plainTooltip(spot->text) : QString(), &m_view);
        return true;
    }
    default: return false;
    }
}

bool Gestures::handleKey(const QKeyEvent& event)
{
    if (event.key() != Qt::Key_Left && event.key() != Qt::Key_Right)
        return false;
    const auto shown = m_range.shown();
    const int direction = event.key() == Qt::Key_Left ? -1 : 1;
    if (!event.modifiers().testFlag(Qt::ShiftModifier)) {
        m_range.pan(direction * shown.length() / 10);
        return true;
    }
    const Instant from = m_view.pinnedTime().value_or(shown.middle());
    m_view.hoverAt({});
    m_view.pinCursor(
        std::min(std::clamp(from + direction * shown.length() / 200, shown.from, shown.to), m_view.timeline()->end));
    return true;
}

Gestures::Drag Gestures::dragFrom(const QMouseEvent& event) const
{
    constexpr double edge = 4;
    const auto& stack = m_view.stack();
    const QPointF at = event.position();
    Drag drag{Kind::Select, at, m_view.axis()};
    const auto* above = stack.laneAt(at - QPointF(0, edge));
    const auto* slot = stack.laneAt(at);
    if (slot != nullptr)
        drag.laneId = slot->choice.id;

    if (event.buttons().testFlag(Qt::MiddleButton) || event.modifiers().testFlag(Qt::ShiftModifier)
        || at.y() > stack.lanesBox().bottom())
        drag.kind = Kind::Pan;
    else if (stack.hotspotAt(at) != nullptr)
        drag.kind = Kind::Click;
    else if (above != nullptr && laneKind(above->choice.id)->chart && std::abs(above->box.bottom() - at.y()) <= edge)
        drag = {Kind::Resize, at, drag.axis, above->choice.id, above->box.height()};
    else if (at.x() < drag.axis.left)
        drag.kind = slot != nullptr ? Kind::Reorder : Kind::Click;
    return drag;
}

void Gestures::hover(const QMouseEvent& event)
{
    const auto kind = dragFrom(event).kind;
    const bool isOnSpot = m_view.stack().hotspotAt(event.position()) != nullptr;
    const std::array shapes{isOnSpot ? Qt::PointingHandCursor : Qt::ArrowCursor, Qt::ArrowCursor, Qt::OpenHandCursor,
                            Qt::SplitVCursor, Qt::OpenHandCursor};
    if (const auto shape = shapes.at(size_t(kind)); shape != m_view.viewport()->cursor().shape())
        m_view.viewport()->setCursor(shape);
    // The crosshair's values would cover the legend that is about to be clicked.
    m_view.hoverAt(isOnSpot ? std::nullopt : std::optional(event.position().x()));
}

void Gestures::move(QPointF to)
{
    auto& drag = *m_drag;
    if (!drag.hasMoved && (to - drag.start).manhattanLength() <= 3)
        return;
    if (!std::exchange(drag.hasMoved, true) && drag.kind == Kind::Select) {
        m_range.pause();
        m_view.pinCursor({});
    }
    m_view.hoverAt({});
    const Instant start = drag.axis.timeAt(drag.start.x());
    switch (drag.kind) {
    case Kind::Select: {
        const Instant now = drag.axis.timeAt(std::clamp(to.x(), drag.axis.left, drag.axis.right));
        m_range.select(Span{std::min(start, now), std::max(start, now)});
        break;
    }
    case Kind::Pan: {
        const Duration shift = start - drag.axis.timeAt(to.x());
        m_range.drag({drag.axis.range.from + shift, drag.axis.range.to + shift});
        break;
    }
    case Kind::Resize: {
        auto arrangement = m_view.arrangement();
        arrangement.lane(drag.laneId).setHeight(drag.laneHeight + to.y() - drag.start.y());
        m_view.arrange(arrangement);
        break;
    }
    case Kind::Reorder: m_view.showDropLine(dropAt(to.y()).second); break;
    case Kind::Click: break;
    }
}

void Gestures::release(QPointF at)
{
    if (!m_drag)
        return;
    const auto drag = *m_drag;
    auto arrangement = m_view.arrangement();
    if (drag.kind == Kind::Reorder && drag.hasMoved)
        arrangement.move(drag.laneId, dropAt(at.y()).first);
    m_drag.reset();
    m_range.endGesture();
    m_view.showDropLine({});
    if (!drag.hasMoved)
        click(drag);
    else if (drag.kind == Kind::Reorder || drag.kind == Kind::Resize)
        emit arranged(arrangement);
}

void Gestures::click(const Drag& drag)
{
    m_clearedSelection = m_range.selection();
    if (const auto* spot = m_view.stack().hotspotAt(drag.start)) {
        if (spot->kind != Hotspot::Kind::Legend) {
            emit flagClicked(Hotspot(*spot));
            return;
        }
        auto arrangement = m_view.arrangement();
        arrangement.lane(m_view.stack().laneAt(drag.start)->choice.id).toggleSeries(spot->text);
        emit arranged(arrangement);
    } else if (drag.kind == Kind::Select) {
        const Instant time = drag.axis.timeAt(drag.start.x());
        const auto& pinned = m_view.pinnedTime();
        const bool letsGo = m_clearedSelection || (pinned && std::abs(drag.axis.x(*pinned) - drag.start.x()) < 4);
        m_range.select({});
        m_view.pinCursor(letsGo || time > m_view.timeline()->end ? std::nullopt : std::optional(time));
    }
}

void Gestures::doubleClick(QPointF at)
{
    const auto* spot = m_view.stack().hotspotAt(at);
    const auto* above = m_view.stack().laneAt(at - QPointF(0, 4));
    if (spot != nullptr) {
        spot->kind == Hotspot::Kind::Legend ? click({Kind::Click, at}) : emit flagDoubleClicked(Hotspot(*spot));
    } else if (m_clearedSelection && m_clearedSelection->contains(m_view.axis().timeAt(at.x()))) {
        m_range.select(m_clearedSelection);
        m_range.show(*m_clearedSelection);
    } else if (above != nullptr && std::abs(above->box.bottom() - at.y()) <= 4) {
        auto arrangement = m_view.arrangement();
        arrangement.lane(above->choice.id).height.reset();
        emit arranged(arrangement);
    }
}

std::pair<qsizetype, double> Gestures::dropAt(double y) const
{
    const auto& lanes = m_view.stack().lanes();
    const auto own = m_view.arrangement().shownIds().indexOf(m_drag->laneId);
    const auto above =
        std::ranges::count_if(lanes, [&](const LaneStack::Slot& slot) { return slot.box.center().y() < y; });
    return {above > own ? above - 1 : above,
            above > 0 ? lanes[size_t(above - 1)].box.bottom() : m_view.stack().lanesBox().top()};
}

} // namespace leaseline::ui
