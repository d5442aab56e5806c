#pragma once

#include "ui/compare/alignment.h"
#include "ui/timeline/interaction/crosshair.h"

namespace leaseline::ui {

enum class ChartLayout { SideBySide, Overlay };

/// The lanes of compared runs, on the same scales. All times are on the shared axis.
class ComparisonCharts {
public:
    ComparisonCharts() = default;
    virtual ~ComparisonCharts() = default;
    Q_DISABLE_COPY_MOVE(ComparisonCharts)

    virtual double leastHeight() const = 0;
    /// Of the lanes that are nearest to `x`.
    virtual TimeAxis axisAt(const QRectF& box, Span range, double x) const = 0;
    virtual void paint(QPainter& painter, const QRectF& box, Span range, const Theme& theme, bool isPage = false) = 0;
    /// For the lanes as they were last painted, with that box and range.
    virtual std::vector<Crosshair> crosshairsAt(const QRectF& box, Span range, Instant time) const = 0;
    /// What a picture's key must explain.
    virtual std::vector<Scene> scenesToExplain(Span range) const = 0;
};

/// Two columns: the baseline's first run, and the last run.
std::unique_ptr<ComparisonCharts> sideBySide(const AlignedRuns& runs);
/// A line for each run in each lane.
std::unique_ptr<ComparisonCharts> overlay(const AlignedRuns& runs);

inline std::unique_ptr<ComparisonCharts> chartsOf(const AlignedRuns& runs, ChartLayout layout)
{
    return layout == ChartLayout::Overlay ? overlay(runs) : sideBySide(runs);
}

} // namespace leaseline::ui
