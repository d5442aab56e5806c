#include "model/collect/store/scrapes/scrapeschedule.h"

namespace leaseline::prometheus {

namespace {

Duration medianOf(std::vector<Duration> pauses)
{
    std::ranges::sort(pauses);
    return pauses[(pauses.size() - 1) / 2];
}

/// If two agents write to the same series, its pauses are short and long in turn. Each agent's interval is then the sum
/// of the two.
std::optional<Duration> intervalOfTwoWriters(const std::vector<Duration>& pauses)
{
    std::vector<Duration> unevenPairs;
    for (size_t next = 1; next < pauses.size(); ++next) {
        const auto [shorter, longer] = std::minmax(pauses[next - 1], pauses[next]);
        if (longer > shorter * 7 / 5)
            unevenPairs.push_back(shorter + longer);
    }
    if (unevenPairs.size() < 3)
        return std::nullopt;
    const auto interval = medianOf(unevenPairs);
    const auto regular =
        std::ranges::count_if(unevenPairs, [&](Duration pair) { return abs(pair - interval) < interval / 20; });
    return 3 * regular >= 2 * (std::ssize(pauses) - 1) ? std::optional(interval) : std::nullopt;
}

} // namespace

void ScrapeSchedule::learn(std::span<const WallTime> times)
{
    const auto known = std::ssize(m_pauses);
    for (const auto time : times) {
        if (m_learnedUntil != WallTime() && time > m_learnedUntil)
            m_pauses.push_back(time - m_learnedUntil);
        m_learnedUntil = std::max(m_learnedUntil, time);
    }
    if (std::ssize(m_pauses) == known)
        return;
    m_pauses.erase(m_pauses.begin(), m_pauses.end() - std::min<qsizetype>(std::ssize(m_pauses), pausesKept));
    // Intervals are set in round times, and the samples waver around them.
    using Tenths = std::chrono::duration<qint64, std::deci>;
    m_interval = std::max<Duration>(
        100ms, std::chrono::round<Tenths>(intervalOfTwoWriters(m_pauses).value_or(medianOf(m_pauses))));
}

} // namespace leaseline::prometheus
