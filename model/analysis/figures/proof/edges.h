#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// The sample that the recorder takes for a mark comes a moment after it.
constexpr Duration sampledOutOfTurn = 250ms;

/// The time of the sample that is nearest to one edge of a range. The choice depends on that edge alone, so two ranges
/// that touch count each sample exactly once.
template <typename Interval>
Instant sampleFor(const History<Interval>& intervals, Instant edge)
{
    const auto later = endingIn(intervals, {edge - 1us, stillOpen});
    const Instant before = later.begin() == intervals.begin() ? Instant() : (later.begin() - 1)->span.to;
    if (later.empty() || edge == Instant())
        return before;
    const Instant after = later.front().span.to;
    // A sample that ends a gap holds counts from anywhere in the gap, so it must not stand for an earlier edge.
    const bool isMeasured = later.front().timed && later.front().span.from < edge;
    return after - edge <= sampledOutOfTurn || (isMeasured && after - edge < edge - before) ? after : before;
}

/// The range with each edge moved to the nearest of one source's samples.
template <typename Interval>
Span sampledRange(const History<Interval>& intervals, Span range)
{
    return {sampleFor(intervals, range.from), sampleFor(intervals, range.to)};
}

/// Which samples stand for the edges of a range.
enum class Edges {
    Nearest,
    /// They count nothing that happened outside it.
    Inside,
    /// They count all that happened inside it, as far as there are samples.
    Outside,
};

template <typename Interval>
Span sampledRange(const History<Interval>& intervals, Span range, Edges edges)
{
    const auto sampleAround = [&](Instant edge, bool later) {
        const auto next = endingIn(intervals, {edge - 1us, stillOpen});
        if (next.empty() || edge == Instant() || next.front().span.to - edge <= sampledOutOfTurn)
            return sampleFor(intervals, edge);
        return later                               ? next.front().span.to
               : next.begin() == intervals.begin() ? Instant()
                                                   : (next.begin() - 1)->span.to;
    };
    if (edges == Edges::Nearest)
        return sampledRange(intervals, range);
    const Instant from = sampleAround(range.from, edges == Edges::Inside);
    return {from, std::max(from, sampleAround(range.to, edges == Edges::Outside))};
}

/// The samples that count for the range.
template <typename Interval>
Stretch<Interval> samplesIn(const History<Interval>& intervals, Span range)
{
    return endingIn(intervals, sampledRange(intervals, range));
}

} // namespace leaseline::analysis
