#include "ui/timeline/paint/legend.h"

#include "ui/drawing.h"

namespace leaseline::ui {

double drawLegend(const Canvas& canvas, double top, double leftLimit, std::vector<LegendEntry> entries)
{
    using Sample = LegendEntry::Sample;
    constexpr double swatch = 18;
    constexpr double spacing = 14;
    auto font = uiFont(12);

    // Long host names give way evenly.
    const double room = canvas.axis.right - leftLimit - spacing;
    double needed = 0;
    for (const auto& entry : entries)
        needed += swatch + widthOf(canvas.hostLabel(entry.text), font) + spacing;
    const double widest = needed <= room ? room : room / double(entries.size()) - swatch - spacing;

    double right = canvas.axis.right;
    const double middle = top + (Canvas::titleHeight - 4) / 2;
    std::ranges::reverse(entries);
    for (const auto& entry : entries) {
        const auto text = canvas.hostLabel(entry.text);
        const double width = std::min(widthOf(text, font), std::max(widest, 24.0));
        const QRectF box(right - width - swatch, middle - 8, width + swatch, 16);
        if (box.left() < leftLimit)
            break;
        font.setStrikeOut(entry.isHidden);
        drawLine(canvas.painter, box.adjusted(swatch, 0, 0, 0), text, {font, canvas.theme.muted}, Qt::AlignLeft,
                 Qt::ElideMiddle);

        const auto colour = entry.isHidden ? canvas.theme.border : entry.colour;
        if (entry.sample == Sample::Dashes)
            for (const double offset : {0, 8})
                fillRounded(canvas.painter, {box.left() + offset, middle - 1.5, 5, 3}, colour, 1.5);
        else if (entry.sample == Sample::Line)
            fillRounded(canvas.painter, {box.left(), middle - 1.5, 13, 3}, colour, 1.5);
        else
            drawUpArrow(canvas.painter, {box.left() + 8, middle + 3}, colour);
        if (entry.sample != Sample::Arrow)
            canvas.hotspots.push_back({Hotspot::Kind::Legend, box, entry.text});
        right = box.left() - spacing;
    }
    return right;
}

void drawUpArrow(QPainter& painter, QPointF at, const QColor& colour)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF({{0, -6}, {3.5, 0}, {-3.5, 0}}).translated(at));
}

} // namespace leaseline::ui
