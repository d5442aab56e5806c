#include "ui/timeline/strips/scrapelane.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"
#include "ui/timeline/paint/bars.h"

namespace leaseline::ui {

namespace {

constexpr double stripPitch = 13;
constexpr double stripHeight = 10;
constexpr double sharedStripHeight = 15;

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

Lane::Room ScrapeLane::room(const Scene& scene) const
{
    return {Canvas::titleHeight - 2 + stripPitch * double(stripsOf(*scene.timeline).size())};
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

Lane::Room AllScrapesLane::room(const Scene& /*scene*/) const
{
    return {sharedStripHeight + 4};
}

void AllScrapesLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    const auto& theme = canvas.theme;
    top += 2;
    qint64 targets = 0;
    Span answered{stillOpen, Instant()};
    // By how much they matter, so that an empty scrape shows also while another target is down.
    std::array<std::vector<Bar>, 3> layers;
    for (const auto& entry : canvas.timeline.health) {
        const auto& health = entry.second;
        if (!catalog::reportsGaps(entry.first.source))
            continue;
        if (!health.good().empty() && entry.first.source != Source::Recorder) {
            ++targets;
            answered = {std::min(answered.from, health.good().front().from),
                        std::max(answered.to, health.good().back().to)};
        }
        canvas.forEachBox(health.gaps(), &Gap::span, top, sharedStripHeight, 2, [&](const Gap& gap, const QRectF& box) {
            if (gap.cause == GapCause::NotExposed)
                return;
            const size_t layer = gap.cause == GapCause::Empty                                           ? 2
                                 : gap.cause == GapCause::NotRecording || gap.cause == GapCause::Denied ? 0
                                                                                                        : 1;
            const auto label = report::labelOf(gap);
            layers.at(layer).push_back({box,
                                        std::array{theme.border, theme.red, theme.amber}.at(layer),
                                        theme.inkOf(std::array{Level::Neutral, Level::Bad, Level::Warning}.at(layer)),
                                        {canvas.hostLabel(report::titleOf(gap.target)) + ": " + label, label}});
        });
    }
    std::vector<Bar> bars;
    for (auto& layer : layers) {
        std::ranges::stable_sort(layer, {}, [](const Bar& bar) { return bar.box.left(); });
        const size_t first = bars.size();
        for (const auto& bar : layer) {
            if (bars.size() == first || bar.box.left() > bars.back().box.right()) {
                bars.push_back(bar);
                continue;
            }
            auto& last = bars.back();
            last.box |= bar.box;
            if (last.labels != bar.labels)
                last.labels = last.labels.last() == bar.labels.last()
                                  ? QStringList{"several targets: " + bar.labels.last(), bar.labels.last()}
                                  : QStringList{"several targets failed", "failed"};
        }
    }
    canvas.drawRowTitle(top + sharedStripHeight / 2, "Scrapes");
    canvas.drawRowLabel(top + sharedStripHeight / 2, counted(targets, "target"), 11);
    if (const auto box = canvas.boxOf(answered, top, sharedStripHeight))
        fillRounded(canvas.painter, *box, theme.tint(theme.green, 0.22F), 3);
    drawBars(canvas, bars, uiFont(11, QFont::DemiBold));
}

std::vector<Readout> AllScrapesLane::readAt(const Timeline& timeline, Instant time) const
{
    auto readouts = ScrapeLane().readAt(timeline, time);
    if (const auto more = std::ssize(readouts) - 2; more > 1) {
        readouts.resize(2);
        readouts.push_back({.text = QString("and %1 more").arg(more), .isGap = true});
    }
    return readouts;
}

} // namespace leaseline::ui
