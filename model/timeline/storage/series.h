#pragma once

#include "model/base/times.h"
#include "model/timeline/storage/history.h"

#include <optional>

namespace leaseline {

struct Point {
    Instant time;
    float value = 0;
    /// No line joins it to the point before.
    bool startsRun = false;
    /// The true value is more than `value`.
    bool aboveTopBucket = false;
};

/// Points in a row, as a long view sees them.
struct Block {
    Span span;
    Point lowest;
    Point highest;

    static Block of(const Point& point) { return {{point.time, point.time}, point, point}; }
    Block& operator+=(const Block& next)
    {
        span.to = next.span.to;
        if (next.lowest.value < lowest.value)
            lowest = next.lowest;
        if (next.highest.value > highest.value)
            highest = next.highest;
        return *this;
    }
};

/// Values over time, in unbroken runs. Where there is no data there is no point.
class Series {
public:
    static constexpr size_t blockSize = 32;

    void add(Instant time, double value, bool aboveTopBucket = false);
    /// For a series that mostly stands still: while it does, it keeps a point only now and then.
    void addLevel(Instant time, double value);
    /// The next point starts a new run.
    void interrupt() { m_interrupted = true; }
    /// Withdraws points that turned out to rest on nothing, and interrupts.
    void cutAfter(Instant time);

    const History<Point>& points() const { return m_points; }
    /// The points in the range, and one beyond each end so that a line reaches the edge.
    Stretch<Point> around(Span range) const;
    /// One for each `blockSize` points. The last point may still change, so it is in none.
    const History<Block>& blocks() const { return m_blocks; }
    /// The value that held at that time: none in a break.
    std::optional<double> valueAt(Instant time) const;
    /// The point that is nearest in time and no further than `reach`, else the one whose value held until the next.
    /// Null in a break, and past the last point.
    const Point* pointFor(Instant time, Duration reach) const;
    /// The highest of the points in the range, or of the level that runs through it.
    std::optional<double> peakIn(Span range) const;
    /// When the newest point's value began, or its run if that began later.
    Instant unchangedSince() const { return m_unchangedSince; }
    /// Whether the points before and after that time are joined, and have the same value.
    bool isLevelAt(Instant time) const;

private:
    /// Whether that point exists, and continues the value of the one before it.
    bool isLevelUpTo(size_t index) const;

    History<Point> m_points;
    History<Block> m_blocks;
    Instant m_unchangedSince;
    bool m_interrupted = true;
};

} // namespace leaseline
