#pragma once

#include "model/base/times.h"

#include <span>
#include <vector>

namespace leaseline::prometheus {

/// When a store scrapes one target. The interval is learned from the samples, and only a longer pause is a missed
/// scrape.
class ScrapeSchedule {
public:
    /// The interval is the median of this many of the latest pauses, so a missed scrape does not move it.
    static constexpr qsizetype pausesKept = 15;

    /// Takes times in rising order, and skips those that it has had.
    void learn(std::span<const WallTime> times);
    void note(WallTime time) { m_last = time; }

    const std::optional<WallTime>& last() const { return m_last; }
    bool isKnown() const { return !m_pauses.empty(); }
    /// Prometheus's default until it is known.
    Duration interval() const { return m_interval; }
    /// When the next sample is missed, and no longer just late.
    WallTime overdue() const { return m_last ? *m_last + m_interval * 3 / 2 + 100ms : WallTime::max(); }

private:
    std::optional<WallTime> m_last;
    WallTime m_learnedUntil;
    std::vector<Duration> m_pauses;
    Duration m_interval = 1min;
};

} // namespace leaseline::prometheus
