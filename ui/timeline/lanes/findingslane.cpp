#include "ui/timeline/lanes/findingslane.h"

#include "model/report/wording/findingtext.h"

namespace leaseline::ui {

namespace {

constexpr double findingPitch = 18;
constexpr double findingHeight = 15;

/// A row for each kind, in the order of their first appearance.
QStringList kindsIn(const Timeline& timeline)
{
    QStringList ids;
    for (const auto& finding : timeline.findings)
        ids << finding.id;
    ids.removeDuplicates();
    return ids;
}

} // namespace

double FindingsLane::leastHeight(const Timeline& timeline) const
{
    const auto rows = double(kindsIn(timeline).size());
    return rows == 0 ? 0 : rows * findingPitch + 4;
}

void FindingsLane::paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/)
{
    const auto font = uiFont(11);
    for (const auto& id : kindsIn(canvas.timeline)) {
        canvas.drawRowLabel(top + findingHeight / 2, id, 11);
        // Findings of one kind that overlap share a bar.
        std::vector<std::pair<QRectF, QStringList>> bars;
        for (const auto& finding : canvas.timeline.findings) {
            const auto box = finding.id == id
                                 ? canvas.boxOf({finding.span.from, std::max(finding.span.to, finding.span.from + 1ms)},
                                                top, findingHeight, 4)
                                 : std::nullopt;
            if (!box)
                continue;
            if (bars.empty() || box->left() > bars.back().first.right())
                bars.emplace_back(*box, QStringList());
            bars.back().first |= *box;
            bars.back().second << report::textWhenSeen(finding).title;
        }
        for (size_t index = 0; index < bars.size(); ++index) {
            auto& [box, titles] = bars[index];
            titles.removeDuplicates();
            const auto text = titles.join(" · ");
            fillRounded(canvas.painter, box, withAlpha(canvas.theme.amber, box.width() < 12 ? 0.9F : 0.35F), 3);
            // The title stands in the bar, or else after it.
            const double limit = index + 1 < bars.size() ? bars[index + 1].first.left() : canvas.axis.right;
            const double left =
                (widthOf(text, font) + 12 <= box.width() || limit - box.right() < box.width() ? box.left()
                                                                                              : box.right())
                + 6;
            if (limit - left > 60)
                drawLine(canvas.painter, {left, top, limit - left - 4, findingHeight}, text, {font, canvas.theme.text});
        }
        top += findingPitch;
    }
}

} // namespace leaseline::ui
