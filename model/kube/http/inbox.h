#pragma once

#include "model/base/runclock.h"

#include <QAbstractSocket>

#include <thread>

namespace leaseline::kube {

/// Holds back what a socket receives, and notes when each piece came.
///
/// A pod's wait is timed by when its events arrive, so each event must wake a thread. Waking Qt's event loop, TLS and
/// the parsers, all gone from the processor's caches, costs five times as much as reading the bytes and the clock. So
/// a thread of its own does only that, and the rest runs once for many events.
///
/// Qt has no way to pause a socket, or to decrypt bytes from elsewhere. So while an inbox exists, the socket's
/// descriptor stands for one end of a local pair, and nothing may be written to it.
class Inbox {
public:
    struct Arrival {
        Instant time;
        QByteArray bytes;
    };

    /// Null where this can't be done: through a proxy, and on systems other than Linux. `due` is called from the other
    /// thread once it has stopped: the stream may have ended or has gone quiet, much has come, or a piece came after
    /// `until`.
    static std::unique_ptr<Inbox> divert(QAbstractSocket& socket, const RunClock& clock, Instant until,
                                         std::function<void()> due);

    Inbox(QAbstractSocket& socket, int wire, int feed);
    /// Without `empty`, the socket is of no more use.
    ~Inbox();
    Q_DISABLE_COPY_MOVE(Inbox)

    /// Gives what the socket would have given, and its connection back to the socket. Meanwhile the socket signals
    /// `readyRead`, and a timeout for each piece that it can't decrypt yet. Neither must be acted on.
    std::vector<Arrival> empty();

private:
    /// False if it was told to stop.
    bool receive(const RunClock& clock, Instant until);
    void stop();

    QAbstractSocket& m_socket;
    /// The real connection, and our end of the pair.
    int m_wire;
    int m_feed;
    /// The thread's own until it has stopped.
    std::vector<Arrival> m_arrivals;
    std::thread m_thread;
};

} // namespace leaseline::kube
