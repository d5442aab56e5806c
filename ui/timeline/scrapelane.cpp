#include "ui/timeline/scrapelane.h"

#include "model/analysis/wording.h"

#include <ranges>

namespace leaseline::ui {

namespace {

constexpr double rowHeight = 13;
constexpr double stripHeight = 10;

void drawStrip(const Canvas& canvas, const analysis::Health& health, double top)
{
    const auto& theme = canvas.theme;
    for (const auto& span : health.good()) {
        if (const auto box = canvas.boxOf(span, top, stripHeight, 0))
            canvas.painter.fillRect(*box, withAlpha(theme.green, 0.25F));
    }
    const auto font = uiFont(9, QFont::DemiBold);
    for (const auto* gaps : {&canvas.timeline.healthOf(Source::Recorder).gaps(), &health.gaps()}) {
        for (const auto& gap : *gaps) {
            const auto box = canvas.boxOf(gap.span, top, stripHeight, 2);
            if (!box)
                continue;
            const bool isCalm = gap.cause == GapCause::NotExposed || gap.cause == GapCause::NotRecording;
            canvas.painter.fillRect(*box, isCalm ? theme.border : theme.red);
            const auto label = analysis::labelOf(gap);
            if (widthOf(label, font) + 6 <= box->width())
                drawLine(canvas.painter, box->adjusted(4, 0, 0, 0), label,
                         {font, isCalm ? theme.text : theme.onColour});
        }
    }
}

auto targetsOf(const analysis::Timeline& timeline)
{
    return timeline.health
           | std::views::filter([](const auto& entry) { return entry.first.source != Source::Recorder; });
}

} // namespace

double ScrapeLane::leastHeight(const analysis::Timeline& timeline) const
{
    return Canvas::titleHeight - 2 + rowHeight * double(std::ranges::distance(targetsOf(timeline)));
}

void ScrapeLane::paint(const Canvas& canvas, double top, double /*height*/)
{
    canvas.drawTitle(top, "Scrapes");
    top += Canvas::titleHeight - 2;
    for (const auto& [target, health] : targetsOf(canvas.timeline)) {
        canvas.drawRowLabel(top + stripHeight / 2, analysis::titleOf(target), 11);
        drawStrip(canvas, health, top);
        top += rowHeight;
    }
}

} // namespace leaseline::ui
