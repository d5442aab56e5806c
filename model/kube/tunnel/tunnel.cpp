#include "model/kube/tunnel/tunnel.h"

#include "model/base/text.h"
#include "model/kube/http/httpreader.h"

#include <QNetworkRequest>
#include <QSslSocket>
#include <QWebSocketHandshakeOptions>

namespace leaseline::kube {

namespace {

constexpr char dataChannel = 0;
constexpr char errorChannel = 1;
/// It holds the largest frame. Without a limit, Qt would take all that the kernel has, which can be 32 MB.
constexpr qint64 usualReadBuffer = limits::objectBytes + 4096;

/// The error channel carries only the container runtime's own words. It wraps the common case, a closed port, in
/// several layers that name sandboxes and namespaces, so that case gets a short sentence of ours.
Failure portFailure(const QString& text, const PodPort& destination)
{
    const bool refused = text.contains("connection refused", Qt::CaseInsensitive);
    return {.detail = refused ? QString("connection refused on port %1").arg(destination.port) : plainMessage(text),
            .nextStep = destination.adviceIfClosed};
}

QString webSocketAdvice(const PodPort& destination)
{
    return ("A port-forward needs WebSockets, so a gateway before the API server must pass on the Upgrade and "
            "Connection headers. "
            + destination.adviceWithoutWebSockets)
        .trimmed();
}

/// Stands for an answer that claims to open a WebSocket and does not, or that is not HTTP at all.
constexpr int faultyUpgrade = 101;

/// QWebSocket has no API for the HTTP status of a handshake that the server refuses. A read transaction on its TCP
/// socket keeps the answer's bytes after QWebSocket has read them, so that `takeRefusalStatus` can read them again.
void keepHandshakeAnswer(QWebSocket& socket)
{
    auto* tcp = socket.findChild<QTcpSocket*>();
    if (tcp == nullptr)
        return;
    const auto start = [tcp] {
        if (!tcp->isTransactionStarted())
            tcp->startTransaction();
    };
    start();
    // Newer Qt reconnects to answer some challenges in a 401, and closing the socket ends the transaction.
    QObject::connect(tcp, &QTcpSocket::connected, tcp, start);
    QObject::connect(&socket, &QWebSocket::connected, tcp, &QIODevice::commitTransaction);
}

/// Gives 0 if the server has sent nothing. Call it before the socket closes, which discards the bytes.
int takeRefusalStatus(QWebSocket& socket)
{
    auto* tcp = socket.findChild<QTcpSocket*>();
    if (tcp == nullptr || !tcp->isTransactionStarted())
        return 0;
    tcp->rollbackTransaction();
    if (tcp->bytesAvailable() == 0)
        return 0;
    HttpReader reader;
    reader.feed(tcp->readAll(), {[] {}, [](QByteArrayView) { return false; }});
    return reader.status() != 0 ? reader.status() : faultyUpgrade;
}

Failure notUpgraded(int status, const PodPort& destination)
{
    Failure failure{.fault = Fault::HttpError,
                    .detail = QString("%1 in place of a WebSocket, for the port-forward").arg(status),
                    .nextStep = webSocketAdvice(destination),
                    .status = status,
                    .upstream = true};
    if (status == faultyUpgrade)
        failure.detail = "a faulty answer in place of a WebSocket, for the port-forward";
    else if (status < 400)
        failure.nextStep.prepend("If that is a gateway's sign-in page, sign in to it first. ");
    return failure;
}

} // namespace

Tunnel::Tunnel(Credentials& credentials, PodPort destination, QObject* parent)
    : QObject(parent)
    , m_credentials(credentials)
    , m_destination(std::move(destination))
{
}

Tunnel::~Tunnel()
{
    if (m_socket) {
        m_socket->disconnect(this);
        m_socket->abort();
    }
}

void Tunnel::open()
{
    if (!m_credentials.api().takesCredentials()) {
        connectAs({});
        return;
    }
    m_credentials.get(this, [this](const Result<Identity, Failure>& identity) {
        identity ? connectAs(*identity) : close(identity.error());
    });
}

void Tunnel::send(const QByteArray& bytes)
{
    if (isOpen() && !m_closed)
        m_socket->sendBinaryMessage(dataChannel + bytes);
}

void Tunnel::setThrottled(bool throttled)
{
    if (!isOpen() || std::exchange(m_isThrottled, throttled) == throttled)
        return;
    // QWebSocket can't be paused. But it takes only whole frames, and a pod's are larger than this buffer.
    m_socket->setReadBufferSize(throttled ? 4096 : usualReadBuffer);
    // A TLS socket may hold bytes that it did not decrypt for lack of room. Flushing makes it do so.
    if (!throttled)
        m_socket->flush();
}

void Tunnel::ping()
{
    // While throttled, we would not read the answer.
    if (!isOpen() || m_closed || m_isThrottled)
        return;
    ++m_unansweredPings;
    // Old releases of Go's WebSocket server close the connection on a ping that has no payload.
    m_socket->ping("?");
}

void Tunnel::connectAs(const Identity& identity)
{
    const auto& api = m_credentials.api();
    auto url = api.urlOf(QString("/api/v1/namespaces/%1/pods/%2/portforward?ports=%3")
                             .arg(m_destination.podNamespace, m_destination.pod, QString::number(m_destination.port)));
    url.setScheme(api.usesTls() ? "wss" : "ws");
    QNetworkRequest request(url);
    for (const auto& [name, value] : api.headersFor(identity)) {
        // Impersonate-Group must be repeated for each group, since the API server does not split a value at commas.
        // Qt keeps one value for a header name, so the repeats go into that value as further lines. Newer Qt refuses
        // this.
        const bool isRepeat = request.hasRawHeader(name);
        const QByteArray lines = isRepeat ? request.rawHeader(name) + "\r\n" + name + ": " + value : value;
        request.setRawHeader(name, lines);
        if (isRepeat && request.rawHeader(name) != lines) {
            close(
                {.detail = "no tunnel, because this version of Qt cannot repeat the header " + plainLine(QString(name)),
                 .nextStep = "Impersonate one group or extra value, or connect through kubectl proxy.",
                 .upstream = true});
            return;
        }
    }

    m_identity = identity;
    m_socket = std::make_unique<QWebSocket>();
    auto* socket = m_socket.get();
    socket->setProxy(api.proxy);
    socket->setSslConfiguration(api.tlsFor(identity));
    socket->setMaxAllowedIncomingMessageSize(limits::objectBytes);
    socket->setMaxAllowedIncomingFrameSize(limits::objectBytes);
    connect(socket, &QWebSocket::binaryMessageReceived, this, &Tunnel::readMessage);
    connect(socket, &QWebSocket::pong, this, [this] { m_unansweredPings = 0; });
    // Queued, so that the error's text is set and the messages before it have been read.
    const auto failLater = [this, socket](int status) {
        QMetaObject::invokeMethod(
            this,
            [this, socket, status] {
                if (socket == m_socket.get())
                    socketFailed(status);
            },
            Qt::QueuedConnection);
    };
    // Qt reports a refused handshake with the same code as a refused connection.
    const auto failed = [socket, failLater](QAbstractSocket::SocketError error) {
        failLater(error == QAbstractSocket::ConnectionRefusedError ? takeRefusalStatus(*socket) : 0);
    };
    connect(socket, &QWebSocket::disconnected, this, [failLater] { failLater(0); });
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    connect(socket, &QWebSocket::errorOccurred, this, failed);
#else
    connect(socket, qOverload<QAbstractSocket::SocketError>(&QWebSocket::error), this, failed);
#endif
    connect(socket, &QWebSocket::sslErrors, this, [this, socket](const QList<QSslError>& errors) {
        const auto* tls = socket->findChild<QSslSocket*>();
        if (tls != nullptr && m_credentials.api().tolerates(errors, tls->peerCertificate()))
            socket->ignoreSslErrors();
        else
            m_tlsErrors = errors;
    });

    QWebSocketHandshakeOptions options;
    options.setSubprotocols({"v4.channel.k8s.io"});
    socket->open(request, options);
    keepHandshakeAnswer(*socket);
    // QWebSocket ignores the request's peerVerifyName. Its TLS socket exists now, and has not yet begun the handshake.
    if (auto* tls = socket->findChild<QSslSocket*>(); tls != nullptr && !api.serverName.isEmpty())
        tls->setPeerVerifyName(api.serverName);
}

void Tunnel::readMessage(const QByteArray& message)
{
    m_unansweredPings = 0;
    if (message.size() < 2 || m_closed)
        return;
    // The first message on each of the two channels only repeats the port's number.
    if (m_portMessagesLeft > 0) {
        if (--m_portMessagesLeft == 0) {
            m_socket->setReadBufferSize(usualReadBuffer);
            emit opened();
        }
    } else if (message[0] == dataChannel) {
        m_carriedData = true;
        emit received(message.sliced(1));
    } else if (message[0] == errorChannel) {
        close(portFailure(QString::fromUtf8(message.sliced(1)), m_destination));
    }
}

void Tunnel::socketFailed(int status)
{
    if (isOpen()) {
        close({.detail = "tunnel closed"});
        return;
    }
    if (status == 401 && !std::exchange(m_retriedAfter401, true) && m_credentials.rejected(m_identity)) {
        m_socket.release()->deleteLater();
        open();
        return;
    }
    if (status != 0) {
        close(refusal(status));
        return;
    }
    auto failure = m_tlsErrors.isEmpty() ? Failure{.detail = plainMessage(m_socket->errorString()).toLower(),
                                                   .nextStep = "See the API server's own state."}
                                         : m_credentials.api().untrusted(m_tlsErrors);
    if (m_tlsErrors.isEmpty() && m_socket->error() == QAbstractSocket::RemoteHostClosedError)
        failure.nextStep += ' ' + webSocketAdvice(m_destination);
    failure.detail.prepend("no tunnel, because the API server can't be reached: ");
    failure.upstream = true;
    close(failure);
}

Failure Tunnel::refusal(int status) const
{
    auto failure = failureFromStatus(status, "from the API server, for the port-forward");
    failure.upstream = true;
    switch (status) {
    case 401: failure.nextStep = m_credentials.rejectionAdvice(); break;
    case 403:
        failure.nextStep = grantAdvice("get and create", "pods/portforward", m_destination.podNamespace)
                           + " Behind kubectl proxy, see its --reject-paths. A gateway must allow WebSockets.";
        break;
    case 404: failure.nextStep = "The pod may be gone. " + webSocketAdvice(m_destination); break;
    case 405:
        failure.nextStep = "The kubelet may have its debugging handlers off. " + webSocketAdvice(m_destination);
        break;
    case 429:
        // The longest wait that an API server asks for while it shuts down.
        failure.retryAfter = 5s;
        break;
    default:
        if (status < 500 || status == 501)
            return notUpgraded(status, m_destination);
        if (status <= 503)
            failure.fault = Fault::Unreachable;
        failure.nextStep = "Check that the node is up, and that the API server reaches its kubelet.";
    }
    return failure;
}

void Tunnel::close(const Failure& reason)
{
    if (!std::exchange(m_closed, true))
        emit closed(reason);
}

} // namespace leaseline::kube
