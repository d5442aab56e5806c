#pragma once

#include "model/base/times.h"

#include <QObject>
#include <QTimer>

#include <functional>

namespace leaseline {

/// Gives the steady time since the run began, and the wall-clock time. It ticks once a second, and from missing ticks
/// it notices that the process was suspended or stopped.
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
    WallTime wall() const { return m_source.wall(); }

    /// When the last suspension ended. Code that handles socket data must ask this: data that waited during the
    /// suspension is delivered before the signal `woke`.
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
