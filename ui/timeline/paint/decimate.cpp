#include "ui/timeline/paint/decimate.h"

namespace leaseline::ui {

namespace {

void addExtremes(PointRun& run, const Block& column)
{
    const bool rises = column.lowest.time <= column.highest.time;
    run.push_back(rises ? column.lowest : column.highest);
    if (column.lowest.value != column.highest.value)
        run.push_back(rises ? column.highest : column.lowest);
}

} // namespace

std::vector<PointRun> decimate(const Series& series, const TimeAxis& axis)
{
    constexpr size_t blockSize = Series::blockSize;
    const auto shown = series.around(axis.range);
    const Duration width =
        std::max<Duration>(1us, fromSeconds(toSeconds(axis.range.length()) / (axis.right - axis.left)));

    const auto& points = series.points();
    size_t index = shown.begin().index();
    const size_t end = shown.end().index();
    // A block that is narrower than a column is taken whole, so that a long view need not read its points.
    const auto narrowBlockAt = [&](size_t first) -> const Block* {
        const auto* block =
            first % blockSize == 0 && first + blockSize < end ? &series.blocks()[first / blockSize] : nullptr;
        return block != nullptr && block->span.length() < width ? block : nullptr;
    };
    // What comes next: `block` if there is one, and otherwise `point`.
    const Block* block = narrowBlockAt(index);
    auto point = shown.begin();
    const auto timeAhead = [&] { return block != nullptr ? block->span.from : point->time; };
    const auto take = [&] {
        if (block == nullptr) {
            block = narrowBlockAt(++index);
            return Block::of(*point++);
        }
        index += blockSize;
        const auto* taken = std::exchange(block, narrowBlockAt(index));
        if (block == nullptr)
            point = {points, index};
        return *taken;
    };

    std::vector<PointRun> runs(shown.empty() ? 0 : 1);
    while (index < end) {
        auto column = take();
        // Columns are counted from the run's start, so that a line does not shimmer as the view moves.
        const Instant columnEnd((column.span.from.time_since_epoch() / width + 1) * width);
        while (index < end && timeAhead() < columnEnd)
            column += take();
        addExtremes(runs.back(), column);
        if (index < end && timeAhead() - column.span.to < width)
            continue;
        // The next point is far, so the line must leave from the true last value.
        if (runs.back().back().time < column.span.to)
            runs.back().push_back(points[index - 1]);
        if (index < end && points[index].startsRun)
            runs.emplace_back();
    }
    return runs;
}

} // namespace leaseline::ui
