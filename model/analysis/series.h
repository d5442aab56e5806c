#pragma once

#include "model/base/times.h"

#include <span>
#include <vector>

namespace leaseline::analysis {

struct Point {
    Instant time;
    float value = 0;
    /// No line joins it to the point before.
    bool startsRun = false;
    /// The true value is more than `value`.
    bool aboveTopBucket = false;
};

/// Values over time, in unbroken runs. Where there is no data there is no point.
class Series {
public:
    void add(Instant time, double value, bool aboveTopBucket = false);
    /// For a series that mostly stands still: while it does, it keeps a point only now and then.
    void addLevel(Instant time, double value);
    /// The next point starts a new run.
    void interrupt() { m_interrupted = true; }
    /// Withdraws points that turned out to rest on nothing, and interrupts.
    void cutAfter(Instant time);

    const std::vector<Point>& points() const { return m_points; }
    /// The points in the range, and one beyond each end so that a line reaches the edge.
    std::span<const Point> around(Span range) const;
    /// The lowest and the highest of some of its points, which must not be none. It looks at a few of them only.
    std::pair<const Point*, const Point*> extremesOf(std::span<const Point> some) const;
    /// The value that held at that time: none in a break.
    std::optional<double> valueAt(Instant time) const;
    /// The point that is nearest in time and no further than `reach`, else the one whose value held. Null in a break.
    const Point* pointFor(Instant time, Duration reach) const;
    /// Whether that point exists, and continues the value of the one before it.
    bool isLevelUpTo(size_t index) const;

private:
    static constexpr size_t blockSize = 16;
    struct Block {
        /// Copies of their values, so that a long view need not fetch the points from memory.
        float low = 0;
        float high = 0;
        quint8 lowest = 0;
        quint8 highest = 0;
    };

    std::vector<Point> m_points;
    /// For each whole block of points, the places of its extremes in it.
    std::vector<Block> m_blocks;
    bool m_interrupted = true;
};

} // namespace leaseline::analysis
