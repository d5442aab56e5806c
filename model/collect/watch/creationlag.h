#pragma once

#include "model/base/times.h"

namespace leaseline::collect {

/// Works out how far a watch is behind, from the `creationTimestamp` of the objects that are new on it.
class CreationLag {
public:
    struct Arrival {
        Instant time;
        /// Our clock and the API server's, at that time.
        WallTime ourClock;
        std::optional<WallTime> serverClock;
    };

    /// The least that this event is late by. Any one clock may be wrong, and gives no lag by itself.
    Duration add(WallTime created, const Arrival& arrival);

private:
    /// Events come in the order of their writes, so none was written before this.
    WallTime m_newest;
    /// The highest `m_newest` less its time of arrival, which the promptest event gave.
    std::optional<WallTime> m_promptest;
};

} // namespace leaseline::collect
