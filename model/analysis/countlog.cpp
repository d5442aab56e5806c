#include "model/analysis/countlog.h"

#include <cmath>

namespace leaseline::analysis {

void CountLog::add(Instant time, size_t key, double count)
{
    constexpr quint32 keyMask = keyLimit - 1;
    constexpr quint32 countMask = (1U << 21) - 1;
    // No scheduler comes near this in one interval, and it bounds what a false count can take.
    constexpr double largestCount = 1e9;
    if (key >= keyLimit || !(count > 0))
        return;
    if (m_moments.empty() || m_moments.back().time != time)
        m_moments.push_back({time, m_entries.size()});
    for (auto left = quint32(std::llround(std::min(count, largestCount))); left > 0; left -= m_entries.back().count)
        m_entries.push_back({quint32(key) & keyMask, std::min(left, countMask) & countMask});
}

std::vector<double> CountLog::sum(Span range) const
{
    const auto placeAfter = [this](Instant time) {
        const auto next = std::ranges::upper_bound(m_moments, time, {}, &Moment::time);
        return next == m_moments.end() ? m_entries.size() : next->first;
    };
    std::vector<double> counts(keyLimit);
    for (size_t place = placeAfter(range.from), end = placeAfter(range.to); place < end; ++place)
        counts[m_entries[place].key] += m_entries[place].count;
    return counts;
}

} // namespace leaseline::analysis
