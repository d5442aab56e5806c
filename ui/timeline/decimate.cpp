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
        size_t lowest = first;
        size_t highest = first;
        size_t next = first + 1;
        for (; next < points.size() && points[next].time < columnEnd; ++next) {
            lowest = points[next].value < points[lowest].value ? next : lowest;
            highest = points[next].value > points[highest].value ? next : highest;
        }
        runs.back().push_back(points[std::min(lowest, highest)]);
        if (lowest != highest)
            runs.back().push_back(points[std::max(lowest, highest)]);
        // Where the next point is far, the line must leave from the true last value.
        if (next - 1 > std::max(lowest, highest) && (next == points.size() || points[next].time >= columnEnd + column))
            runs.back().push_back(points[next - 1]);
        first = next;
    }
    return runs;
}

} // namespace leaseline::ui
