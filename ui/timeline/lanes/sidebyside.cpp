#include "ui/timeline/lanes/sidebyside.h"

#include "model/report/wording/wording.h"
#include "ui/drawing.h"

namespace leaseline::ui {

namespace {

constexpr double headingHeight = 46;
constexpr double columnSpacing = 32;

QRectF columnOf(const QRectF& box, size_t side)
{
    const double width = std::floor((box.width() - columnSpacing) / 2);
    return {side == 0 ? box.left() : box.right() - width, box.top(), width, box.height()};
}

/// Fades the parts of a run that the shared axis shows but that are not compared.
void veilOutside(QPainter& painter, const report::Comparison::Run& run, const TimeAxis& axis, const QRectF& lanes,
                 const Theme& theme)
{
    for (const Span outside : {Span{Instant(), run.range.from}, Span{run.range.to, run.timeline->end}}) {
        if (outside.overlap(axis.range) == 0s)
            continue;
        const QRectF box(QPointF(std::max(axis.left, axis.x(outside.from)), lanes.top()),
                         QPointF(std::min(axis.right, axis.x(outside.to)), lanes.bottom()));
        painter.fillRect(box, withAlpha(theme.surface, 0.75F));
        if (const QString label = "not compared"; widthOf(label, uiFont(12)) + 8 < box.width())
            drawLine(painter, {box.left(), box.top(), box.width(), 20}, label, {uiFont(12), theme.text},
                     Qt::AlignHCenter);
    }
}

} // namespace

SideBySide::SideBySide(std::shared_ptr<const report::Comparison> comparison, Alignment alignment)
    : m_comparison(std::move(comparison))
    , m_alignment(alignment)
{
    Duration tail = 0s;
    for (size_t side = 0; side < 2; ++side) {
        const auto& run = m_comparison->runs().at(side);
        const Instant origin =
            alignment == Alignment::Start ? run.range.from : run.firstFailover().value_or(run.range.from);
        m_origins.at(side) = origin;
        m_lead = std::max(m_lead, origin - run.range.from);
        tail = std::max(tail, run.range.to - origin);
        m_stacks.at(side).arrange(
            Arrangement().only({"leadership", "latency", "pod-wait", "pending", "throughput", "scheduler-memory"}));
    }
    m_length = m_lead + tail;
}

bool SideBySide::canAlignOnFailover(const report::Comparison& comparison)
{
    return std::ranges::all_of(comparison.runs(), [](const auto& run) { return run.firstFailover().has_value(); });
}

Scene SideBySide::sceneOf(size_t side, Span range) const
{
    const Duration shift = m_origins.at(side).time_since_epoch() - m_lead;
    return {m_comparison->runs().at(side).timeline.get(), {range.from + shift, range.to + shift}, m_origins.at(side)};
}

double SideBySide::leastHeight() const
{
    const auto second = sceneOf(1, whole());
    auto first = sceneOf(0, whole());
    first.beside = &second;
    return headingHeight + m_stacks[0].leastHeight(first);
}

TimeAxis SideBySide::axisAt(const QRectF& box, Span range, double x)
{
    return LaneStack::axisIn(columnOf(box, x < box.center().x() ? 0 : 1), range);
}

void SideBySide::paint(QPainter& painter, const QRectF& box, Span range, const Theme& theme, bool isPage)
{
    for (size_t side = 0; side < 2; ++side) {
        const auto& run = m_comparison->runs().at(side);
        const auto column = columnOf(box, side);
        drawLine(painter, {column.left(), column.top(), column.width(), 22}, run.name,
                 {uiFont(16, QFont::DemiBold), theme.text}, Qt::AlignLeft, Qt::ElideMiddle);
        drawLine(painter, {column.left(), column.top() + 21, column.width(), 18},
                 run.timeline->run.context + " · " + report::describeRun(*run.timeline, run.range),
                 {uiFont(12), theme.muted}, Qt::AlignLeft, Qt::ElideMiddle);
        drawLine(painter, {column.left(), column.bottom() - LaneStack::axisHeight, 96, LaneStack::axisHeight},
                 m_alignment == Alignment::Start ? "from the start" : "from takeover", {uiFont(12), theme.muted});

        const auto other = sceneOf(1 - side, range);
        auto scene = sceneOf(side, range);
        scene.beside = &other;
        scene.isPage = isPage;
        m_stacks.at(side).paint(painter, column.adjusted(0, headingHeight, 0, 0), scene, theme);
        veilOutside(painter, run, LaneStack::axisIn(column, scene.range), m_stacks.at(side).lanesBox(), theme);
    }
    painter.fillRect(QRectF(std::round(box.center().x()) + 2, box.top(), 1, box.height()), theme.border);
}

} // namespace leaseline::ui
