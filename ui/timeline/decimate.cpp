#include "ui/timeline/decimate.h"

#include <cmath>

namespace leaseline::ui {

using analysis::Point;

std::vector<PointRun> decimate(const analysis::Series& series, const TimeAxis& axis)
{
    const auto points = series.around(axis.range);
    const Duration column =
        std::max<Duration>(1us, fromSeconds(toSeconds(axis.range.length()) / (axis.right - axis.left)));
    const auto breaksBefore = [&](size_t index) {
        return points[index].startsRun && points[index].time - points[index - 1].time >= column;
    };

    std::vector<PointRun> runs;
    for (size_t first = 0; first < points.size();) {
        if (first == 0 || breaksBefore(first))
            runs.emplace_back();
        // Columns are counted from the run's start, so that a line does not shimmer as the view moves.
        const Instant columnEnd((points[first].time.time_since_epoch() / column + 1) * column);
        size_t reach = 1;
        while (first + reach < points.size() && points[first + reach].time < columnEnd)
            reach *= 2;
        const auto near = points.subspan(first, std::min(reach, points.size() - first));
        const size_t next =
            first
            + size_t(std::ranges::lower_bound(near.subspan(reach / 2), columnEnd, {}, &Point::time) - near.begin());
        const auto [lowest, highest] = series.extremesOf(points.subspan(first, next - first));
        runs.back().push_back(*std::min(lowest, highest));
        if (lowest != highest)
            runs.back().push_back(*std::max(lowest, highest));
        // Where the next point is far, the line must leave from the true last value.
        if (&points[next - 1] > std::max(lowest, highest)
            && (next == points.size() || points[next].time >= columnEnd + column))
            runs.back().push_back(points[next - 1]);
        first = next;
    }
    return runs;
}

} // namespace leaseline::ui
