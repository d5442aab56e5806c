#include "ui/timeline/lanes/chartlane.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"
#include "ui/drawing.h"
#include "ui/timeline/paint/decimate.h"
#include "ui/timeline/paint/denseplot.h"
#include "ui/timeline/paint/gapmarks.h"
#include "ui/timeline/paint/legend.h"

namespace leaseline::ui {

namespace {

constexpr double bottomPadding = 7;
/// As many as a legend has room for, with a host and a label in each name.
constexpr size_t mostOfManyLines = 5;

struct Line {
    LegendEntry legend;
    bool filled = false;
    std::vector<PointRun> runs;
};

/// Of the points that are drawn.
struct Extent {
    double lowestAboveZero = std::numeric_limits<double>::infinity();
    double highest = -lowestAboveZero;
    bool hasZero = false;
    std::optional<double> topBucket;

    void measure(const std::vector<Line>& lines)
    {
        for (const auto& line : lines) {
            for (const auto& run : line.runs)
                std::ranges::for_each(run, [this](const Point& point) { add(point); });
        }
    }

    void add(const Point& point)
    {
        if (point.value > 0)
            lowestAboveZero = std::min<double>(lowestAboveZero, point.value);
        hasZero = hasZero || point.value <= 0;
        highest = std::max<double>(highest, point.value);
        if (point.aboveTopBucket)
            topBucket = point.value;
    }
};

QColor colourOf(const Canvas& canvas, const LineSpec& spec)
{
    return spec.ink ? canvas.theme.colourOf(*spec.ink) : canvas.hostColour(spec.label());
}

ChartContent contentFor(const ChartSpec& spec, const Scene& scene, const LaneChoice& choice)
{
    auto content = spec.content(*scene.timeline);
    const size_t all = content.lines.size();
    if (!content.showsOnlyHighest || all <= mostOfManyLines)
        return content;
    // A line that the user hides makes room for the next.
    std::vector<std::pair<double, size_t>> peaks;
    for (size_t index = 0; index < all; ++index) {
        const auto& line = content.lines[index];
        if (const auto peak = scene.timeline->series(line.metric, line.name, line.otherScheduler).peakIn(scene.range);
            peak && !choice.hiddenSeries.contains(line.label()))
            peaks.emplace_back(-*peak, index);
    }
    std::ranges::sort(peaks);
    const auto aboveZero = size_t(std::ranges::count_if(peaks, [](const auto& peak) { return peak.first != 0; }));
    peaks.resize(std::min({peaks.size(), std::max<size_t>(aboveZero, 1), mostOfManyLines}));
    std::ranges::sort(peaks, {}, &std::pair<double, size_t>::second);

    const auto lines = std::exchange(content.lines, {});
    for (const auto& [peak, index] : peaks) {
        content.lines.push_back(lines[index]);
        content.lines.back().ink = lineInks.at(content.lines.size() - 1);
    }
    if (aboveZero > peaks.size())
        content.title += QString(" (the %1 highest of %2)").arg(peaks.size()).arg(all);
    else if (aboveZero == 0 && !peaks.empty())
        content.lines.front().legend = "all";
    return content;
}

std::vector<Line> linesOf(const Canvas& canvas, const Scene& scene, const ChartContent& content,
                          const LaneChoice& choice)
{
    using Sample = LegendEntry::Sample;
    std::vector<Line> lines;
    if (!content.whyEmpty.isEmpty())
        return lines;
    const auto range = scene.range;
    for (const auto& spec : content.lines) {
        Line line{{spec.label(), colourOf(canvas, spec), spec.dashed ? Sample::Dashes : Sample::Line,
                   choice.hiddenSeries.contains(spec.label())},
                  spec.filled};
        if (!line.legend.isHidden)
            line.runs = decimate(scene.timeline->series(spec.metric, spec.name, spec.otherScheduler),
                                 {range, canvas.axis.left, canvas.axis.right});
        std::erase_if(line.runs, [&](const PointRun& run) {
            return !range.touches({run.front().time, run.back().time});
        });
        lines.push_back(std::move(line));
    }
    for (const auto& [value, legend, ink] : content.objectives) {
        lines.push_back({{legend, canvas.theme.colourOf(ink), Sample::Dashes, choice.hiddenSeries.contains(legend)}});
        if (!lines.back().legend.isHidden)
            lines.back().runs = {{{range.from, float(value)}, {range.to, float(value)}}};
    }
    return lines;
}

/// Nothing if there is no data, so that an empty lane shows no scale and cannot be read as zero.
std::optional<ValueAxis> axisFor(const Extent& extent, Unit unit, bool logarithmic, double height)
{
    if (std::isinf(extent.highest))
        return std::nullopt;
    if (logarithmic && extent.highest > 0)
        return ValueAxis::logarithmic(extent.lowestAboveZero, extent.highest, unit, extent.hasZero,
                                      std::max(1.0, height / 14));
    return ValueAxis::linear(extent.highest, unit, std::clamp(int(height / 20), 1, std::max(4, int(height / 60))));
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

std::vector<LegendEntry> legendOf(const Canvas& canvas, const std::vector<Line>& lines, const Extent& extent, Unit unit)
{
    std::vector<LegendEntry> entries;
    for (const auto& line : lines) {
        if (!line.legend.text.isEmpty() && std::ranges::count(entries, line.legend.text, &LegendEntry::text) == 0)
            entries.push_back(line.legend);
    }
    if (extent.topBucket)
        entries.push_back(
            {"more than " + formatValue(*extent.topBucket, unit), canvas.theme.text, LegendEntry::Sample::Arrow});
    return entries;
}

/// Cuts a line at the plot's sides, since not every kind of page can clip.
void cutToPlot(QPolygonF& points, const QRectF& plot)
{
    const auto cut = [](QPointF& outer, QPointF inner, double x) {
        outer = QLineF(inner, outer).pointAt((x - inner.x()) / (outer.x() - inner.x()));
    };
    while (points.size() > 1 && points[1].x() <= plot.left())
        points.removeFirst();
    while (points.size() > 1 && points[points.size() - 2].x() >= plot.right())
        points.removeLast();
    if (points.size() > 1 && points.first().x() < plot.left())
        cut(points.first(), points[1], plot.left());
    if (points.size() > 1 && points.last().x() > plot.right())
        cut(points.last(), points[points.size() - 2], plot.right());
}

/// Returns the lines to draw. It draws the rest itself: lone points, and the arrows at values above the top bucket.
std::vector<SeriesPlot::Stroke> placeLines(const Canvas& canvas, const QRectF& plot, const ValueAxis& axis,
                                           const std::vector<Line>& lines)
{
    std::vector<SeriesPlot::Stroke> strokes;
    for (const auto& line : lines) {
        const auto& colour = line.legend.colour;
        double lastArrow = 0;
        for (const auto& run : line.runs) {
            QPolygonF points;
            points.reserve(std::ssize(run));
            for (const auto& point : run) {
                const QPointF at(canvas.axis.x(point.time), plot.bottom() - axis.share(point.value) * plot.height());
                // Qt Charts draws each segment apart, and the overlaps would show as dots on a level line.
                if (points.size() > 1 && points.last().y() == at.y() && points[points.size() - 2].y() == at.y())
                    points.removeLast();
                points << at;
                if (point.aboveTopBucket && canvas.axis.range.contains(point.time) && at.x() > lastArrow + 8) {
                    drawUpArrow(canvas.painter, at, colour);
                    lastArrow = at.x();
                }
            }
            cutToPlot(points, plot);
            if (points.size() > 1)
                strokes.push_back({points, colour, line.filled, line.legend.sample == LegendEntry::Sample::Dashes});
            else
                fillRounded(canvas.painter, QRectF(-1.6, -1.6, 3.2, 3.2).translated(points.first()), colour, 1.6);
        }
    }
    return strokes;
}

/// Why the lane has had no data in the whole run. Empty if it has had some, or is merely idle.
QString whyFolded(const ChartContent& content, const Timeline& timeline)
{
    const auto hasPoints = [&](const LineSpec& line) {
        return !timeline.series(line.metric, line.name, line.otherScheduler).points().empty();
    };
    if (!content.whyEmpty.isEmpty() || std::ranges::any_of(content.lines, hasPoints))
        return content.whyEmpty;
    const auto& sources = content.sources;
    if (std::ranges::all_of(sources, [](const GapSource& source) { return source.health->good().empty(); })) {
        const auto failed =
            std::ranges::find_if(sources, [](const GapSource& source) { return !source.health->gaps().empty(); });
        const auto* gap = failed != sources.end() ? &failed->health->gaps().back() : nullptr;
        return gap != nullptr
                   ? report::titleOf(gap->target) + " · " + report::labelOf(*gap) + ": " + report::detailOf(*gap)
               : timeline.ended ? "no data in this recording"
                                : "";
    }
    using enum Lull::Reason;
    const auto& lulls = timeline.family(content.metric).lulls;
    if (lulls.empty())
        return timeline.ended ? "none in this run" : "";
    const auto reason = lulls.back().reason;
    return timeline.ended || reason == NotReported || reason == SharedProcess || reason == NoControlPlaneNode
                   || reason == NodesWithoutData
               ? report::labelOf(lulls.back(), content.metric)
               : QString();
}

} // namespace

Lane::Room ChartLane::room(const Scene& scene) const
{
    if (!whyFolded(m_spec.content(*scene.timeline), *scene.timeline).isEmpty())
        return {Canvas::titleHeight};
    return {Canvas::titleHeight + bottomPadding + (m_isCompact ? 20 : 18 + 10 * m_spec.stretch), m_spec.stretch};
}

void ChartLane::paint(const Canvas& canvas, const LaneChoice& choice, double top, double height)
{
    const auto& timeline = canvas.timeline;
    const auto content = contentFor(m_spec, canvas.scene, choice);
    // The lines and tints that cross all lanes pass behind the title's row.
    canvas.painter.fillRect(
        QRectF(canvas.axis.left - 1, top, canvas.axis.right - canvas.axis.left + 2, Canvas::titleHeight - 2),
        canvas.theme.surface);
    // `content` may have dropped the lines that have nothing in this range, and that is no reason to fold.
    if (const auto why = whyFolded(content.showsOnlyHighest ? m_spec.content(timeline) : content, timeline);
        !why.isEmpty()) {
        const double left = std::max(canvas.axis.left, canvas.drawTitle(top, content.title) + 12);
        drawLine(canvas.painter, {left, top, canvas.axis.right - left, Canvas::titleHeight - 4}, why,
                 {uiFont(12), canvas.theme.muted});
        m_painted = {};
        return;
    }
    const QRectF plot(QPointF(canvas.axis.left, top + Canvas::titleHeight + 2),
                      QPointF(canvas.axis.right, top + height - bottomPadding));
    const auto lines = linesOf(canvas, canvas.scene, content, choice);
    Extent extent;
    extent.measure(lines);
    const double titleEnd = canvas.drawTitle(top, content.title);
    const double legendStart = drawLegend(canvas, top, titleEnd, legendOf(canvas, lines, extent, m_spec.unit));

    if (const auto* other = canvas.scene.beside; other != nullptr && !std::isinf(extent.highest))
        extent.measure(linesOf(canvas, *other, contentFor(m_spec, *other, choice), choice));
    const auto axis = axisFor(extent, m_spec.unit, m_spec.isLogarithmic(choice), plot.height());
    drawGrid(canvas, plot, axis);
    m_painted = {plot, canvas.axis, axis};
    for (const auto& spec : content.lines) {
        if (axis && !choice.hiddenSeries.contains(spec.label()))
            m_painted.lines.emplace_back(spec, colourOf(canvas, spec));
    }

    GapMarks marks(canvas, plot, {QPointF(titleEnd + 8, top), QPointF(legendStart, top + Canvas::titleHeight - 4)});
    marks.addGaps(timeline.healthOf(Source::Recorder));
    for (const auto& [health, prefix] : content.sources)
        marks.addGaps(*health, prefix);
    marks.addLulls(timeline.family(content.metric).lulls,
                   [&](const Lull& lull) { return report::labelOf(lull, content.metric); });

    if (axis) {
        auto strokes = placeLines(canvas, plot, *axis, lines);
        const bool isBands = isDense(strokes, plot);
        // Dense lines are bands. With the lowest quantile on top, each one's upper edge still shows.
        if (isBands && m_spec.unit == Unit::Seconds)
            std::ranges::reverse(strokes);
        if (isBands && !canvas.scene.isPage)
            paintDense(canvas.painter, plot, strokes);
        else
            m_plot.paint(canvas.painter, plot, strokes);
        for (const auto& stroke : strokes)
            marks.keepClearOf(stroke.points);
    }
    marks.drawLabels();
}

std::vector<Readout> ChartLane::readAt(const Timeline& timeline, Instant time) const
{
    if (m_painted.plot.isNull())
        return {};
    const auto& [plot, timeAxis, valueAxis, lines] = m_painted;
    const auto content = m_spec.content(timeline);
    std::vector<Readout> gaps;
    auto sources = content.sources;
    sources.push_back({&timeline.healthOf(Source::Recorder)});
    for (const auto& source : sources) {
        if (const auto gap = gapReadout(*source.health, timeline, time))
            gaps.push_back(*gap);
    }

    // A lone point can be read from a few pixels away, but not from inside a gap.
    const Duration reach = gaps.empty() ? timeAxis.timeAt(3) - timeAxis.timeAt(0) : 0s;
    std::vector<Readout> readouts;
    for (const auto& [spec, colour] : lines) {
        const auto& series = timeline.series(spec.metric, spec.name, spec.otherScheduler);
        const auto* point = series.pointFor(time, reach);
        if (point == nullptr)
            continue;
        const bool isLevel = point->time < time && series.isLevelAt(time);
        const Instant when = isLevel ? time : point->time;
        const QPointF at(timeAxis.x(when), plot.bottom() - valueAxis->share(point->value) * plot.height());
        readouts.push_back({QString(spec.label() + (point->aboveTopBucket ? " more than " : " ")
                                    + formatValue(point->value, m_spec.unit))
                                .trimmed(),
                            colour, timeAxis.range.contains(when) ? std::optional(at) : std::nullopt});
    }
    readouts.insert(readouts.end(), gaps.begin(), gaps.end());

    const auto& lulls = timeline.family(content.metric).lulls;
    const auto lull = std::ranges::lower_bound(lulls, time, {}, [](const Lull& each) { return each.span.to; });
    if (readouts.empty() && lull != lulls.end() && lull->span.from <= time)
        readouts.push_back({report::labelOf(*lull, content.metric)});
    return readouts;
}

} // namespace leaseline::ui
