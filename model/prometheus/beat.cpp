#include "model/prometheus/beat.h"

namespace leaseline::prometheus {

void Beat::learn(const std::vector<WallTime>& times)
{
    constexpr qsizetype pausesKept = 15;
    const auto known = std::ssize(m_pauses);
    for (const auto time : times) {
        if (m_learnedUntil != WallTime() && time > m_learnedUntil)
            m_pauses.push_back(time - m_learnedUntil);
        m_learnedUntil = std::max(m_learnedUntil, time);
    }
    if (std::ssize(m_pauses) == known)
        return;
    auto sorted = m_pauses;
    std::ranges::sort(sorted);
    // Intervals are set in round times, and the samples waver around them.
    m_interval = std::max<Duration>(
        100ms, std::chrono::round<std::chrono::duration<qint64, std::deci>>(sorted[(sorted.size() - 1) / 2]));
    m_pauses.erase(m_pauses.begin(), m_pauses.end() - std::min<qsizetype>(std::ssize(m_pauses), pausesKept));
}

} // namespace leaseline::prometheus
