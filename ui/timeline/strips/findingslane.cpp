#include "ui/timeline/strips/findingslane.h"

#include "model/report/wording/findingtext.h"
#include "ui/timeline/paint/bars.h"

namespace leaseline::ui {

namespace {

constexpr double findingPitch = 18;
constexpr double findingHeight = 15;

} // namespace

bool FindingsLane::shows(const Finding& finding) const
{
    return m_view.value_or(report::View::Overview) == report::View::Overview || report::viewOf(finding) == m_view;
}

/// A row for each kind, in the order of their first appearance.
QStringList FindingsLane::kindsIn(const Timeline& timeline) const
{
    QStringList ids;
    for (const auto& finding : timeline.findings) {
        if (shows(finding))
            ids << finding.id;
    }
    ids.removeDuplicates();
    return ids;
}

Lane::Room FindingsLane::room(const Scene& scene) const
{
    const auto rows = double(kindsIn(*scene.timeline).size());
    return {rows == 0 ? 0 : rows * findingPitch + 4};
}

void FindingsLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    for (const auto& id : kindsIn(canvas.timeline)) {
        canvas.drawRowLabel(top + findingHeight / 2, id, 11);
        // Findings of one kind that overlap share a bar.
        std::vector<Bar> bars;
        for (const auto& finding : canvas.timeline.findings) {
            const auto box = finding.id == id && shows(finding)
                                 ? canvas.boxOf({finding.span.from, std::max(finding.span.to, finding.span.from + 1ms)},
                                                top, findingHeight, 4)
                                 : std::nullopt;
            if (!box)
                continue;
            if (bars.empty() || box->left() > bars.back().box.right())
                bars.push_back({.box = *box, .ink = canvas.theme.text});
            bars.back().box |= *box;
            bars.back().labels << report::textWhenSeen(finding).title;
        }
        for (auto& bar : bars) {
            bar.fill = canvas.theme.tint(canvas.theme.amber, bar.box.width() < 12 ? 0.9F : 0.35F);
            bar.labels.removeDuplicates();
            bar.labels = {bar.labels.join(" · "), bar.labels.first()};
        }
        drawBars(canvas, bars, uiFont(11), canvas.theme.surface);
        top += findingPitch;
    }
}

} // namespace leaseline::ui
