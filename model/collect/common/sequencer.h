#pragma once

#include "model/observation/observation.h"

#include <map>

namespace leaseline::collect {

/// Numbers a run's facts in the order of their times. It holds each back for as long as a source may be late, so
/// that the analysis never sees time run backwards.
class Sequencer {
public:
    explicit Sequencer(Duration lateness)
        : m_lateness(lateness)
    {
    }

    /// One that is too late for its place takes the earliest that is left.
    void add(Instant time, WallTime wall, Fact fact);
    /// Those that nothing can come before any more.
    Observations release(Instant now);
    Observations releaseAll() { return release(Instant::max()); }

private:
    Duration m_lateness;
    std::multimap<Instant, Observation> m_held;
    qint64 m_sequence = 0;
    Instant m_released;
};

} // namespace leaseline::collect
