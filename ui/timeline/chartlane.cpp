#include "ui/timeline/chartlane.h"

#include "model/base/text.h"
#include "ui/timeline/decimate.h"
#include "ui/timeline/gapmarks.h"

#include <cmath>

namespace leaseline::ui {

namespace {

constexpr double bottomPadding = 9;

struct Line {
    QString legend;
    QColor colour;
    bool filled = false;
    bool dashed = false;
    std::vector<PointRun> runs;
    /// Of the points in the runs.
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    std::optional<double> topBucket;

    void measure(const PointRun& run)
    {
        for (const auto& point : run) {
            lowest = std::min<double>(lowest, point.value);
            highest = std::max<double>(highest, point.value);
            if (point.aboveTopBucket)
                topBucket = point.value;
        }
    }
};

std::vector<Line> linesOf(const Canvas& canvas, const ChartContent& content)
{
    std::vector<Line> lines;
    for (const auto& spec : content.lines) {
        auto runs = decimate(canvas.timeline.series(spec.metric, spec.name), canvas.axis);
        const auto range = canvas.axis.range;
        std::erase_if(runs, [&](const PointRun& run) { return !range.touches({run.front().time, run.back().time}); });
        lines.push_back({spec.legend.isEmpty() ? spec.name : spec.legend,
                         spec.ink ? canvas.theme.colourOf(*spec.ink) : canvas.hostColour(spec.name), spec.filled,
                         spec.dashed, std::move(runs)});
        for (const auto& run : lines.back().runs)
            lines.back().measure(run);
    }
    for (const auto& [value, legend, ink] : content.objectives) {
        const auto range = canvas.axis.range;
        const PointRun level{{range.from, float(value)}, {range.to, float(value)}};

        lines.push_back({legend, canvas.theme.colourOf(ink), false, true, {level}});
        lines.back().measure(level);
    }
    return lines;
}

/// None without data: an empty lane shows no scale, and so no zero.
std::optional<ValueAxis> axisFor(const std::vector<Line>& lines, Unit unit, double height)
{
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    for (const auto& line : lines) {
        lowest = std::min(lowest, line.lowest);
        highest = std::max(highest, line.highest);
    }
    if (highest < lowest)
        return std::nullopt;

    return unit == Unit::Seconds ? ValueAxis::logarithmic(lowest, highest, std::max(1.0, height / 12))
                                 : ValueAxis::linear(highest, unit, std::clamp(int(height / 20), 1, 4));
}

void drawGrid(const Canvas& canvas, const QRectF& plot, const std::optional<ValueAxis>& axis)
{
    const auto rule = [&](const QRectF& line) { canvas.painter.fillRect(line, canvas.theme.grid); };
    for (const auto& tick : canvas.ticks)
        rule({std::round(canvas.axis.x(tick.time)), plot.top(), 1, plot.height()});
    rule({plot.left(), plot.top(), plot.width(), 1});
    rule({plot.left(), plot.bottom(), plot.width(), 1});
    if (!axis)
        return;
    for (const auto& tick : axis->ticks()) {
        const double y = std::round(plot.bottom() - axis->share(tick.value) * plot.height());
        rule({plot.left(), y, plot.width(), 1});
        canvas.drawRowLabel(y, tick.label, 11);
    }
}

void drawUpArrow(QPainter& painter, QPointF at, const QColor& colour)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF({{0, -6}, {3.5, 0}, {-3.5, 0}}).translated(at));
}

