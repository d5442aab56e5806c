#include "ui/timeline/scrapelane.h"

#include "model/analysis/wording.h"

namespace leaseline::ui {

namespace {

constexpr double stripPitch = 13;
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

std::vector<Target> targetsOf(const analysis::Timeline& timeline)
{
    std::vector<Target> targets;
    for (const auto& [target, health] : timeline.health) {
        if (target.source != Source::Recorder && target.source != Source::Autoscalers)
            targets.push_back(target);
    }
    return targets;
}

} // namespace

double ScrapeLane::leastHeight(const analysis::Timeline& timeline) const
{
    return Canvas::titleHeight - 2 + stripPitch * double(targetsOf(timeline).size());
}

void ScrapeLane::paint(const Canvas& canvas, double top, double /*height*/)
{
    canvas.drawTitle(top, "Scrapes");
    top += Canvas::titleHeight - 2;
    for (const auto& target : targetsOf(canvas.timeline)) {
        canvas.drawRowLabel(top + stripHeight / 2, analysis::titleOf(target), 11);
        drawStrip(canvas, canvas.timeline.healthOf(target), top);
        top += stripPitch;
    }
}

} // namespace leaseline::ui
