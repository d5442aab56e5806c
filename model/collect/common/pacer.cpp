#include "model/collect/common/pacer.h"

namespace leaseline::collect {

namespace {

/// The backoff stops growing at this many periods, because the end of a gap is only as exact as the time between
/// retries.
constexpr int slowestRetry = 5;
constexpr Duration slowestRetryOfSlowSources = 10s;

} // namespace

Pacer::Pacer(RunClock& clock, Duration period, std::function<void()> attempt, std::function<void()> abort)
    : m_clock(clock)
    , m_period(period)
    , m_attempt(std::move(attempt))
    , m_backoff(period, std::max(period, std::min(slowestRetry * period, slowestRetryOfSlowSources)))
{
    m_timer.setSingleShot(true);
    m_timer.setTimerType(Qt::PreciseTimer);
    connect(&m_timer, &QTimer::timeout, this, &Pacer::begin);
    connect(&clock, &RunClock::woke, this, [this, abort = std::move(abort)] {
        abort();
        m_inFlight = false;
        hurry();
    });
}

void Pacer::hurry()
{
    m_backoff.reset();
    if (m_inFlight)
        m_hurried = true;
    else
        arm(m_clock.now());
}

void Pacer::setPeriod(Duration period)
{
    if (std::exchange(m_period, period) > period && m_timer.isActive())
        arm(std::min(m_due, m_started + period));
}

void Pacer::succeeded()
{
    m_backoff.reset();
    // Counting from the due time keeps the pace from drifting. After a slow answer the server gets a rest.
    const auto now = m_clock.now();
    ended(m_due + m_period > now ? m_due + m_period : now + m_period / 2);
}

void Pacer::failed(Duration retryAfter)
{
    m_notBefore = m_clock.now() + retryAfter;
    // The backoff counts from the start of the attempt, so a timeout does not add to it, and a hung target's return is
    // seen soon.
    const Duration pause = std::min<Duration>(m_period, 1s) / 2;
    ended(retryAfter > 0s ? m_notBefore + m_backoff.next()
                          : std::max(m_started + m_backoff.next(), m_notBefore + pause));
}

void Pacer::begin()
{
    m_inFlight = true;
    m_hurried = false;
    m_started = m_clock.now();
    m_attempt();
}

void Pacer::ended(Instant next)
{
    m_inFlight = false;
    arm(m_hurried ? m_clock.now() : next);
}

void Pacer::arm(Instant due)
{
    m_due = std::max(due, m_notBefore);
    m_timer.start(toTimeout(m_due - m_clock.now()));
}

} // namespace leaseline::collect
