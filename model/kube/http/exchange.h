#pragma once

#include "model/kube/config/endpoint.h"
#include "model/kube/http/gunzip.h"
#include "model/kube/http/httpreader.h"

#include <QPointer>
#include <QSslSocket>

namespace leaseline::kube {

/// The callbacks of one request. None is called after `finished`.
struct Receiver {
    /// Optional. The server has answered with a 2xx status and this Date header, and the body follows.
    std::function<void(std::optional<WallTime> date)> opened;
    /// The next piece of the body, decompressed, as soon as it arrives. Returning a failure ends the request.
    std::function<std::optional<Failure>(QByteArrayView piece)> data;
    std::function<void(const std::optional<Failure>& failure)> finished;
};

/// Reads one answer from a socket, and turns it into calls of a Receiver.
class Exchange : public QObject {
public:
    /// The endpoint must outlive it.
    Exchange(QSslSocket* socket, const Endpoint& endpoint, Receiver receiver, qsizetype gzipLimit, QObject* parent);

    /// Stops all calls to the receiver and schedules this object's deletion. It closes the socket unless that can carry
    /// another request. The receiver may call it.
    void abandon();

    /// Whether the server has begun to answer.
    bool isAnswered() const { return m_reader.status() != 0; }

private:
    void read();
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
    /// The first socket error. Later ones are its consequences, and say less about the cause.
    std::optional<Failure> m_networkFailure;
    bool m_isClosedByPeer = false;
    bool m_isAbandoned = false;
    std::optional<Gunzip> m_gunzip;
    QByteArray m_errorBody;
};

} // namespace leaseline::kube
