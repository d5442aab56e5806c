#include "ui/timeline/lanes/phaseslane.h"

#include "ui/drawing.h"

namespace leaseline::ui {
namespace {

constexpr double phaseHeight = 20;

} // namespace

double PhasesLane::leastHeight(const Timeline& timeline) const
{
    return timeline.phasesIn(timeline.whole()).empty() ? 0 : phaseHeight + 5;
}

void PhasesLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    const auto phases = canvas.timeline.phasesIn(canvas.timeline.whole());
    if (phases.empty())
        return;
    canvas.drawRowLabel(top + 1 + phaseHeight / 2, "phases");
    for (const auto& phase : phases) {
        const auto box = canvas.boxOf(phase.span, top + 1, phaseHeight);
        if (!box)
            continue;
        // The surface goes first, so that no line of a mark or a change crosses the name.
        const auto bar = box->adjusted(0, 0, box->width() > 4 ? -2 : 0, 0);
        fillRounded(canvas.painter, bar, canvas.theme.surface, 3);
        fillRounded(canvas.painter, bar, withAlpha(canvas.theme.grey, 0.25F), 3);
        if (bar.width() > 34)
            drawLine(canvas.painter, bar.adjusted(7, 0, -3, 0), phase.name,
                     {uiFont(12, QFont::DemiBold), canvas.theme.text});
        canvas.hotspots.push_back({Hotspot::Kind::Mark, bar, phase.name, phase.mark});
    }
}

std::vector<Readout> PhasesLane::readAt(const Timeline& timeline, Instant time) const
{
    const auto phases = timeline.phasesIn({time, time + 1us});
    return phases.empty() ? std::vector<Readout>() : std::vector<Readout>{{phases.back().name}};
}

} // namespace leaseline::ui
