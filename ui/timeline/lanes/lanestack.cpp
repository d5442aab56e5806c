#include "ui/timeline/lanes/lanestack.h"

#include "ui/drawing.h"
#include "ui/timeline/lanes/lanes.h"
#include "ui/timeline/paint/flags.h"

namespace leaseline::ui {

namespace {

constexpr double labelsWidth = 124;

std::vector<QRectF> drawTimeLabels(const Canvas& canvas, double top)
{
    std::vector<QRectF> boxes;
    const TextStyle style{uiFont(12), canvas.theme.muted};
    if (!canvas.scene.origin)
        drawLine(canvas.painter, {canvas.left, top, 80, LaneStack::axisHeight},
                 canvas.timeline.clock.zoneAt(canvas.axis.range.to), style);
    for (const auto& tick : canvas.ticks) {
        const double width = widthOf(tick.label, style.font);
        const double left = std::min(canvas.axis.x(tick.time) - width / 2, canvas.axis.right + 6 - width);
        drawLine(canvas.painter, boxes.emplace_back(left, top, width, LaneStack::axisHeight), tick.label, style);
    }
    return boxes;
}

bool hasMarks(const Scene& scene)
{
    const auto& timeline = *scene.timeline;
    if (scene.isPage && scene.beside == nullptr)
        return !timeline.marksIn(scene.range).empty();
    const auto hasAny = [](const Timeline& each) {
        return std::ranges::any_of(each.marks, [](const Mark& mark) { return !mark.phaseEnd; });
    };
    return hasAny(timeline) || (scene.beside != nullptr && hasAny(*scene.beside->timeline));
}

double flagsHeight(const Scene& scene)
{
    return flagRowHeight * ((scene.hasFlags ? 1 : 0) + (hasMarks(scene) ? 1 : 0));
}

Lane::Room roomOf(const LaneStack::Slot& slot, const Scene& scene)
{
    auto room = slot.lane->room(scene);
    if (scene.beside != nullptr) {
        const auto other = slot.lane->room(*scene.beside);
        room = {std::max(room.leastHeight, other.leastHeight), std::max(room.stretch, other.stretch)};
    }
    return slot.choice.height && room.stretch > 0 ? Lane::Room{double(*slot.choice.height)} : room;
}

} // namespace

void LaneStack::arrange(const Arrangement& arrangement)
{
    auto old = std::exchange(m_slots, {});
    if (std::exchange(m_view, arrangement.view()) != m_view)
        old.clear();
    for (const auto& choice : arrangement.lanes()) {
        if (!choice.shown)
            continue;
        const auto* kind = laneKind(choice.id);
        const auto kept = std::ranges::find_if(old, [&](const Slot& slot) { return slot.choice.id == choice.id; });
        if (kept != old.end())
            m_slots.push_back({choice, kind->title, std::move(kept->lane), kept->box});
        else
            m_slots.push_back({choice, kind->title,
                               kind->chart ? std::make_unique<ChartLane>(*kind->chart, m_view == report::View::Overview)
                                           : kind->create(m_view)});
    }
}

TimeAxis LaneStack::axisIn(const QRectF& box, Span range)
{
    return {range, box.left() + labelsWidth, box.right()};
}

double LaneStack::leastHeight(const Scene& scene) const
{
    double height = flagsHeight(scene) + axisHeight;
    for (const auto& slot : m_slots)
        height += roomOf(slot, scene).leastHeight;
    return height;
}

void LaneStack::paint(QPainter& painter, const QRectF& box, const Scene& scene, const Theme& theme, double scroll)
{
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    m_hotspots.clear();
    const Canvas canvas(painter, theme, scene, axisIn(box, scene.range), box.left(), m_hotspots);
    m_lanesBox = box.adjusted(0, flagsHeight(scene), 4, -axisHeight);
    const double flagsTop = m_lanesBox.top() - flagRowHeight;

    shadeLeaderless(canvas, m_lanesBox.top(), m_lanesBox.bottom());
    drawMarkLines(canvas, box.top() + 2, m_lanesBox.bottom());
    drawChangeLines(canvas, scene.hasFlags ? flagsTop + 2 : m_lanesBox.top(), m_lanesBox.bottom());
    if (hasMarks(scene))
        drawMarkFlags(canvas, box.top());
    if (scene.hasFlags)
        drawChangeFlags(canvas, flagsTop);
    m_timeLabels = drawTimeLabels(canvas, m_lanesBox.bottom());

    std::vector<Lane::Room> rooms;
    Lane::Room all;
    for (const auto& slot : m_slots) {
        rooms.push_back(roomOf(slot, scene));
        all = {all.leastHeight + rooms.back().leastHeight, all.stretch + rooms.back().stretch};
    }
    const double spare = m_lanesBox.height() - all.leastHeight;
    const double share = all.stretch > 0 ? std::max(0.0, spare) / all.stretch : 0;
    double top = m_lanesBox.top() - scroll;
    if (scroll > 0 || spare < 0)
        painter.setClipRect(m_lanesBox, Qt::IntersectClip);
    auto room = rooms.begin();
    for (auto& slot : m_slots) {
        const double height = room->leastHeight + share * room->stretch;
        ++room;
        slot.box = {box.left(), std::round(top), box.width(), std::round(top + height) - std::round(top)};
        if (slot.box.intersects(m_lanesBox))
            slot.lane->paint(canvas, slot.choice, slot.box.top(), slot.box.height());
        top += height;
    }
    painter.restore();
}

const LaneStack::Slot* LaneStack::laneAt(QPointF point) const
{
    const auto found = std::ranges::find_if(m_slots, [&](const Slot& slot) { return slot.box.contains(point); });
    return found != m_slots.end() && m_lanesBox.contains(point) ? &*found : nullptr;
}

const Hotspot* LaneStack::hotspotAt(QPointF point) const
{
    const auto found = std::ranges::find_if(m_hotspots, [&](const Hotspot& spot) {
        return spot.box.contains(point) && spot.kind != Hotspot::Kind::GapLabel
               && (m_lanesBox.contains(point)
                   || (spot.box.bottom() <= m_lanesBox.top()
                       && (spot.kind == Hotspot::Kind::Change || spot.kind == Hotspot::Kind::Mark)));
    });
    return found != m_hotspots.end() ? &*found : nullptr;
}

void LaneStack::drawAxisTag(QPainter& painter, const Theme& theme, double x, const QString& text,
                            const QColor& colour) const
{
    const auto font = uiFont(12, QFont::DemiBold);
    const double width = std::min(widthOf(text, font) + 14, m_lanesBox.width() / 2);
    const QRectF tag(std::min(x - width / 2, m_lanesBox.right() + 4 - width), m_lanesBox.bottom() + 2, width, 19);
    for (const auto& label : m_timeLabels) {
        if (label.intersects(tag.adjusted(-4, 0, 4, 0)))
            painter.fillRect(label.adjusted(-1, 1, 1, 0), theme.surface);
    }
    fillRounded(painter, tag, colour, 3);
    drawLine(painter, tag, text, {font, theme.onColour}, Qt::AlignHCenter, Qt::ElideMiddle);
}

std::vector<QRect> LaneStack::captionsUnder(const QRect& box) const
{
    std::vector<QRect> captions;
    for (const auto& spot : m_hotspots) {
        if ((spot.kind == Hotspot::Kind::Legend || spot.kind == Hotspot::Kind::GapLabel) && spot.box.intersects(box))
            captions.push_back(spot.box.toAlignedRect());
    }
    return captions;
}

} // namespace leaseline::ui
