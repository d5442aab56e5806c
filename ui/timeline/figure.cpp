#include "ui/timeline/figure.h"

#include "ui/timeline/lanes.h"
#include "ui/timeline/leadershiplane.h"

#include <cmath>

namespace leaseline::ui {

namespace {

constexpr double labelsWidth = 124;
constexpr double axisHeight = 22;

void drawTimeLabels(const Canvas& canvas, double top)
{
    const TextStyle style{uiFont(12), canvas.theme.muted};
    drawLine(canvas.painter, {canvas.left, top, 40, axisHeight}, "UTC", style);
    for (const auto& tick : canvas.ticks) {
        const double width = widthOf(tick.label, style.font);
        const double left = std::min(canvas.axis.x(tick.time) - width / 2, canvas.axis.right + 6 - width);
        drawLine(canvas.painter, {left, top, width, axisHeight}, tick.label, style);
    }
}

} // namespace

Figure::Figure(const QStringList& optionalLanes)
    : m_lanes(createLanes(optionalLanes))
{
}

TimeAxis Figure::axisIn(const QRectF& box, Span range)
{
    return {range, box.left() + labelsWidth, box.right()};
}

double Figure::leastHeight(const analysis::Timeline& timeline) const
{
    double height = axisHeight;
    for (const auto& lane : m_lanes)
        height += lane->leastHeight(timeline);
    return height;
}

void Figure::paint(QPainter& painter, const QRectF& box, const analysis::Timeline& timeline, Span range,
                   const Theme& theme, double scroll)
{
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    const Canvas canvas(painter, theme, timeline, axisIn(box, range), box.left());
    const double bottom = box.bottom() - axisHeight;
    drawTimeLabels(canvas, bottom);

    double stretch = 0;
    for (const auto& lane : m_lanes)
        stretch += lane->stretch();
    const double spare = std::max(0.0, box.height() - leastHeight(timeline));
    double top = box.top() - scroll;

    painter.setClipRect(QRectF(box.topLeft(), QPointF(box.right() + 4, bottom)), Qt::IntersectClip);
    // These go under the lanes, so that they cross no label.
    shadeLeaderless(canvas, top + Canvas::titleHeight, bottom);
    drawChangeLines(canvas, top + 2, bottom);
    for (const auto& lane : m_lanes) {
        const double height = lane->leastHeight(timeline) + spare * lane->stretch() / stretch;
        if (height > 0 && top < bottom && top + height > box.top())
            lane->paint(canvas, std::round(top), std::round(top + height) - std::round(top));
        top += height;
    }
    painter.restore();
}

} // namespace leaseline::ui
