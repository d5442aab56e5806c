#include "model/timeline/wallclock.h"

namespace leaseline {

void WallClock::add(Instant time, WallTime wall)
{
    // The two clocks are read one after the other, so their offset always wavers a little.
    constexpr Duration smallestStep = 100ms;
    const Duration offset = wall.time_since_epoch() - time.time_since_epoch();
    if (m_settings.empty() || std::chrono::abs(offset - m_settings.back().offset) > smallestStep)
        m_settings.push_back({time, offset});
}

WallTime WallClock::at(Instant time) const
{
    if (m_settings.empty())
        return WallTime(time.time_since_epoch());
    const auto next = std::ranges::upper_bound(m_settings, time, {}, &Setting::from);
    return WallTime(time.time_since_epoch() + (next == m_settings.begin() ? next : next - 1)->offset);
}

Instant WallClock::find(WallTime wall) const
{
    for (auto setting = m_settings.begin(); setting != m_settings.end(); ++setting) {
        const Instant time(wall.time_since_epoch() - setting->offset);
        if (setting + 1 == m_settings.end() || time < (setting + 1)->from)
            return setting == m_settings.begin() ? time : std::max(time, setting->from);
    }
    return Instant(wall.time_since_epoch());
}

WallTime WallClock::shownAt(Instant time) const
{
    const auto wall = at(time);
    if (!m_zone.isValid())
        return wall;
    const auto second = std::chrono::floor<std::chrono::seconds>(wall.time_since_epoch()).count();
    return wall + std::chrono::seconds(m_zone.offsetFromUtc(QDateTime::fromSecsSinceEpoch(second, QTimeZone::utc())));
}

QString WallClock::zoneAt(Instant time) const
{
    return nameOfOffset(shownAt(time) - at(time));
}

} // namespace leaseline
