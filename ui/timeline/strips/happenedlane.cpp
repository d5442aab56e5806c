#include "ui/timeline/strips/happenedlane.h"

#include "ui/drawing.h"
#include "ui/timeline/paint/bars.h"

namespace leaseline::ui {

namespace {

constexpr double happenedPitch = 21;
constexpr double happenedHeight = 18;

/// A second row is only for what the first would hide.
std::vector<int> rowsOf(const report::Happenings& happenings)
{
    std::vector<int> rows;
    std::array<Instant, 2> ends{Instant::min(), Instant::min()};
    for (const auto& each : happenings) {
        const auto isFree = [&](size_t row) {
            return ends.at(row) <= each.span.from + std::min<Duration>(2s, each.span.length() / 4);
        };
        const size_t row = isFree(0) || (!isFree(1) && ends[0] <= ends[1]) ? 0 : 1;
        ends.at(row) = std::max(ends.at(row), each.span.to);
        rows.push_back(int(row));
    }
    return rows;
}

} // namespace

Lane::Room HappenedLane::room(const Scene& scene) const
{
    if (scene.happenings == nullptr || scene.happenings->empty())
        return {scene.isPage ? 0 : happenedPitch + 1};
    return {happenedPitch * (1 + std::ranges::max(rowsOf(*scene.happenings))) + 1};
}

void HappenedLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    const auto& theme = canvas.theme;
    canvas.drawRowTitle(top + happenedHeight / 2, "What happened");
    const auto* all = canvas.scene.happenings;
    if (all == nullptr)
        return;
    const auto rows = rowsOf(*all);
    std::vector<Bar> bars;
    for (size_t index = 0; index < all->size(); ++index) {
        const auto& each = (*all)[index];
        const auto box = canvas.boxOf({each.span.from, std::max(each.span.to, each.span.from + 1ms)},
                                      top + happenedPitch * rows[index], happenedHeight, 5);
        if (!box)
            continue;
        const auto number = QString::number(each.number);
        bars.push_back(
            {*box, each.level == Level::Bad ? theme.red : theme.tint(theme.amber, each.isIncident() ? 0.75F : 0.35F),
             theme.inkOf(each.level),
             each.isIncident()
                 ? QStringList{"Incident " + number + ": " + each.label, number + ": " + each.label, number}
                 : QStringList(each.label)});
        canvas.hotspots.push_back({Hotspot::Kind::Happening, *box, each.text.title, qint64(index)});
    }
    drawBars(canvas, bars, uiFont(12, QFont::DemiBold), theme.surface);
    if (all->empty())
        drawLine(canvas.painter, {canvas.axis.left, top, canvas.axis.right - canvas.axis.left, happenedHeight},
                 "no incident or bottleneck was seen", {uiFont(12), theme.muted});
}

} // namespace leaseline::ui
