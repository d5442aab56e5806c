#include "model/collect/watch/creationlag.h"

namespace leaseline::collect {

Duration CreationLag::add(WallTime created, const Arrival& arrival)
{
    m_newestCreation = std::max(m_newestCreation, created);
    m_bestClockOffset =
        std::max(m_bestClockOffset.value_or(WallTime::min()), m_newestCreation - arrival.time.time_since_epoch());
    // The timestamp is rounded down to a second.
    const WallTime writtenBy = m_newestCreation + 1s;
    const Duration byEarlierEvents = *m_bestClockOffset + arrival.time.time_since_epoch() - writtenBy;
    // A gateway writes its own clock into the Date header, so that needs a second witness too.
    const Duration lag = arrival.serverClock ? std::min(*arrival.serverClock - writtenBy,
                                                        std::max(byEarlierEvents, arrival.ourClock - writtenBy))
                                             : byEarlierEvents;
    return std::max(lag, Duration::zero());
}

} // namespace leaseline::collect
