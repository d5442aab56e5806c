#include "ui/timeline/lanes/scrapelane.h"

#include "model/report/wording/wording.h"

namespace leaseline::ui {

namespace {

constexpr double stripPitch = 13;
constexpr double stripHeight = 10;

void drawStrip(const Canvas& canvas, const Health& health, double top)
{
    const auto& theme = canvas.theme;
    // Whole pixels fill several times as fast.
    const auto fill = [&](const QRectF& box, const QColor& colour) { canvas.painter.fillRect(box.toRect(), colour); };
    canvas.forEachBox(health.good(), std::identity(), top, stripHeight, 1,
                      [&](Span, const QRectF& box) { fill(box, withAlpha(theme.green, 0.25F)); });
    const auto font = uiFont(9, QFont::DemiBold);
    for (const auto* gaps : {&canvas.timeline.healthOf(Source::Recorder).gaps(), &health.gaps()}) {
        canvas.forEachBox(*gaps, &Gap::span, top, stripHeight, 2, [&](const Gap& gap, const QRectF& box) {
            const bool isCalm = gap.cause == GapCause::NotExposed || gap.cause == GapCause::NotRecording;
            fill(box, isCalm ? theme.border : theme.red);
            if (box.width() > 30 && widthOf(report::labelOf(gap), font) + 6 <= box.width())
                drawLine(canvas.painter, box.adjusted(4, 0, 0, 0), report::labelOf(gap),
                         {font, isCalm ? theme.text : theme.onColour});
        });
    }
}

/// A strip's label and its target. All sources that have never failed share the last strip, which shows the one with
/// the least coverage.
std::vector<std::pair<QString, const Health*>> stripsOf(const Timeline& timeline)
{
    std::vector<std::pair<QString, const Health*>> strips;
    std::vector<std::pair<QString, const Health*>> flawless;
    for (const auto& [target, health] : timeline.health) {
        const bool isScraped = target.source == Source::Scheduler || target.source == Source::MetricsServer;
        if (target.source != Source::Recorder && catalog::reportsGaps(target.source) && !health.isBlank())
            (isScraped || !health.gaps().empty() ? strips : flawless).emplace_back(report::titleOf(target), &health);
    }
    if (flawless.empty())
        return strips;
    strips.push_back(
        std::ranges::min(flawless, {}, [&](const auto& each) { return each.second->covered(timeline.whole()); }));
    if (flawless.size() > 1)
        strips.back().first = "all other sources";
    return strips;
}

} // namespace

double ScrapeLane::leastHeight(const Timeline& timeline) const
{
    return Canvas::titleHeight - 2 + stripPitch * double(stripsOf(timeline).size());
}

void ScrapeLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    canvas.drawTitle(top, "Scrapes");
    top += Canvas::titleHeight - 2;
    for (const auto& [label, health] : stripsOf(canvas.timeline)) {
        canvas.drawRowLabel(top + stripHeight / 2, canvas.hostLabel(label), 11);
        drawStrip(canvas, *health, top);
        top += stripPitch;
    }
}

std::vector<Readout> ScrapeLane::readAt(const Timeline& timeline, Instant time) const
{
    std::vector<Readout> readouts;
    for (const auto& [target, health] : timeline.health) {
        if (const auto gap = gapReadout(health, timeline, time); gap && catalog::reportsGaps(target.source))
            readouts.push_back(*gap);
    }
    return readouts;
}

} // namespace leaseline::ui
