#pragma once

#include "model/timeline/wallclock.h"

#include <vector>

namespace leaseline::ui {

/// Maps the shown range to pixels. All lanes share one, so they can't drift apart.
struct TimeAxis {
    Span range;
    double left = 0;
    double right = 1;

    struct Tick {
        Instant time;
        QString label;
    };

    double x(Instant time) const;
    Instant timeAt(double x) const;
    /// Round times of day, in the clock's zone.
    std::vector<Tick> ticks(const WallClock& clock) const;
    /// Round offsets from that time.
    std::vector<Tick> ticksFrom(Instant origin) const;
};

/// Unlike a count, a number may be a small fraction, or huge.
enum class Unit { Seconds, Count, Share, Bytes, Number };

QString formatValue(double value, Unit unit);

/// Maps values to a share of a lane's height, between round bounds.
class ValueAxis {
public:
    struct Tick {
        double value = 0;
        QString label;
    };

    /// From zero. `intervals` is the most that the lane has room to label.
    static ValueAxis linear(double highest, Unit unit, int intervals);
    /// With a tick at each power of ten, and a label where there is room. `lowest` is above zero; `withZero` adds a
    /// step below it, on which zero sits.
    static ValueAxis logarithmic(double lowest, double highest, Unit unit, bool withZero, double intervals);

    /// 0 at the bottom and 1 at the top. A value below a logarithmic axis sits at its bottom.
    double share(double value) const;
    const std::vector<Tick>& ticks() const { return m_ticks; }

private:
    bool m_logarithmic = false;
    double m_bottom = 0;
    double m_top = 1;
    std::vector<Tick> m_ticks;
};

} // namespace leaseline::ui
