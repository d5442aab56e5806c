#include "ui/compare/comparisoncharts.h"
#include "ui/timeline/lanes/chartlane.h"
#include "ui/timeline/paint/bars.h"

namespace leaseline::ui {

namespace {

struct OverlaidSeries {
    const char* title = "";
    Unit unit = Unit::Count;
    MetricId metric;
    const char* line = "";
};

constexpr std::array overlaidSeries{
    OverlaidSeries{"Scheduling attempt latency, p99", Unit::Seconds, metric::attemptLatency, "p99"},
    OverlaidSeries{"Pod start-up, p99", Unit::Seconds, metric::podStartup, "p99"},
    OverlaidSeries{"Pending pods", Unit::Count, metric::backlog, "pending"},
    OverlaidSeries{"Pods bound, a second", Unit::Count, metric::throughput, "bound"},
    OverlaidSeries{"Slowest API call on one object, p99", Unit::Seconds, metric::apiSlowestCall, "single objects"},
};

/// The baseline's runs share one colour and one legend, so that their spread reads as a band.
Ink inkOfRun(const report::Comparison& comparison, size_t run)
{
    constexpr std::array inks{Ink::Blue, Ink::Amber, Ink::Green, Ink::Purple, Ink::Text, Ink::Sky};
    return run < comparison.baselineRuns() ? Ink::Grey : inks.at((comparison.lastRun() - run) % inks.size());
}

/// A row for each run: where it is compared, and where no scheduler led.
class RunsLane final : public Lane {
public:
    explicit RunsLane(const AlignedRuns& runs)
        : m_runs(runs)
    {
    }

    Room room(const Scene& /*scene*/) const override { return {pitch * double(m_runs.comparison().runs().size()) + 4}; }

    void paint(const Canvas& canvas, const LaneChoice& /*choice*/, double top, double /*height*/) override
    {
        const auto& comparison = m_runs.comparison();
        for (size_t index = 0; index < comparison.runs().size(); ++index, top += pitch) {
            const auto& run = comparison.runs()[index];
            std::vector<Bar> bars;
            const auto add = [&](Span span, const QColor& colour, const QStringList& labels) {
                const Duration shift = m_runs.shiftOf(index);
                if (const auto box = canvas.boxOf(
                        {std::max(span.from, run.range.from) - shift, std::min(span.to, run.range.to) - shift}, top,
                        pitch - 3))
                    bars.push_back({*box, colour, canvas.theme.red, labels});
            };
            add(run.range, canvas.theme.tint(canvas.theme.colourOf(inkOfRun(comparison, index)), 0.45F), {});
            if (const auto* lease = run.timeline->schedulerLease()) {
                for (const auto& span : lease->leaderless)
                    add(span, canvas.theme.red, {"no scheduler leads", "no leader"});
            }
            canvas.drawRowLabel(top + pitch / 2 - 1.5, run.name);
            drawBars(canvas, bars, uiFont(11, QFont::DemiBold));
        }
    }

private:
    static constexpr double pitch = 17;

    const AlignedRuns& m_runs;
};

class Overlay final : public ComparisonCharts {
public:
    explicit Overlay(AlignedRuns runs)
        : m_runs(std::move(runs))
    {
        m_shifted.end = m_runs.whole().to;
        m_shifted.ended = true;
        std::vector<LaneStack::Slot> lanes;
        lanes.push_back({{}, "Runs", std::make_unique<RunsLane>(m_runs)});
        for (const auto& each : overlaidSeries) {
            const auto content = copied(each);
            lanes.push_back({{},
                             each.title,
                             std::make_unique<ChartLane>(
                                 ChartSpec{each.unit, 2, [content](const Timeline&) { return content; }}, true)});
        }
        m_stack = LaneStack(std::move(lanes));
    }

    double leastHeight() const override { return m_stack.leastHeight(sceneOf(m_runs.whole(), false)); }
    TimeAxis axisAt(const QRectF& box, Span range, double /*x*/) const override
    {
        return LaneStack::axisIn(box, range);
    }
    void paint(QPainter& painter, const QRectF& box, Span range, const Theme& theme, bool isPage) override
    {
        m_stack.paint(painter, box, sceneOf(range, isPage), theme);
    }

    std::vector<Crosshair> crosshairsAt(const QRectF& box, Span range, Instant time) const override
    {
        std::vector<Crosshair> one;
        one.emplace_back(m_stack, m_shifted, LaneStack::axisIn(box, range), time, m_runs.offsetText(time));
        return one;
    }

    std::vector<Scene> scenesToExplain(Span /*range*/) const override { return {}; }

private:
    Scene sceneOf(Span range, bool isPage) const
    {
        return {.timeline = &m_shifted, .range = range, .origin = m_runs.origin(), .isPage = isPage, .hasFlags = false};
    }

    /// Copies each run's series onto the shared axis.
    ChartContent copied(const OverlaidSeries& wanted)
    {
        const auto& comparison = m_runs.comparison();
        ChartContent content{wanted.title, wanted.metric};
        for (size_t index = 0; index < comparison.runs().size(); ++index) {
            const auto& run = comparison.runs()[index];
            auto& copy = m_shifted.families[wanted.metric].series[run.name];
            for (const auto& point : run.timeline->series(wanted.metric, wanted.line).around(run.range)) {
                if (point.startsRun)
                    copy.interrupt();
                if (run.range.contains(point.time))
                    copy.add(point.time - m_runs.shiftOf(index), point.value, point.aboveTopBucket);
            }
            if (!copy.points().empty())
                content.lines.push_back(
                    {wanted.metric, run.name,
                     index < comparison.baselineRuns() && comparison.baselineRuns() > 1 ? "baseline" : "",
                     inkOfRun(comparison, index)});
        }
        if (content.lines.empty())
            content.whyEmpty = "no run has it";
        return content;
    }

    AlignedRuns m_runs;
    /// It holds nothing but the copies.
    Timeline m_shifted;
    LaneStack m_stack;
};

} // namespace

std::unique_ptr<ComparisonCharts> overlay(const AlignedRuns& runs)
{
    return std::make_unique<Overlay>(runs);
}

} // namespace leaseline::ui
