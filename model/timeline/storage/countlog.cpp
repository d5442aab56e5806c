#include "model/timeline/storage/countlog.h"

#include <bit>
#include <cmath>
#include <utility>

namespace leaseline {

void CountLog::add(Instant time, size_t key, double count)
{
    constexpr quint32 keyMask = (1U << keyBits) - 1;
    constexpr quint32 countMask = (1U << 21) - 1;
    // No scheduler comes near this in one interval. The limit bounds the memory that a bogus count can take.
    constexpr double largestCount = 1e9;
    if (!(count > 0))
        return;
    if (m_moments.empty() || m_moments.back().time != time)
        m_moments.push_back({time, std::ssize(m_entries)});
    m_keyCount = std::max(m_keyCount, key + 1);
    const int highestShift = (int(std::bit_width(key | 1)) - 1) / keyBits * keyBits;
    for (auto left = quint32(std::llround(std::min(count, largestCount))); left > 0;
         left -= std::min(left, countMask)) {
        for (int shift = highestShift; shift > 0; shift -= keyBits)
            m_entries.push_back({quint32(key >> shift) & keyMask, 0});
        m_entries.push_back({quint32(key) & keyMask, std::min(left, countMask) & countMask});
    }
}

std::vector<double> CountLog::sum(Span range) const
{
    const auto firstEntryAfter = [this](Instant time) {
        const auto next = std::ranges::upper_bound(m_moments, time, {}, &Moment::time);
        return next == m_moments.end() ? m_entries.end() : m_entries.begin() + next->first;
    };
    std::vector<double> counts(m_keyCount);
    size_t key = 0;
    for (auto entry = firstEntryAfter(range.from), end = firstEntryAfter(range.to); entry < end; ++entry) {
        key = key << keyBits | entry->key;
        if (entry->count > 0)
            counts[std::exchange(key, 0)] += entry->count;
    }
    return counts;
}

} // namespace leaseline
