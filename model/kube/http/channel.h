#pragma once

#include "model/kube/auth/credentials.h"
#include "model/kube/http/exchange.h"

namespace leaseline::kube {

struct Request {
    /// An encoded path with its query.
    QString target;
    /// For the whole answer, credentials included, unless the caller extends it.
    Duration timeLimit = limits::answerTime;
    QByteArray accept = "application/json";
};

struct Response {
    QByteArray body;
    /// The server's own clock.
    std::optional<WallTime> date;
    /// After any wait for credentials.
    Instant sent;
};

/// One connection to an endpoint, carrying one GET at a time. Each source has its own, so requests never pile up
/// on a struggling server and a watch never starves a probe. Apart from Tunnel's upgrade, this is the only code that
/// sends a request. It follows no redirect.
///
/// QNetworkAccessManager would pass each watch event through a thread of its own, which doubles the CPU of a run.
class Channel : public QObject {
public:
    using Fetched = std::function<void(const Result<Response, Failure>&)>;

    /// To the API server.
    explicit Channel(Credentials& credentials);
    Channel(Credentials& credentials, Endpoint endpoint);
    ~Channel() override;

    /// Each of these replaces a request in flight, whose caller hears nothing more. They always answer later.
    void stream(const Request& request, Receiver receiver);
    void fetch(const Request& request, Fetched fetched);

    /// Lets the rest of a stream wait in an Inbox, which saves CPU if it is busy. A piece that comes after `until` does
    /// not wait.
    void hold(Instant until);
    void release();
    /// When the piece came that the receiver is being given.
    Instant arrival() const;

    /// Gives the request in flight this long from now.
    void extendDeadline(Duration timeLimit);
    /// Ends the request in flight as if it had failed so.
    void fail(const Failure& failure);
    /// Drops the request in flight and the connection.
    void reset();

private:
    void begin(const Request& request, Receiver receiver, qsizetype gzipLimit);
    void authenticate();
    void send(const Identity& identity);
    void connectSocket(const Identity& identity);
    QByteArray headOf(const Identity& identity) const;
    /// Plain HTTP goes to an HTTP proxy whole, with no tunnel.
    bool asksProxy() const
    {
        return !m_endpoint.usesTls() && !m_endpoint.proxyNeedsConnect
               && m_endpoint.proxy.type() == QNetworkProxy::HttpProxy;
    }
    void exchangeFinished(std::optional<Failure> failure, const Identity& identity);
    void finish(const std::optional<Failure>& failure);
    void deadlinePassed();
    void dropExchange();
    void dropConnection();

    Credentials& m_credentials;
    Endpoint m_endpoint;
    QSslSocket* m_socket = nullptr;
    QList<QSslCertificate> m_socketChain;
    /// The request in flight went into a connection that had been idle.
    bool m_isReused = false;

    Request m_request;
    Receiver m_receiver;
    qsizetype m_gzipLimit = 0;
    bool m_retried = false;
    /// Exists while a request waits for credentials.
    QPointer<QObject> m_asker;
    Exchange* m_exchange = nullptr;
    QTimer m_deadline;
    Duration m_timeLimit = 0s;
    Instant m_armedAt;
    Instant m_sent;
};

} // namespace leaseline::kube
