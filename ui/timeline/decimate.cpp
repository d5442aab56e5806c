#include "ui/timeline/decimate.h"

#include <cmath>

namespace leaseline::ui {

using analysis::Point;

namespace {

/// How many of the points lie before that time. It looks outwards from a guess, since in a long run each look far
/// away is a miss of the processor's cache.
size_t countBefore(std::span<const Point> points, Instant time, size_t guess)
{
    size_t low = std::min(guess, points.size());
    size_t high = low;
    for (size_t step = 1; high < points.size() && points[high].time < time; step *= 2)
        low = std::exchange(high, std::min(high + step, points.size()));
    for (size_t step = 1; low > 0 && points[low - 1].time >= time; step *= 2)
        high = std::exchange(low, low - std::min(step, low));
    return size_t(std::ranges::lower_bound(points.subspan(low, high - low), time, {}, &Point::time) - points.begin());
}

} // namespace

std::vector<PointRun> decimate(const analysis::Series& series, const TimeAxis& axis)
{
    const auto points = series.around(axis.range);
    const Duration column =
        std::max<Duration>(1us, fromSeconds(toSeconds(axis.range.length()) / (axis.right - axis.left)));
    const auto breaksBefore = [&](size_t index) {
        return points[index].startsRun && points[index].time - points[index - 1].time >= column;
    };

    std::vector<PointRun> runs;
    for (size_t first = 0, count = 1; first < points.size();) {
        if (first == 0 || breaksBefore(first))
            runs.emplace_back();
        // Columns are counted from the run's start, so that a line does not shimmer as the view moves.
        const Instant columnEnd((points[first].time.time_since_epoch() / column + 1) * column);
        count = countBefore(points.subspan(first), columnEnd, count);
        const size_t next = first + count;
        const auto [lowest, highest] = series.extremesOf(points.subspan(first, count));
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
