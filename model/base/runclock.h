#pragma once

#include "model/base/times.h"

#include <QObject>
#include <QTimer>

#include <functional>

namespace leaseline {

/// The run's two clocks, and the heartbeat by which it notices that the process itself stood still.
class RunClock : public QObject {
    Q_OBJECT

public:
    static constexpr Duration tickPeriod = 1s;
    /// Longer than this without a tick means that Leaseline was suspended or stopped.
    static constexpr Duration longestSilence = 3s;

    struct Source {
        std::function<Duration()> steady;
        std::function<WallTime()> wall;
    };
    static Source system();

    explicit RunClock(Source source = system(), QObject* parent = nullptr);

    Instant now();
    /// The same for any thread. It notices no standstill.
    Instant peek() const { return Instant(m_source.steady() - m_origin); }
    WallTime wall() const { return m_source.wall(); }

    /// When the last standstill ended. Data that waited in a socket arrives before any signal could, so ask.
    std::optional<Instant> wokeAt();

signals:
    void ticked();
    void woke();

private:
    Source m_source;
    Duration m_origin;
    Instant m_lastRead;
    std::optional<Instant> m_wokeAt;
    QTimer m_heartbeat;
};

} // namespace leaseline
