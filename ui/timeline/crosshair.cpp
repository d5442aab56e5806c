#include "ui/timeline/crosshair.h"

#include "ui/drawing.h"
#include "ui/timeline/lanes.h"

namespace leaseline::ui {

namespace {

constexpr double rowHeight = 21;
constexpr double dotWidth = 12;
constexpr double itemSpacing = 10;

} // namespace

Crosshair::Crosshair(const Figure& figure, const analysis::Timeline& timeline, const TimeAxis& axis, Instant time)
    : m_figure(figure)
    , m_box(figure.lanesBox())
    , m_x(std::round(axis.x(time)))
{
    const auto leader = timeline.leaderAt(time);
    m_tag = formatRfc3339(timeline.clock.shownAt(time)).mid(11, axis.range.length() < 10min ? 10 : 8) + " · "
            + (!leader             ? "leader unknown"
               : leader->isEmpty() ? "no leader"
                                   : *leader + " leads");
    for (const auto& slot : figure.lanes()) {
        if (slot.box.bottom() < m_box.top() + 2 * rowHeight || slot.box.top() > m_box.bottom() - rowHeight)
            continue;
        if (auto readouts = slot.lane->readAt(timeline, time); !readouts.empty())
            m_rows.push_back({slot.choice.id, std::max(slot.box.top(), m_box.top()), std::move(readouts)});
    }
}

void Crosshair::paint(QPainter& painter, const Theme& theme, const QColor& colour) const
{
    painter.fillRect(QRectF(m_x, m_box.top(), 1, m_box.height() + 2), colour);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& row : m_rows)
        paintRow(painter, theme, row);
    m_figure.drawAxisTag(painter, theme, m_x, m_tag, colour);
}

void Crosshair::paintRow(QPainter& painter, const Theme& theme, const Row& row) const
{
    const auto font = uiFont(12);
    std::vector<double> widths;
    double wanted = itemSpacing - 2;
    for (const auto& readout : row.readouts) {
        widths.push_back(widthOf(readout.text, font));
        wanted += widths.back() + dotWidth + itemSpacing;
        if (readout.point && m_box.contains(*readout.point))
            fillRounded(painter, QRectF(-3, -3, 6, 6).translated(*readout.point), readout.colour, 3);
    }

    // It stands in the lane's title row, where it covers no data: right of the line, else left, else across it.
    const double width = std::min(wanted, m_box.width());
    const double pastTitle = m_box.left() + 190;
    const double left = m_x + 7 + width <= m_box.right() ? m_x + 7
                        : m_x - 6 - width >= pastTitle   ? m_x - 6 - width
                                                         : m_box.right() - width;
    const QRectF box(std::round(left), row.top, width, rowHeight);
    m_figure.clearUnder(painter, theme, box);
    painter.setPen(theme.hatch);
    painter.setBrush(theme.surface);
    painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);

    const double squeeze = (wanted - width) / std::accumulate(widths.begin(), widths.end(), 0.0);
    double x = box.left() + itemSpacing - 2;
    for (size_t index = 0; index < widths.size(); ++index) {
        const auto& readout = row.readouts[index];
        const QPointF centre(x + 3.5, box.center().y());
        if (readout.colour.isValid())
            fillRounded(painter, QRectF(-3.5, -3.5, 7, 7).translated(centre), readout.colour, 3.5);
        else
            theme.drawLevel(painter, centre, readout.isGap ? Level::Warning : Level::Neutral);
        const double room = widths[index] * (1 - squeeze);
        drawLine(painter, {x + dotWidth, box.top(), room, rowHeight}, readout.text, {font, theme.text}, Qt::AlignLeft,
                 readout.isGap ? Qt::ElideRight : Qt::ElideMiddle);
        x += dotWidth + room + itemSpacing;
    }
}

QString Crosshair::text() const
{
    QStringList lines(m_tag);
    for (const auto& row : m_rows) {
        QStringList texts;
        for (const auto& readout : row.readouts)
            texts << readout.text;
        lines << laneKind(row.laneId)->title + ": " + texts.join(", ");
    }
    return lines.join('\n');
}

} // namespace leaseline::ui
