#pragma once

#include "model/base/times.h"

#include <algorithm>

namespace leaseline::collect {

/// How many of its intervals an API server is given between scrapes, by what the last ones cost it. docs/timeline.md
/// states the rule.
class ScrapeCost {
public:
    /// A body that has arrived, whole or in part. `bytes` counts it as inflated.
    void note(qint64 bytes, Duration took)
    {
        // One slow scrape may be an incident, after which the next is wanted on time.
        const Duration lasting = std::min(took, std::exchange(m_lastTook, took));
        m_intervals = int(std::clamp<qint64>(1 + std::max<qint64>(bytes / bytesForAnInterval, lasting / 1s), 1, most));
    }

    int intervals() const { return m_intervals; }

private:
    /// Gathering this much takes an API server about a third of a second of CPU.
    static constexpr qint64 bytesForAnInterval = 10'000'000;
    static constexpr qint64 most = 6;

    Duration m_lastTook = 0s;
    int m_intervals = 1;
};

} // namespace leaseline::collect
