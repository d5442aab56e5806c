#pragma once

#include "model/base/times.h"

#include <QRandomGenerator>

namespace leaseline {

/// Waits that double up to a cap. Each is shortened at random, so that clients do not all retry at the same moment.
class Backoff {
public:
    Backoff(Duration first, Duration cap)
        : m_first(first)
        , m_cap(cap)
        , m_next(first)
    {
    }

    Duration next(QRandomGenerator& random = *QRandomGenerator::global())
    {
        const auto wait = fromSeconds(toSeconds(m_next) * (0.75 + random.bounded(0.25)));
        m_next = std::min(2 * m_next, m_cap);
        return wait;
    }

    void reset() { m_next = m_first; }

private:
    Duration m_first;
    Duration m_cap;
    Duration m_next;
};

} // namespace leaseline
