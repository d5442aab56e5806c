#pragma once

#include "model/base/backoff.h"
#include "model/base/runclock.h"

namespace leaseline::collect {

/// Times the attempts of a polled source: one at a time, at a steady pace, and further apart while they fail.
class Pacer : public QObject {
public:
    /// Each call of `attempt` must be followed by `succeeded`, `failed` or `rest`. `abort` is called when the
    /// workstation wakes from sleep, and must drop the attempt in flight.
    Pacer(RunClock& clock, Duration period, std::function<void()> attempt, std::function<void()> abort);

    /// Starts an attempt now or, if one is in flight, right after it. A server's Retry-After is still respected.
    void hurry();
    void setPeriod(Duration period);

    void succeeded();
    void failed(Duration retryAfter = 0s);
    /// Ends the attempt, and puts the next one off for this long, unless `hurry` is called.
    void rest(Duration length) { ended(m_clock.now() + length); }

    /// When the latest attempt began.
    Instant started() const { return m_started; }

private:
    void begin();
    void ended(Instant next);
    void arm(Instant due);

    RunClock& m_clock;
    Duration m_period;
    std::function<void()> m_attempt;
    QTimer m_timer;
    Backoff m_backoff;
    Instant m_started;
    Instant m_due;
    Instant m_notBefore;
    bool m_inFlight = false;
    bool m_hurried = false;
};

} // namespace leaseline::collect
