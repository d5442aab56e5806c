#include "ui/timeline/interaction/crosshair.h"

#include "model/report/wording/wording.h"
#include "ui/drawing.h"
#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

namespace {

constexpr double rowHeight = 20;
constexpr double dotWidth = 12;
constexpr double itemSpacing = 10;

/// Each colour's dot is drawn once, and then copied from a cache.
void drawDot(QPainter& painter, QPointF centre, const QColor& colour)
{
    constexpr int size = 7;
    const double ratio = painter.device()->devicePixelRatio();
    static std::map<std::pair<QRgb, double>, QImage> dots;
    auto& dot = dots[{colour.rgb(), ratio}];
    if (dot.isNull()) {
        dot = QImage(QSize(size + 1, size + 1) * ratio, QImage::Format_ARGB32_Premultiplied);
        dot.setDevicePixelRatio(ratio);
        dot.fill(Qt::transparent);
        QPainter maker(&dot);
        maker.setRenderHint(QPainter::Antialiasing);
        fillRounded(maker, {0, 0, size, size}, colour, size / 2.0);
    }
    painter.drawImage((centre - QPointF(size, size) / 2).toPoint(), dot);
}

} // namespace

Crosshair::Crosshair(const LaneStack& stack, const Timeline& timeline, const TimeAxis& axis, Instant time,
                     const QString& tag)
    : m_stack(stack)
    , m_box(stack.lanesBox())
    , m_x(std::round(axis.x(time)))
{
    const auto leader = timeline.leaderAt(time);
    m_tag =
        (axis.range.length() < 10min ? report::formatFineMoment(timeline, time) : report::formatMoment(timeline, time))
        + " · "
        + (!leader             ? "leader unknown"
           : leader->isEmpty() ? "no leader"
                               : *leader + " leads");
    if (!tag.isEmpty())
        m_tag = tag;
    for (const auto& slot : stack.lanes()) {
        if (slot.box.isEmpty() || slot.box.bottom() < m_box.top() + rowHeight
            || slot.box.top() > m_box.bottom() - rowHeight + 3)
            continue;
        if (auto readouts = slot.lane->readAt(timeline, time); !readouts.empty())
            place(m_rows.emplace_back(Row{slot.title, std::move(readouts)}), std::max(slot.box.top(), m_box.top()));
    }
}

void Crosshair::paint(QPainter& painter, const Theme& theme, const QColor& colour) const
{
    painter.fillRect(QRectF(m_x, m_box.top(), 1, m_box.height() + 2), colour);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& row : m_rows)
        paintRow(painter, theme, row);
    m_stack.drawAxisTag(painter, theme, m_x, m_tag, colour);
}

void Crosshair::place(Row& row, double top) const
{
    double texts = 0;
    for (const auto& readout : row.readouts)
        texts += widthOf(readout.text, uiFont(12));
    const double wanted = itemSpacing - 2 + texts + double(row.readouts.size()) * (dotWidth + itemSpacing);

    // The values go in the lane's title row, where they cover no data: right of the line if they fit there, else left
    // of it, else across it.
    const double width = std::min(wanted, m_box.width());
    const double pastTitle = m_box.left() + 190;
    const double left = m_x + 7 + width <= m_box.right() ? m_x + 7
                        : m_x - 6 - width >= pastTitle   ? m_x - 6 - width
                                                         : m_box.right() - width;
    row.box = {std::round(left), top, width, rowHeight};
    row.squeeze = (wanted - width) / texts;
}

void Crosshair::paintRow(QPainter& painter, const Theme& theme, const Row& row) const
{
    for (const auto& readout : row.readouts) {
        if (readout.point && m_box.contains(*readout.point))
            drawDot(painter, *readout.point, readout.colour);
    }
    const auto box = row.box.toRect();
    for (const auto& caption : m_stack.captionsUnder(box))
        painter.fillRect(caption, theme.surface);
    // Two crossed boxes for the border and one for the inside: a rounded outline costs more than all the rest.
    for (const auto& border : {box.adjusted(1, 0, -1, 0), box.adjusted(0, 1, 0, -1)})
        painter.fillRect(border, theme.hatch);
    painter.fillRect(box.adjusted(1, 1, -1, -1), theme.surface);

    const auto font = uiFont(12);
    double x = box.left() + itemSpacing - 2;
    for (const auto& readout : row.readouts) {
        const QPointF centre(x + 3.5, row.box.center().y());
        if (readout.colour.isValid())
            drawDot(painter, centre, readout.colour);
        else
            theme.drawLevel(painter, centre, readout.isGap ? Level::Warning : Level::Neutral);
        const double room = widthOf(readout.text, font) * (1 - row.squeeze);
        drawLine(painter, {x + dotWidth, row.box.top(), room, rowHeight}, readout.text, {font, theme.text},
                 Qt::AlignLeft, readout.isGap ? Qt::ElideRight : Qt::ElideMiddle);
        x += dotWidth + room + itemSpacing;
    }
}

QRegion Crosshair::region() const
{
    // The line with the points beside it, and the time axis.
    double left = m_x;
    double right = m_x;
    QRegion region(QRectF(m_box.left(), m_box.bottom(), m_box.width() + 12, LaneStack::axisHeight + 2).toAlignedRect());
    for (const auto& row : m_rows) {
        auto covered = row.box.toAlignedRect();
        for (const auto& caption : m_stack.captionsUnder(covered))
            covered |= caption;
        // At a fractional scale its edge is blended into the next pixel.
        region += covered.adjusted(-1, -1, 1, 1);
        for (const auto& readout : row.readouts) {
            left = std::min(left, readout.point.value_or(QPointF(m_x, 0)).x());
            right = std::max(right, readout.point.value_or(QPointF(m_x, 0)).x());
        }
    }
    return region + QRectF(QPointF(left - 5, m_box.top() - 4), QPointF(right + 5, m_box.bottom())).toAlignedRect();
}

QString Crosshair::text() const
{
    QStringList lines(m_tag);
    for (const auto& row : m_rows) {
        QStringList texts;
        for (const auto& readout : row.readouts)
            texts << readout.text;
        lines << row.title + ": " + texts.join(", ");
    }
    return lines.join('\n');
}

} // namespace leaseline::ui
