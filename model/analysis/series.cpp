#include "model/analysis/series.h"

namespace leaseline::analysis {

void Series::add(Instant time, double value, bool aboveTopBucket)
{
    // Also false for NaN.
    if (std::abs(value) < 1e30)
        m_points.push_back({time, float(value), std::exchange(m_interrupted, false), aboveTopBucket});
    else
        interrupt();
}

void Series::cutAfter(Instant time)
{
    m_points.erase(std::ranges::upper_bound(m_points, time, {}, &Point::time), m_points.end());
    interrupt();
}

std::span<const Point> Series::around(Span range) const
{
    auto first = std::ranges::lower_bound(m_points, range.from, {}, &Point::time);
    auto last = std::ranges::upper_bound(m_points, range.to, {}, &Point::time);
    return {first == m_points.begin() ? first : first - 1, last == m_points.end() ? last : last + 1};
}

std::optional<double> Series::valueAt(Instant time) const
{
    const auto next = std::ranges::upper_bound(m_points, time, {}, &Point::time);
    if (next == m_points.begin())
        return std::nullopt;
    const auto& point = *(next - 1);
    const bool goesOn = next == m_points.end() ? !m_interrupted : !next->startsRun;
    return goesOn || point.time == time ? std::optional<double>(point.value) : std::nullopt;
}

const Point* Series::pointFor(Instant time, Duration reach) const
{
    const auto next = std::ranges::upper_bound(m_points, time, {}, &Point::time);
    const Point* before = next == m_points.begin() ? nullptr : &*(next - 1);
    const Duration behind = before != nullptr ? time - before->time : Duration::max();
    if (next != m_points.end() && next->time - time < std::min(reach, behind))
        return &*next;
    return behind <= reach || valueAt(time) ? before : nullptr;
}

} // namespace leaseline::analysis
