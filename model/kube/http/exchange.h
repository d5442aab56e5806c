#pragma once

#include "model/kube/config/endpoint.h"
#include "model/kube/http/gunzip.h"
#include "model/kube/http/httpreader.h"
#include "model/kube/http/inbox.h"

#include <QPointer>
#include <QSslSocket>

namespace leaseline::kube {

/// What the caller of a request hears. No call comes after `finished`.
struct Receiver {
    /// The answer is a success, and its body follows. Optional.
    std::function<void(std::optional<WallTime> date)> opened;
    /// A piece of the body, inflated. A failure ends the request.
    std::function<std::optional<Failure>(QByteArrayView piece)> data;
    std::function<void(const std::optional<Failure>& failure)> finished;
};

/// Reads one answer from a socket, and turns it into calls of a Receiver.
class Exchange : public QObject {
public:
    /// The endpoint must outlive it.
    Exchange(QSslSocket* socket, const Endpoint& endpoint, Receiver receiver, qsizetype gzipLimit, QObject* parent);

    /// Silences the exchange and deletes it soon. Unless the answer was whole, the socket is closed. It is safe to
    /// call from the receiver.
    void abandon();

    /// Whether the server has begun to answer.
    bool isAnswered() const { return m_reader.status() != 0; }

    /// What comes from now on waits in an Inbox, until that is due or `release` is called.
    void hold(const RunClock& clock, Instant until);
    void release();
    /// While the receiver is given something that was held: when it came.
    std::optional<Instant> heldSince() const { return m_heldSince; }

private:
    void read();
    void take(QByteArrayView bytes);
    void takeHead();
    void takeBody(QByteArrayView bytes);
    void deliver(QByteArrayView piece);
    void conclude();
    void finish(const std::optional<Failure>& failure);
    bool isSuccess() const { return m_reader.status() >= 200 && m_reader.status() < 300; }
    Failure statusFailure() const;

    QPointer<QSslSocket> m_socket;
    const Endpoint& m_endpoint;
    Receiver m_receiver;
    HttpReader m_reader;
    qsizetype m_gzipBytesLeft;
    /// The first error. Those that follow from it say less.
    std::optional<Failure> m_networkFailure;
    bool m_isClosedByPeer = false;
    bool m_over = false;
    std::optional<Gunzip> m_gunzip;
    QByteArray m_errorBody;
    std::unique_ptr<Inbox> m_inbox;
    std::optional<Instant> m_heldSince;
};

} // namespace leaseline::kube
