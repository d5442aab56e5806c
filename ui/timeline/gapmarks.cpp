#include "ui/timeline/gapmarks.h"

#include "model/analysis/wording.h"

namespace leaseline::ui {

namespace {

constexpr double labelHeight = 17;

} // namespace

void GapMarks::addGaps(const analysis::Health& health, const QString& prefix)
{
    const auto& theme = m_canvas.theme;
    double drawnTo = 0;
    for (const auto& gap : health.gaps()) {
        const auto box = m_canvas.boxOf(gap.span, m_plot.top(), m_plot.height());
        if (!box || box->right() < drawnTo + 0.5)
            continue;
        drawnTo = box->right();
        // What a cluster does not offer is no outage.
        if (gap.cause == GapCause::NotExposed) {
            m_labels.push_back({*box, prefix + "not exposed: " + gap.detail});
            continue;
        }
        m_canvas.painter.fillRect(*box, withAlpha(theme.hatch, box->width() < 6 ? 0.7F : 0.1F));
        drawHatch(m_canvas.painter, *box, theme.hatch);
        m_labels.push_back({*box, prefix + analysis::labelOf(gap), true});
    }
}

void GapMarks::addLulls(const std::vector<analysis::Lull>& lulls)
{
    const auto range = m_canvas.axis.range;
    for (auto lull = std::ranges::lower_bound(lulls, range.from, {}, [](const auto& each) { return each.span.to; });
         lull != lulls.end() && lull->span.from < range.to; ++lull) {
        if (const auto box = m_canvas.boxOf(lull->span, m_plot.top(), m_plot.height()); box && box->width() > 20)
            m_labels.push_back({*box, lull->reason});
    }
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
        // A gap's label may be wider than the gap. A lull's may not, since no hatching shows where that ends.
        if (!label.isGap && width > label.over.width())
            continue;
        QRectF box(std::clamp(label.over.center().x() - width / 2, m_plot.left(),
                              std::max(m_plot.left(), m_plot.right() - width)),
                   label.isGap && m_plot.height() > 2 * labelHeight ? m_plot.top() + 3
                                                                    : m_plot.center().y() - labelHeight / 2,
                   width, labelHeight);
        const auto isFree = [&] {
            return std::ranges::none_of(
                taken, [&](const QRectF& other) { return other.adjusted(-3, 0, 3, 0).intersects(box); });
        };
        if (!isFree())
            box.translate(0, labelHeight + 2);
        if (!isFree() || box.bottom() > m_plot.bottom() + 1)
            continue;
        taken.push_back(box);
        painter.setPen(label.isGap ? QPen(theme.border) : Qt::NoPen);
        painter.setBrush(label.isGap ? theme.surface : Qt::transparent);
        painter.drawRoundedRect(box, 3, 3);
        drawLine(painter, box, label.text, {font, label.isGap ? theme.text : theme.muted}, Qt::AlignHCenter);
    }
}

} // namespace leaseline::ui
