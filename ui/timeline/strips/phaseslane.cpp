#include "ui/timeline/strips/phaseslane.h"

#include "ui/drawing.h"

namespace leaseline::ui {
namespace {

constexpr double phaseHeight = 18;

} // namespace

Lane::Room PhasesLane::room(const Scene& scene) const
{
    return {scene.timeline->phasesIn(scene.timeline->whole()).empty() ? 0 : phaseHeight + 4};
}

void PhasesLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    const auto phases = canvas.timeline.phasesIn(canvas.timeline.whole());
    if (phases.empty())
        return;
    canvas.drawRowTitle(top + 1 + phaseHeight / 2, "Phases");
    for (const auto& phase : phases) {
        const auto box = canvas.boxOf(phase.span, top + 1, phaseHeight);
        if (!box)
            continue;
        const auto bar = box->adjusted(0, 0, box->width() > 4 ? -2 : 0, 0);
        fillRounded(canvas.painter, bar, canvas.theme.tint(canvas.theme.hatch, 0.3F), 3);
        if (bar.width() > 34)
            drawLine(canvas.painter, bar.adjusted(7, 0, -3, 0), phase.name,
                     {uiFont(12, QFont::DemiBold), canvas.theme.text});
        canvas.hotspots.push_back({Hotspot::Kind::Mark, bar, phase.name, phase.mark});
    }
}

std::vector<Readout> PhasesLane::readAt(const Timeline& timeline, Instant time) const
{
    const auto phases = timeline.phasesIn({time, time + 1us});
    if (phases.empty())
        return {};
    return {{phases.back().name}};
}

} // namespace leaseline::ui
