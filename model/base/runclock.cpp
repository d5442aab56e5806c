#include "model/base/runclock.h"

#include <ctime>

namespace leaseline {

namespace {

Duration timeSinceBoot()
{
#ifdef Q_OS_UNIX
    // These are the clocks that keep counting through suspend.
#ifdef Q_OS_LINUX
    constexpr clockid_t clock = CLOCK_BOOTTIME;
#else
    constexpr clockid_t clock = CLOCK_MONOTONIC;
#endif
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::floor<Duration>(std::chrono::nanoseconds(time.tv_nsec));
#else
    return std::chrono::floor<Duration>(std::chrono::steady_clock::now().time_since_epoch());
#endif
}

} // namespace

RunClock::Source RunClock::system()
{
    return {timeSinceBoot, wallNow};
}

RunClock::RunClock(Source source, QObject* parent)
    : QObject(parent)
    , m_source(std::move(source))
    , m_origin(m_source.steady())
{
    m_heartbeat.setTimerType(Qt::PreciseTimer);
    connect(&m_heartbeat, &QTimer::timeout, this, [this] {
        now();
        emit ticked();
    });
    m_heartbeat.start(toTimeout(tickPeriod));
}

Instant RunClock::now()
{
    const Instant time(m_source.steady() - m_origin);
    if (time - m_lastRead > longestSilence) {
        m_wokeAt = time;
        QMetaObject::invokeMethod(this, &RunClock::woke, Qt::QueuedConnection);
    }
    m_lastRead = time;
    return time;
}

std::optional<Instant> RunClock::wokeAt()
{
    now();
    return m_wokeAt;
}

} // namespace leaseline
