#include "model/kube/watch/pacecheck.h"

#include <utility>

namespace leaseline::kube {

std::optional<double> PaceCheck::add(quint64 revision, quint64 yardstick, qsizetype bytes, Instant now,
                                     Duration roundTrip)
{
    constexpr Duration standstill = 500ms;
    // On a local network, a short delay is far more often a burst in the watch cache than the link. A new watch opens
    // at once there, so the decision can wait until the watch is about to count as lagging.
    const Duration patience = roundTrip < 5ms ? 1500ms : 500ms;
    // With less than this, it is not the watch that fills the link.
    constexpr qint64 fewestBytes = 32'000;
    m_firstYardstick = m_firstYardstick > 0 ? m_firstYardstick : yardstick;
    // A link that stands still, and then passes on all that it held, is wide enough.
    if (m_chase && (revision > m_chase->goal || now - m_chase->lastEvent > standstill))
        m_chase.reset();
    if (!m_chase) {
        if (revision > m_firstYardstick && revision < yardstick)
            m_chase = {yardstick, now, now};
        return std::nullopt;
    }
    m_chase->lastEvent = now;
    m_chase->bytes += bytes;
    ++m_chase->events;
    if (now - m_chase->since < patience || m_chase->bytes < fewestBytes)
        return std::nullopt;
    const auto chase = *std::exchange(m_chase, std::nullopt);
    return chase.events / toSeconds(now - chase.since);
}

} // namespace leaseline::kube
