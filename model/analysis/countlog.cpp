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
        m_moments.push_back({time, std::ssize(m_entries)});
    for (auto left = quint32(std::llround(std::min(count, largestCount))); left > 0; left -= m_entries.back().count)
        m_entries.push_back({quint32(key) & keyMask, std::min(left, countMask) & countMask});
}

std::vector<double> CountLog::sum(Span range) const
{
    const auto placeAfter = [this](Instant time) {
        const auto next = std::ranges::upper_bound(m_moments, time, {}, &Moment::time);
        return next == m_moments.end() ? m_entries.end() : m_entries.begin() + next->first;
    };
    std::vector<double> counts(keyLimit);
    for (auto entry = placeAfter(range.from), end = placeAfter(range.to); entry < end; ++entry)
        counts[entry->key] += entry->count;
    return counts;
}

} // namespace leaseline::analysis
