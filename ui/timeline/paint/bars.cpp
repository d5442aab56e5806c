#include "ui/timeline/paint/bars.h"

#include "ui/drawing.h"

#include <QPainter>

namespace leaseline::ui {

namespace {

constexpr size_t mostLabelledBars = 40;

std::optional<QRectF> placeLabel(const Canvas& canvas, const std::vector<Bar>& bars, const Bar& bar, double width,
                                 const std::vector<QRectF>& taken)
{
    const auto& box = bar.box;
    for (const double left : {box.left(), box.right() - width, box.right(), box.left() - width}) {
        const QRectF place(left, box.top(), width, box.height());
        const auto meets = [core = place.adjusted(0.5, 1, -0.5, -1)](const QRectF& other) {
            return core.intersects(other);
        };
        const bool isInside = meets(box);
        if (left < canvas.axis.left - 0.5 || place.right() > canvas.axis.right + 0.5
            || (isInside && width > box.width()) || std::ranges::any_of(taken, meets))
            continue;
        // Inside its own bar, only the bars that lie over that are in its way.
        if (std::ranges::none_of(bars, [&](const Bar& other) {
                return (isInside ? &other > &bar : &other != &bar) && meets(other.box);
            }))
            return place;
    }
    return std::nullopt;
}

} // namespace

void drawBars(const Canvas& canvas, const std::vector<Bar>& bars, const QFont& font, const QColor& ground)
{
    std::vector<const Bar*> labelled;
    for (const auto& bar : bars) {
        if (bar.box.width() < 6)
            canvas.painter.fillRect(canvas.scene.isPage ? bar.box : QRectF(bar.box.toRect()), bar.fill);
        else
            fillRounded(canvas.painter, bar.box, bar.fill, 3);
        labelled.push_back(&bar);
    }
    std::ranges::stable_sort(labelled, std::greater(), [](const Bar* bar) { return bar->box.width(); });
    labelled.resize(std::min(labelled.size(), mostLabelledBars));

    std::vector<QRectF> taken;
    for (const auto* bar : labelled) {
        for (const auto& label : bar->labels) {
            const auto place =
                placeLabel(canvas, bars, *bar, widthOf(label, font) + (label.size() > 3 ? 10 : 4), taken);
            if (!place)
                continue;
            const bool isInside = bar->box.contains(place->center());
            if (!isInside && ground.isValid())
                canvas.painter.fillRect(place->adjusted(3, 1, -3, -1), ground);
            drawLine(canvas.painter, taken.emplace_back(*place), label,
                     {font, isInside ? Theme::textOn(bar->fill) : bar->ink}, Qt::AlignHCenter);
            break;
        }
    }
}

} // namespace leaseline::ui
