#pragma once

#include "model/base/times.h"

namespace leaseline::prometheus {

/// When one target's samples come. Its interval is learned from them, and only a longer pause is a missed scrape.
class Beat {
public:
    /// The median pause, if these times have at least one. A missed scrape does not move it.
    void learn(const std::vector<WallTime>& times);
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
