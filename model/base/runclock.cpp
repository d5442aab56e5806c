#include "model/base/runclock.h"

#include "model/platform/platform.h"

namespace leaseline {

RunClock::Source RunClock::system()
{
    return {[] { return std::chrono::floor<Duration>(platform::steadyTime()); }, wallNow};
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
