#pragma once

#include "model/observation/observation.h"

#include <map>

namespace leaseline::collect {

/// Puts a run's facts in the order of their times, and numbers them. It holds each one back for `lateness`, the longest
/// that a source may be late, so that the analysis never sees time run backwards.
class Sequencer {
public:
    explicit Sequencer(Duration lateness)
        : m_lateness(lateness)
    {
    }

    /// A fact that is older than one already released gets the time of that one.
    void add(Instant time, WallTime wall, Fact fact);
    /// Returns the observations that have been held back for long enough.
    Observations release(Instant now);
    Observations releaseAll() { return release(Instant::max()); }

private:
    Duration m_lateness;
    std::multimap<Instant, Observation> m_held;
    qint64 m_sequence = 0;
    Instant m_released;
};

} // namespace leaseline::collect
