#include "model/kube/http/exchange.h"

#include "model/base/text.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QTimer>

namespace leaseline::kube {

namespace {

constexpr qsizetype longestErrorBody = 32768;
constexpr Duration longestRetryAfter = 5min;

std::optional<WallTime> parseHttpDate(QByteArray text)
{
    const auto date = QDateTime::fromString(QString::fromLatin1(text.replace("GMT", "+0000")), Qt::RFC2822Date);
    return date.isValid() ? std::optional(WallTime(std::chrono::seconds(date.toSecsSinceEpoch()))) : std::nullopt;
}

Failure networkFailure(QAbstractSocket::SocketError error, const QString& text)
{
    const QString checkTheNetwork = "Check that the server is running, and that the network or VPN reaches it.";
    const QString checkTheProxy = "Check proxy-url in the kubeconfig, or the proxy variables.";
    switch (error) {
    case QAbstractSocket::ConnectionRefusedError: return {.detail = "connection refused", .nextStep = checkTheNetwork};
    case QAbstractSocket::RemoteHostClosedError: return {.detail = "connection closed", .nextStep = checkTheNetwork};
    case QAbstractSocket::HostNotFoundError: return {.detail = "host not found", .nextStep = checkTheNetwork};
    case QAbstractSocket::SocketTimeoutError: return {Fault::Timeout, "connection timed out", checkTheNetwork};
    case QAbstractSocket::SslHandshakeFailedError:
    case QAbstractSocket::SslInternalError:
        return {.detail = "TLS failed: " + plainLine(text),
                .nextStep = "Check that the address speaks TLS, and that it accepts the client certificate."};
    case QAbstractSocket::ProxyAuthenticationRequiredError:
        return {.detail = "the proxy wants other credentials", .nextStep = checkTheProxy};
    case QAbstractSocket::ProxyConnectionRefusedError:
    case QAbstractSocket::ProxyConnectionClosedError:
    case QAbstractSocket::ProxyNotFoundError:
    case QAbstractSocket::ProxyConnectionTimeoutError:
    case QAbstractSocket::ProxyProtocolError:
        return {.detail = "the proxy failed: " + plainMessage(text).toLower(), .nextStep = checkTheProxy};
    default: return {.detail = plainMessage(text), .nextStep = checkTheNetwork};
    }
}

} // namespace

Exchange::Exchange(QSslSocket* socket, const Endpoint& endpoint, Receiver receiver, QObject* parent)
    : QObject(parent)
    , m_socket(socket)
    , m_endpoint(endpoint)
    , m_receiver(std::move(receiver))
{
    connect(socket, &QSslSocket::readyRead, this, &Exchange::read);
    connect(socket, &QSslSocket::errorOccurred, this, [this](QAbstractSocket::SocketError error) {
        if (!m_networkFailure) {
            m_networkFailure = networkFailure(error, m_socket->errorString());
            m_isClosedByPeer = error == QAbstractSocket::RemoteHostClosedError;
        }
        // Queued, because Qt may report the error from inside connectToHost, or before the last bytes can be read.
        QMetaObject::invokeMethod(
            this,
            [this] {
                m_hasSocketEnded = true;
                read();
            },
            Qt::QueuedConnection);
    });
    connect(socket, &QSslSocket::sslErrors, this, [this](const QList<QSslError>& errors) {
        if (m_endpoint.tolerates(errors, m_socket->peerCertificate()))
            m_socket->ignoreSslErrors(errors);
        else if (m_endpoint.verify)
            m_networkFailure = m_endpoint.untrusted(errors);
    });
}

void Exchange::abandon()
{
    if (std::exchange(m_isAbandoned, true))
        return;
    m_socket->disconnect(this);
    if (!m_reader.leavesConnectionUsable())
        m_socket->abort();
    deleteLater();
}

void Exchange::read()
{
    if (m_isAbandoned || m_awaitsTurn)
        return;
    if (m_receiver.takesTurns)
        readOneTurn();
    else if (m_socket->bytesAvailable() > 0)
        takeBytes(m_socket->readAll());
    if (m_hasSocketEnded && !m_awaitsTurn && !m_isAbandoned)
        conclude();
}

void Exchange::readOneTurn()
{
    const QDeadlineTimer turn(1ms, Qt::PreciseTimer);
    while (!m_isAbandoned && m_socket->bytesAvailable() > 0) {
        if (turn.hasExpired()) {
            m_awaitsTurn = true;
            QTimer::singleShot(0, this, [this] {
                m_awaitsTurn = false;
                read();
            });
            return;
        }
        // Metrics inflate to about 30 times their size. Until the headers are read, the body may be gzipped too.
        const auto bytes = m_socket->read(m_gunzip || !isAnswered() ? 1024 : 32768);
        if (bytes.isEmpty())
            return;
        takeBytes(bytes);
    }
}

void Exchange::takeBytes(const QByteArray& bytes)
{
    if (m_receiver.counted)
        m_receiver.counted(bytes.size());
    auto failure = m_reader.feed(bytes, {[this] { takeHead(); },
                                         [this](QByteArrayView piece) {
                                             takeBody(piece);
                                             return !m_isAbandoned;
                                         }});
    if (failure) {
        failure->nextStep = "Check the address, and whether it starts with https:// or http://.";
        finish(failure);
    } else if (m_reader.isComplete()) {
        conclude();
    }
}

void Exchange::takeHead()
{
    if (m_reader.header("content-encoding").toLower() == "gzip")
        m_gunzip.emplace();
    if (isSuccess() && m_receiver.opened)
        m_receiver.opened(parseHttpDate(m_reader.header("date")));
}

void Exchange::takeBody(QByteArrayView bytes)
{
    if (m_isAbandoned)
        return;
    if (!m_gunzip) {
        deliver(bytes);
        return;
    }
    m_gzippedBytes += bytes.size();
    if (m_gzippedBytes > m_receiver.gzipLimit) {
        finish(pastSizeLimit("the gzipped body is", m_receiver.gzipLimit));
        return;
    }
    const bool intact = m_gunzip->feed(bytes, [this](QByteArrayView piece) {
        deliver(piece);
        return !m_isAbandoned;
    });
    if (!intact)
        finish(Failure{Fault::Malformed, "the body is not valid gzip"});
}

void Exchange::deliver(QByteArrayView piece)
{
    if (piece.isEmpty())
        return;
    if (!isSuccess()) {
        m_errorBody += piece;
        if (m_errorBody.size() > longestErrorBody)
            finish(statusFailure());
    } else if (const auto failure = m_receiver.data(piece)) {
        finish(failure);
    }
}

void Exchange::conclude()
{
    if (isAnswered() && !isSuccess())
        finish(statusFailure());
    else if (!m_reader.isComplete() && !(m_reader.endsWithConnection() && m_isClosedByPeer))
        finish(m_networkFailure);
    else if (m_gunzip && !m_gunzip->isComplete())
        finish(Failure{Fault::Malformed, "the gzipped body is cut short"});
    else
        finish(std::nullopt);
}

void Exchange::finish(const std::optional<Failure>& failure)
{
    if (m_isAbandoned)
        return;
    abandon();
    m_receiver.finished(failure);
}

Failure Exchange::statusFailure() const
{
    auto failure = failureFromStatus(m_reader.status(), m_errorBody);
    const auto retryAfter = m_reader.header("retry-after");
    const auto date = parseHttpDate(m_reader.header("date"));
    const auto until = parseHttpDate(retryAfter);
    const Duration wait = until && date ? *until - *date : Duration(std::chrono::seconds(retryAfter.toInt()));
    failure.retryAfter = std::clamp(wait, Duration::zero(), longestRetryAfter);
    return failure;
}

} // namespace leaseline::kube
