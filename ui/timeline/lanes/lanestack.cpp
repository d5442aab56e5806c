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
    return hasMarks(scene) ? 2 * flagRowHeight - 2 : flagRowHeight;
}

double ownStretchOf(const LaneStack::Slot& slot, const Scene& scene)
{
    return std::max(slot.lane->stretch(*scene.timeline),
                    scene.beside != nullptr ? slot.lane->stretch(*scene.beside->timeline) : 0);
}

double stretchOf(const LaneStack::Slot& slot, const Scene& scene)
{
    return slot.choice.height ? 0 : ownStretchOf(slot, scene);
}

} // namespace

void LaneStack::arrange(const Arrangement& arrangement)
{
    auto old = std::exchange(m_slots, {});
    for (const auto& choice : arrangement.lanes()) {
        if (!choice.shown)
            continue;
        const auto* kind = laneKind(choice.id);
        const auto kept = std::ranges::find_if(old, [&](const Slot& slot) { return slot.choice.id == choice.id; });
        if (kept != old.end())
            m_slots.push_back({choice, std::move(kept->lane), kept->box});
        else
            m_slots.push_back({choice, kind->chart ? std::make_unique<ChartLane>(*kind->chart) : kind->create()});
    }
}

TimeAxis LaneStack::axisIn(const QRectF& box, Span range)
{
    return {range, box.left() + labelsWidth, box.right()};
}

double LaneStack::leastHeightOf(const Slot& slot, const Scene& scene)
{
    if (slot.choice.height && ownStretchOf(slot, scene) > 0)
        return *slot.choice.height;
    const double own = slot.lane->leastHeight(*scene.timeline);
    return scene.beside != nullptr ? std::max(own, slot.lane->leastHeight(*scene.beside->timeline)) : own;
}

bool LaneStack::startsWithLeadership() const
{
    return !m_slots.empty() && m_slots.front().choice.id == u"leadership";
}

double LaneStack::leastHeight(const Scene& scene) const
{
    double height = flagsHeight(scene) + axisHeight - (startsWithLeadership() ? Canvas::titleHeight : 0);
    for (const auto& slot : m_slots)
        height += leastHeightOf(slot, scene);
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
    drawChangeLines(canvas, flagsTop + 2, m_lanesBox.bottom());
    if (hasMarks(scene))
        drawMarkFlags(canvas, box.top());
    drawChangeFlags(canvas, flagsTop);
    m_timeLabels = drawTimeLabels(canvas, m_lanesBox.bottom());

    double stretch = 0;
    for (const auto& slot : m_slots)
        stretch += stretchOf(slot, scene);
    const double share = stretch > 0 ? std::max(0.0, box.height() - leastHeight(scene)) / stretch : 0;
    double top = (startsWithLeadership() ? flagsTop : m_lanesBox.top()) - scroll;
    if (!startsWithLeadership() || scroll > 0)
        canvas.drawRowLabel(flagsTop + 9.5, "changes of leader");
    if (scroll > 0 || box.height() < leastHeight(scene))
        painter.setClipRect(scroll > 0 ? m_lanesBox : m_lanesBox.adjusted(0, -flagRowHeight, 0, 0), Qt::IntersectClip);

    for (auto& slot : m_slots) {
        const double height = leastHeightOf(slot, scene) + share * stretchOf(slot, scene);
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
               && (spot.kind != Hotspot::Kind::Legend || laneAt(point) != nullptr);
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
