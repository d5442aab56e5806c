#include "ui/timeline/paint/gapmarks.h"

#include "model/report/wording/wording.h"

namespace leaseline::ui {

namespace {

constexpr double labelHeight = 17;
/// A narrower gap has no room for hatching.
constexpr double sliver = 6;
constexpr size_t mostLabels = 12;

struct GapBox {
    const Gap* gap = nullptr;
    QRectF box;
    bool isSeveral = false;
};

/// Slivers of one cause that touch are one box.
std::vector<GapBox> gapBoxesOf(const Canvas& canvas, const Health& health, const QRectF& plot)
{
    std::vector<GapBox> boxes;
    canvas.forEachBox(health.gaps(), &Gap::span, plot.top(), plot.height(), 1.5,
                      [&](const Gap& gap, const QRectF& box) {
                          auto* last = boxes.empty() ? nullptr : &boxes.back();
                          if (last != nullptr && (last->isSeveral || last->box.width() < sliver) && box.width() < sliver
                              && box.left() < last->box.right() + 1 && last->gap->cause == gap.cause)
                              *last = {last->gap, last->box | box, true};
                          else
                              boxes.push_back({&gap, box});
                      });
    return boxes;
}

/// Qt shares a tall fill out among threads, which for a sliver costs far more than the fill.
void fillInBands(QPainter& painter, const QRect& box, const QColor& color)
{
    constexpr int rows = 64;
    for (int top = box.top(); top <= box.bottom(); top += rows)
        painter.fillRect(box & QRect(box.left(), top, box.width(), rows), color);
}

} // namespace

void GapMarks::addGaps(const Health& health, const QString& prefix)
{
    auto& painter = m_canvas.painter;
    const auto& theme = m_canvas.theme;
    const auto boxes = gapBoxesOf(m_canvas, health, m_plot);
    const bool isCrowded = boxes.size() > mostLabels;
    for (size_t index = 0; index < boxes.size(); ++index) {
        const auto& [gap, box, isSeveral] = boxes[index];
        // A source that the cluster does not offer at all is not drawn as an outage.
        if (gap->cause == GapCause::NotExposed) {
            m_labels.push_back({box, prefix + "not exposed: " + report::detailOf(*gap)});
            continue;
        }
        const bool isSliver = box.width() < sliver;
        const float opacity = isSliver ? (isCrowded ? 0.3F : 0.7F) : isSeveral ? 0.2F : 0.1F;
        if (isCrowded)
            fillInBands(painter, box.toAlignedRect(), withAlpha(theme.hatch, opacity));
        else
            painter.fillRect(box, withAlpha(theme.hatch, opacity));
        // Hatching means "no data", so it must not cover the data that lies between short gaps.
        if (!isSliver && !isSeveral)
            drawHatch(painter, box, theme.hatch);
        if (index % (boxes.size() / mostLabels + 1) == 0 || box.width() > m_plot.width() / mostLabels)
            m_labels.push_back({box, prefix + report::labelOf(*gap) + (isSeveral ? ", on and off" : ""), true});
    }
}

void GapMarks::addLulls(const History<Lull>& lulls, const std::function<QString(const Lull&)>& labelOf)
{
    m_canvas.forEachBox(lulls, &Lull::span, m_plot.top(), m_plot.height(), 1.5,
                        [&](const Lull& lull, const QRectF& box) {
                            if (box.width() > 20)
                                m_labels.push_back({box, labelOf(lull)});
                        });
}

void GapMarks::drawLabels()
{
    auto& painter = m_canvas.painter;
    const auto& theme = m_canvas.theme;
    const auto font = uiFont(11);
    // Gaps come before lulls, and wide before narrow.
    std::ranges::stable_sort(m_labels, std::greater(),
                             [](const Label& label) { return std::pair(label.isGap, label.over.width()); });

    std::vector<QRectF> taken;
    for (const auto& label : m_labels) {
        const double width = std::min(widthOf(label.text, font) + (label.isGap ? 12 : 2), m_plot.width());
        const auto box = place(label, width, taken);
        if (!box)
            continue;
        taken.push_back(*box);
        if (box->bottom() < m_plot.top()) {
            const double foot = std::clamp(box->center().x(), label.over.left(), label.over.right());
            const double head = std::clamp(foot, box->left() + 3, box->right() - 3);
            painter.setPen(theme.hatch);
            painter.drawLine(QLineF(head, box->bottom(), foot, m_plot.top()));
            m_canvas.hotspots.push_back({Hotspot::Kind::GapLabel, box->adjusted(-1, -1, 1, 1), label.text});
        }
        painter.setPen(label.isGap ? QPen(theme.border) : Qt::NoPen);
        const bool isCrossed =
            std::ranges::any_of(m_canvas.timeline.leadership.changes, [&](const LeadershipChange& change) {
                return box->contains(m_canvas.axis.x(change.at), box->center().y());
            });
        painter.setBrush(label.isGap || isCrossed ? theme.surface : Qt::transparent);
        painter.drawRoundedRect(*box, 3, 3);
        drawLine(painter, *box, label.text, {font, label.isGap ? theme.text : theme.muted}, Qt::AlignHCenter);
    }
}

std::optional<QRectF> GapMarks::place(const Label& label, double width, const std::vector<QRectF>& taken) const
{
    // A gap's label may be wider than the gap. A lull's may not, since no hatching shows where that ends.
    if (!label.isGap && width > label.over.width())
        return std::nullopt;
    const double middle = m_plot.center().y() - labelHeight / 2;
    const double top = std::min(m_plot.top() + 3, middle);
    const double bottom = std::max(m_plot.bottom() - labelHeight - 4, middle);
    // Every place touches the gap: over its middle, or reaching out to its left or its right.
    const double overlap = std::min(label.over.width() / 3, width / 2);
    const double centred = label.over.center().x() - width / 2;
    const auto lefts = label.isGap
                           ? std::vector{centred, label.over.left() + overlap - width, label.over.right() - overlap}
                           : std::vector{centred};

    const auto isTaken = [&](const QRectF& box) {
        return std::ranges::any_of(taken,
                                   [&](const QRectF& other) { return other.adjusted(-3, 0, 3, 0).intersects(box); });
    };
    for (const double left : lefts) {
        for (const double y : {label.isGap ? top : middle, top, bottom}) {
            const QRectF box(std::max(m_plot.left(), std::min(left, m_plot.right() - width)), y, width, labelHeight);
            if (!isTaken(box) && !coversLine(box.adjusted(-1, -2, 1, 2)))
                return box;
        }
    }
    // A label with no free place is left out. The strip of scrapes and the crosshair still give the cause.
    const auto above = placeAbove(label, width);
    return above && !isTaken(*above) ? above : std::nullopt;
}

std::optional<QRectF> GapMarks::placeAbove(const Label& label, double width) const
{
    // From further away, the line that joins it to its gap would run along the plot's edge.
    constexpr double reach = 60;
    if (!label.isGap || width > m_above.width())
        return std::nullopt;
    const double left =
        std::max(m_above.left(), std::min(label.over.center().x() - width / 2, m_above.right() - width));
    if (left > label.over.right() + reach || left + width < label.over.left() - reach)
        return std::nullopt;
    return QRectF(left, m_above.center().y() - labelHeight / 2, width, labelHeight);
}

bool GapMarks::coversLine(const QRectF& box) const
{
    for (const auto& line : m_lines) {
        const auto first = std::ranges::lower_bound(line, box.left(), {}, &QPointF::x);
        for (auto to = std::max(first, line.begin() + 1); to < line.end() && (to - 1)->x() <= box.right(); ++to) {
            // The part of the segment that lies between the box's sides.
            const QLineF segment(*(to - 1), *to);
            const auto heightAt = [&](double x) {
                return segment.pointAt(std::clamp((x - segment.x1()) / std::max(segment.dx(), 1e-6), 0.0, 1.0)).y();
            };
            const auto [high, low] = std::minmax({heightAt(box.left()), heightAt(box.right())});
            if (high <= box.bottom() && low >= box.top())
                return true;
        }
    }
    return false;
}

} // namespace leaseline::ui