void drawLegend(const Canvas& canvas, double top, double leftLimit, const std::vector<Line>& lines)
{
    const auto font = uiFont(12);
    std::vector<std::tuple<QString, QColor, bool>> entries;
    std::optional<double> topBucket;
    for (const auto& line : lines) {
        if (!line.legend.isEmpty())
            entries.emplace_back(line.legend, line.colour, line.dashed);
        topBucket = std::max(topBucket, line.topBucket);
    }
    if (topBucket)
        entries.emplace_back("more than " + formatSeconds(*topBucket), QColor(), false);

    // Long host names give way evenly.
    constexpr double swatch = 18;
    constexpr double spacing = 14;
    const double room = canvas.axis.right - leftLimit - spacing;
    double needed = 0;
    for (const auto& entry : entries)
        needed += swatch + widthOf(std::get<QString>(entry), font) + spacing;
    const double widest = needed <= room ? room : room / double(entries.size()) - swatch - spacing;

    double right = canvas.axis.right;
    const double middle = top + (Canvas::titleHeight - 4) / 2;
    std::ranges::reverse(entries);
    for (const auto& [text, colour, dashed] : entries) {
        const double width = std::min(widthOf(text, font), std::max(widest, 24.0));
        if (right - width - swatch < leftLimit)
            break;
        // The line of a change of leader passes behind the entry.
        canvas.painter.fillRect(QRectF(right - width - swatch, middle - 8, width + swatch, 16), canvas.theme.surface);
        drawLine(canvas.painter, {right - width, middle - 8, width, 16}, text, {font, canvas.theme.muted},
                 Qt::AlignLeft, Qt::ElideMiddle);
        right -= width + swatch;
        if (dashed)
            for (const double offset : {0, 8})
                fillRounded(canvas.painter, {right + offset, middle - 1.5, 5, 3}, colour, 1.5);
        else if (colour.isValid())
            fillRounded(canvas.painter, {right, middle - 1.5, 13, 3}, colour, 1.5);
        else
            drawUpArrow(canvas.painter, {right + 8, middle + 3}, canvas.theme.text);
        right -= spacing;
    }
}

/// Gives the lines to draw, and itself draws what is no line: a lone point, and the mark of a value above the top
/// bucket.
std::vector<SeriesPlot::Stroke> placeLines(const Canvas& canvas, const QRectF& plot, const ValueAxis& axis,
                                           const std::vector<Line>& lines)
{
    std::vector<SeriesPlot::Stroke> strokes;
    for (const auto& line : lines) {
        double lastArrow = 0;
        for (const auto& run : line.runs) {
            QPolygonF points;
            for (const auto& point : run) {
                const QPointF at(canvas.axis.x(point.time), plot.bottom() - axis.share(point.value) * plot.height());
                // Qt Charts draws each segment apart, and the overlaps would show as dots on a level line.
                if (points.size() > 1 && points.last().y() == at.y() && points[points.size() - 2].y() == at.y())
                    points.removeLast();
                points << at;
                if (point.aboveTopBucket && canvas.axis.range.contains(point.time) && at.x() > lastArrow + 8) {
                    drawUpArrow(canvas.painter, at, line.colour);
                    lastArrow = at.x();
                }
            }
            if (points.size() > 1)
                strokes.push_back({points, line.colour, line.filled, line.dashed});
            else
                fillRounded(canvas.painter, QRectF(-1.6, -1.6, 3.2, 3.2).translated(points.first()), line.colour, 1.6);
        }
    }
    return strokes;
}

} // namespace

double ChartLane::leastHeight(const analysis::Timeline& /*timeline*/) const
{
    return Canvas::titleHeight + bottomPadding + 14 + 10 * m_spec.stretch;
}

void ChartLane::paint(const Canvas& canvas, double top, double height)
{
    const auto& timeline = canvas.timeline;
    const auto content = m_spec.content(timeline);
    const QRectF plot(QPointF(canvas.axis.left, top + Canvas::titleHeight + 2),
                      QPointF(canvas.axis.right, top + height - bottomPadding));
    const auto lines = content.excuse.isEmpty() ? linesOf(canvas, content) : std::vector<Line>();
    const auto axis = axisFor(lines, m_spec.unit, plot.height());
    drawLegend(canvas, top, canvas.drawTitle(top, content.title), lines);
    drawGrid(canvas, plot, axis);

    GapMarks marks(canvas, plot);
    if (!content.excuse.isEmpty()) {
        marks.addLulls({{timeline.whole(), content.excuse}});
        marks.drawLabels();
        return;
    }
    marks.addGaps(timeline.healthOf(Source::Recorder));
    for (const auto& [health, prefix] : content.sources)
        marks.addGaps(*health, prefix);
    marks.addLulls(timeline.family(content.metric).lulls);
    if (axis) {
        const auto strokes = placeLines(canvas, plot, *axis, lines);
        m_plot.paint(canvas.painter, plot, strokes);
        for (const auto& stroke : strokes)
            marks.keepClearOf(stroke.points);
    }
    marks.drawLabels();
}

} // namespace leaseline::ui
