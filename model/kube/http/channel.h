#pragma once

#include "model/kube/auth/credentials.h"
#include "model/kube/http/exchange.h"

namespace leaseline::kube {

struct Request {
    /// An encoded path with its query.
    QString target;
    /// Covers fetching the credentials and the whole answer, unless the caller extends it.
    Duration timeLimit = limits::answerTime;
    QByteArray accept = "application/json";
};

struct Response {
    QByteArray body;
    /// The Date header.
    std::optional<WallTime> date;
    /// When the request was sent, which is after any wait for credentials.
    Instant sent;
};

/// One connection to an endpoint, carrying one GET at a time. Each source has its own channel, so requests never pile
/// up on a struggling server and a watch never starves a probe. Apart from Tunnel's WebSocket handshake, this is the
/// only code that sends a request. It follows no redirect.
///
/// It reads the socket itself, because a pod's wait is timed by when its watch events arrive. QNetworkAccessManager
/// hands each event over from a thread of its own, which doubles the CPU of a run, and every channel would need its own
/// manager and thread to control its connection. libcurl would be a second TLS client beside the QWebSocket of Tunnel,
/// so the rules for trust and credentials in Endpoint would exist twice.
class Channel : public QObject {
public:
    using Fetched = std::function<void(const Result<Response, Failure>&)>;

    /// To the API server.
    explicit Channel(Credentials& credentials);
    Channel(Credentials& credentials, Endpoint endpoint);
    ~Channel() override;

    /// Both replace the request in flight, whose callbacks are then never called. Neither calls back before it returns.
    void stream(const Request& request, Receiver receiver);
    void fetch(const Request& request, Fetched fetched);

    /// Gives the request in flight this long from now.
    void extendDeadline(Duration timeLimit);
    /// Ends the request in flight, and gives its caller this failure.
    void fail(const Failure& failure);
    /// Drops the request in flight and the connection.
    void reset();

private:
    void authenticate();
    void send(const Identity& identity);
    void connectSocket(const Identity& identity);
    QByteArray requestText(const Identity& identity) const;
    /// An HTTP proxy gets a plain HTTP request as it is, with the full URL in place of the path, and no CONNECT.
    bool sendsUrlToProxy() const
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
    /// The client certificate that the connection was made with. Another one needs a new connection.
    QList<QSslCertificate> m_clientCertificate;
    /// The request in flight went into a connection that had been idle.
    bool m_isReused = false;

    Request m_request;
    Receiver m_receiver;
    bool m_retriedAfter401 = false;
    /// Exists while a request waits for credentials. Deleting it cancels the wait.
    QPointer<QObject> m_credentialWait;
    Exchange* m_exchange = nullptr;
    QTimer m_deadline;
    Duration m_timeLimit = 0s;
    Instant m_deadlineSetAt;
    Instant m_sent;
};

} // namespace leaseline::kube
