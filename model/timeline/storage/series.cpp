#include "model/timeline/storage/series.h"

namespace leaseline {

void Series::add(Instant time, double value, bool aboveTopBucket)
{
    // Also true for NaN.
    if (!(std::abs(value) < 1e30)) {
        interrupt();
        return;
    }
    if (m_points.size() == (m_blocks.size() + 1) * blockSize) {
        const Stretch<Point> points{m_points.end() - blockSize, m_points.end()};
        auto block = Block::of(points.front());
        for (const auto& point : points)
            block += Block::of(point);
        m_blocks.push_back(block);
    }
    if (m_interrupted || m_points.back().value != float(value))
        m_unchangedSince = time;
    m_points.push_back({time, float(value), std::exchange(m_interrupted, false), aboveTopBucket});
}

void Series::addLevel(Instant time, double value)
{
    constexpr Duration longestStep = 30s;
    const auto extendsLevel = [&] {
        const auto& last = m_points.back();
        if (last.startsRun || last.value != float(value))
            return false;
        // The first point always starts a run, so there is one before this.
        const auto& before = m_points[m_points.size() - 2];
        return before.value == last.value && time - before.time <= longestStep;
    };
    if (!m_interrupted && extendsLevel())
        m_points.editLast().time = time;
    else
        add(time, value);
}

bool Series::isLevelAt(Instant time) const
{
    return isLevelUpTo(std::ranges::upper_bound(m_points, time, {}, &Point::time).index());
}

bool Series::isLevelUpTo(size_t index) const
{
    return index > 0 && index < m_points.size() && !m_points[index].startsRun
           && m_points[index].value == m_points[index - 1].value;
}

void Series::cutAfter(Instant time)
{
    size_t kept = std::ranges::upper_bound(m_points, time, {}, &Point::time).index();
    if (isLevelUpTo(kept) && m_points[kept - 1].time < time)
        m_points.edit(kept++).time = time;
    m_points.truncate(kept);
    m_blocks.truncate(m_points.empty() ? 0 : (m_points.size() - 1) / blockSize);
    interrupt();
}

Stretch<Point> Series::around(Span range) const
{
    auto first = std::ranges::lower_bound(m_points, range.from, {}, &Point::time);
    auto last = std::ranges::upper_bound(m_points, range.to, {}, &Point::time);
    return {first == m_points.begin() ? first : first - 1, last == m_points.end() ? last : last + 1};
}

std::optional<double> Series::peakIn(Span range) const
{
    auto peak = isLevelAt(range.from) ? valueAt(range.from) : std::nullopt;
    const size_t end = std::ranges::upper_bound(m_points, range.to, {}, &Point::time).index();
    for (size_t index = std::ranges::lower_bound(m_points, range.from, {}, &Point::time).index(); index < end;) {
        const bool isBlock = index % blockSize == 0 && index + blockSize <= end && index / blockSize < m_blocks.size();
        peak = std::max(
            peak, std::optional<double>(isBlock ? m_blocks[index / blockSize].highest.value : m_points[index].value));
        index += isBlock ? blockSize : 1;
    }
    return peak;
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
    return behind <= reach || (next != m_points.end() && !next->startsRun) ? before : nullptr;
}

} // namespace leaseline
