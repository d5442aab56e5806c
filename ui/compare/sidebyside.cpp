#include "model/report/wording/wording.h"
#include "ui/compare/comparisoncharts.h"
#include "ui/drawing.h"

#include <QPainter>

namespace leaseline::ui {

namespace {

constexpr double headingHeight = 42;
constexpr double columnSpacing = 32;

QRectF columnOf(const QRectF& box, size_t side)
{
    const double width = std::floor((box.width() - columnSpacing) / 2);
    return {side == 0 ? box.left() : box.right() - width, box.top(), width, box.height()};
}

/// Shades the parts of a run that the shared axis shows but that are not compared. The shade is faint, and the label
/// stands above the lanes, so that all text stays whole.
void shadeOutside(QPainter& painter, const report::Comparison::Run& run, const TimeAxis& axis, const QRectF& lanes,
                  const Theme& theme)
{
    for (const Span outside : {Span{Instant(), run.range.from}, Span{run.range.to, run.timeline->end}}) {
        if (outside.overlap(axis.range) == 0s)
            continue;
        const QRectF box(QPointF(std::max(axis.left, axis.x(outside.from)), lanes.top()),
                         QPointF(std::min(axis.right, axis.x(outside.to)), lanes.bottom() - LaneStack::axisHeight));
        painter.fillRect(box, withAlpha(theme.muted, 0.12F));
        if (const QString label = "not compared"; widthOf(label, uiFont(11)) + 8 < box.width())
            drawLine(painter, {box.left(), box.top() - 14, box.width(), 14}, label, {uiFont(11), theme.muted},
                     Qt::AlignHCenter);
    }
}

class SideBySide final : public ComparisonCharts {
public:
    explicit SideBySide(AlignedRuns runs)
        : m_runs(std::move(runs))
        , m_places{0, m_runs.comparison().lastRun()}
    {
        for (auto& stack : m_stacks)
            stack.arrange(
                Arrangement(report::View::Overview)
                    .only({"phases", "leadership", "latency-p99", "pending", "throughput", "scheduler-memory"}));
    }

    double leastHeight() const override
    {
        const auto second = sceneOf(1, m_runs.whole());
        auto first = sceneOf(0, m_runs.whole());
        first.beside = &second;
        return headingHeight + m_stacks[0].leastHeight(first);
    }

    TimeAxis axisAt(const QRectF& box, Span range, double x) const override
    {
        return LaneStack::axisIn(columnOf(box, x < box.center().x() ? 0 : 1), range);
    }

    void paint(QPainter& painter, const QRectF& box, Span range, const Theme& theme, bool isPage) override
    {
        const auto& comparison = m_runs.comparison();
        for (size_t side = 0; side < 2; ++side) {
            const auto& run = comparison.runs().at(m_places.at(side));
            const auto column = columnOf(box, side);
            const auto font = uiFont(15, QFont::DemiBold);
            const double nameWidth = std::min(widthOf(run.name, font), column.width() / 2);
            drawLine(painter, {column.left(), column.top(), nameWidth, 24}, run.name, {font, theme.text}, Qt::AlignLeft,
                     Qt::ElideMiddle);
            const QString role = side == 1                       ? ""
                                 : comparison.baselineRuns() > 1 ? "first of the baseline · "
                                                                 : "baseline · ";
            drawLine(painter, {column.left() + nameWidth + 10, column.top() + 2, column.width() - nameWidth - 10, 22},
                     role + report::describeRange(*run.timeline, run.range), {uiFont(12), theme.muted});

            const auto other = sceneOf(1 - side, range);
            auto scene = sceneOf(side, range);
            scene.beside = &other;
            scene.isPage = isPage;
            const auto lanes = column.adjusted(0, headingHeight, 0, 0);
            m_stacks.at(side).paint(painter, lanes, scene, theme);
            shadeOutside(painter, run, LaneStack::axisIn(column, scene.range), lanes, theme);
        }
        painter.fillRect(QRectF(std::round(box.center().x()) + 2, box.top(), 1, box.height()), theme.border);
    }

    std::vector<Crosshair> crosshairsAt(const QRectF& box, Span range, Instant time) const override
    {
        std::vector<Crosshair> both;
        for (size_t side = 0; side < 2; ++side) {
            const auto scene = sceneOf(side, range);
            if (const Instant own = time + m_runs.shiftOf(m_places.at(side)); scene.timeline->whole().contains(own))
                both.emplace_back(m_stacks.at(side), *scene.timeline,
                                  LaneStack::axisIn(columnOf(box, side), scene.range), own,
                                  m_runs.offsetText(time) + " · " + report::formatMoment(*scene.timeline, own));
        }
        return both;
    }

    std::vector<Scene> scenesToExplain(Span range) const override { return {sceneOf(0, range), sceneOf(1, range)}; }

private:
    Scene sceneOf(size_t side, Span range) const
    {
        const size_t run = m_places.at(side);
        const Duration shift = m_runs.shiftOf(run);
        return {m_runs.comparison().runs().at(run).timeline.get(),
                {range.from + shift, range.to + shift},
                m_runs.origin() + shift};
    }

    AlignedRuns m_runs;
    std::array<size_t, 2> m_places;
    std::array<LaneStack, 2> m_stacks;
};

} // namespace

std::unique_ptr<ComparisonCharts> sideBySide(const AlignedRuns& runs)
{
    return std::make_unique<SideBySide>(runs);
}

} // namespace leaseline::ui
