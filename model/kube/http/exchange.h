#pragma once

#include "model/kube/config/endpoint.h"
#include "model/kube/http/gunzip.h"
#include "model/kube/http/httpreader.h"

#include <QPointer>
#include <QSslSocket>

#include <limits>

namespace leaseline::kube {

/// The callbacks of one request. None is called after `finished`.
struct Receiver {
    /// Optional. The server has answered with a 2xx status and this Date header, and the body follows.
    std::function<void(std::optional<WallTime> date)> opened;
    /// The next piece of the body, decompressed, as soon as it arrives. Returning a failure ends the request.
    std::function<std::optional<Failure>(QByteArrayView piece)> data;
    std::function<void(const std::optional<Failure>& failure)> finished;

    /// The request fails once more than this many bytes of a gzipped body have arrived.
    qsizetype gzipLimit = std::numeric_limits<qsizetype>::max();
    /// For a body that takes long to work through. It is then passed on for about a millisecond at a time, and the
    /// thread's other sockets are served in between. What has not been passed on holds the server back.
    bool takesTurns = false;
    /// Optional. Gets the size of each piece of the answer as it travelled, headers included.
    std::function<void(qsizetype bytes)> counted;
};

/// Reads one answer from a socket, and turns it into calls of a Receiver.
class Exchange : public QObject {
public:
    /// The endpoint must outlive it.
    Exchange(QSslSocket* socket, const Endpoint& endpoint, Receiver receiver, QObject* parent);

    /// Stops all calls to the receiver and schedules this object's deletion. It closes the socket unless that can carry
    /// another request. The receiver may call it.
    void abandon();

    /// Whether the server has begun to answer.
    bool isAnswered() const { return m_reader.status() != 0; }

private:
    void read();
    void readOneTurn();
    void takeBytes(const QByteArray& bytes);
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
    qsizetype m_gzippedBytes = 0;
    bool m_awaitsTurn = false;
    /// The first socket error. Later ones are its consequences, and say less about the cause.
    std::optional<Failure> m_networkFailure;
    bool m_isClosedByPeer = false;
    /// The socket has failed or closed, so the bytes that it holds are the last.
    bool m_hasSocketEnded = false;
    bool m_isAbandoned = false;
    std::optional<Gunzip> m_gunzip;
    QByteArray m_errorBody;
};

} // namespace leaseline::kube
