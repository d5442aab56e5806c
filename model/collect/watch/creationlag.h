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

    /// Returns a lower bound on how late this event is. Any one clock may be wrong, so lag is reported only if earlier
    /// events show it, or if the API server's clock and a second witness agree on it.
    Duration add(WallTime created, const Arrival& arrival);

private:
    /// Events come in the order of their writes, so the present one was written no earlier than this.
    WallTime m_newestCreation;
    /// Creation time minus arrival time, of the event that reached us fastest. It converts our time to the cluster's.
    std::optional<WallTime> m_bestClockOffset;
};

} // namespace leaseline::collect
