#include "ui/timeline/paint/axes.h"

#include "model/base/text.h"

#include <array>
#include <cmath>

namespace leaseline::ui {

namespace {

constexpr double tickSpacing = 92;

Duration roundStep(Duration least)
{
    static constexpr std::array<Duration, 20> steps{100ms, 200ms, 500ms, 1s,    2s,    5s, 10s, 15s, 30s, 1min,
                                                    2min,  5min,  10min, 15min, 30min, 1h, 2h,  3h,  6h,  12h};
    return least <= steps.back() ? *std::ranges::lower_bound(steps, least)
                                 : Duration(std::chrono::ceil<std::chrono::days>(least));
}

Duration stepOf(const TimeAxis& axis)
{
    return roundStep(
        fromSeconds(toSeconds(axis.range.length()) * tickSpacing / std::max(axis.right - axis.left, tickSpacing)));
}

} // namespace

QString formatValue(double value, Unit unit)
{
    if (unit == Unit::Number && (std::abs(value) < 10 || std::abs(value) >= 1e10))
        return QString::number(value, 'g', 3);
    if (unit == Unit::Share)
        return formatNumber(100 * value) + '%';
    return unit == Unit::Seconds ? formatSeconds(value)
           : unit == Unit::Bytes ? formatBytes(value)
                                 : formatNumber(value);
}

double TimeAxis::x(Instant time) const
{
    return left + (right - left) * toSeconds(time - range.from) / toSeconds(std::max<Duration>(range.length(), 1us));
}

Instant TimeAxis::timeAt(double x) const
{
    return range.from + fromSeconds(toSeconds(range.length()) * (x - left) / (right - left));
}

std::vector<TimeAxis::Tick> TimeAxis::ticks(const WallClock& clock) const
{
    const auto step = stepOf(*this);
    std::vector<Tick> ticks;
    for (Instant from = range.from;;) {
        const auto past = clock.shownAt(from).time_since_epoch() % step;
        const Instant time = past <= 0s ? from - past : from + step - past;
        if (time > range.to)
            return ticks;
        // If the wall clock was stepped here, this moment is no longer a round time, so the search goes on from it.
        if (const auto wall = clock.shownAt(time); wall.time_since_epoch() % step == 0s) {
            const auto text = formatRfc3339(wall);
            const bool isMidnight = wall.time_since_epoch() % 24h == 0s && step >= 1min;
            ticks.push_back({time, isMidnight ? text.left(10) : text.mid(11, step < 1s ? 10 : step < 1min ? 8 : 5)});
            from = time + step - 1us;
        } else {
            from = time;
        }
    }
}

std::vector<TimeAxis::Tick> TimeAxis::ticksFrom(Instant origin) const
{
    const auto step = stepOf(*this);
    std::vector<Tick> ticks;
    for (Duration offset = (range.from - origin) / step * step; origin + offset <= range.to; offset += step) {
        const QString length = offset == 0s ? "0" : formatDuration(std::chrono::abs(offset));
        if (origin + offset >= range.from)
            ticks.push_back({origin + offset, (offset < 0s ? "−" : "") + length});
    }
    return ticks;
}

ValueAxis ValueAxis::linear(double highest, Unit unit, int intervals)
{
    if (unit == Unit::Bytes) {
        // Round in the unit that the labels use.
        const double size = highest > 0x1p32 ? 0x1p30 : highest > 0x1p20 || highest <= 0 ? 0x1p20 : 0x1p10;
        auto axis = linear(highest / size, Unit::Count, intervals);
        axis.m_top *= size;
        for (auto& tick : axis.m_ticks)
            tick = {tick.value * size, tick.label + (size == 0x1p30 ? " GiB" : size == 0x1p20 ? " MiB" : " KiB")};
        return axis;
    }
    highest = std::max(highest, unit == Unit::Count || (unit == Unit::Number && highest <= 0) ? 1
                                : unit == Unit::Share                                         ? 0.1
                                                                                              : 0.001);
    const double least = std::max(highest / intervals, unit == Unit::Count ? 1.0 : 0.0);
    const double magnitude = std::pow(10, std::floor(std::log10(least)));
    double step = 0;
    for (const double factor : {10.0, 8.0, 6.0, 5.0, 4.0, 3.0, 2.5, 2.0, 1.5, 1.0}) {
        const double candidate = factor * magnitude;
        if (candidate >= least * (1 - 1e-9) && (unit != Unit::Count || candidate == std::round(candidate)))
            step = candidate;
    }
    ValueAxis axis;
    const int count = int(std::ceil(highest / step - 1e-9));
    axis.m_top = count * step;
    for (int index = 0; index <= count; ++index)
        axis.m_ticks.push_back({index * step, formatValue(index * step, unit)});
    return axis;
}

ValueAxis ValueAxis::logarithmic(double lowest, double highest, Unit unit, bool withZero, double intervals)
{
    const double smallest = unit == Unit::Seconds ? 1e-6 : unit == Unit::Share ? 1e-3 : 0.1;
    const int bottom = int(std::floor(std::log10(std::max(lowest, smallest)) + 1e-6)) - (withZero ? 1 : 0);
    ValueAxis axis;
    axis.m_logarithmic = true;
    axis.m_bottom = bottom;
    axis.m_top = std::max(bottom + 1.0, std::log10(std::max(highest, smallest)) + 0.1);
    const int stride = int(std::ceil((axis.m_top - bottom) / intervals));
    for (int power = bottom; power <= axis.m_top; ++power) {
        const double value = std::pow(10, power);
        const QString label = withZero && power == bottom           ? "0"
                              : unit == Unit::Seconds && power >= 0 ? formatNumber(value) + " s"
                                                                    : formatValue(value, unit);
        const bool isLabelled =
            (power - bottom) % stride == 0 || (stride > axis.m_top - bottom && power + 1 > axis.m_top);
        axis.m_ticks.push_back({value, isLabelled ? label : QString()});
    }
    return axis;
}

double ValueAxis::share(double value) const
{
    const double position = m_logarithmic ? std::log10(std::max(value, 1e-12)) : value;
    return std::clamp((position - m_bottom) / (m_top - m_bottom), 0.0, 1.0);
}

} // namespace leaseline::ui
