#include "model/kube/exchange.h"

#include "model/base/text.h"
#include "model/kube/limits.h"

#include <QDateTime>

namespace leaseline::kube {

namespace {

constexpr qsizetype longestErrorBody = 32768;
constexpr Duration longestRetryAfter = 5min;

std::optional<WallTime> parseHttpDate(QByteArray text)
{
    const auto date = QDateTime::fromString(QString::fromLatin1(text.replace("GMT", "+0000")), Qt::RFC2822Date);
    return date.isValid() ? std::optional(WallTime(std::chrono::seconds(date.toSecsSinceEpoch()))) : std::nullopt;
}

Failure networkFailure(const QNetworkReply& reply)
{
    const QString checkTheWay = "Check that the server is running, and that the network or VPN reaches it.";
    const QString checkTheProxy = "Check proxy-url in the kubeconfig, or the proxy variables.";
    switch (reply.error()) {
    case QNetworkReply::ConnectionRefusedError: return {.detail = "connection refused", .nextStep = checkTheWay};
    case QNetworkReply::RemoteHostClosedError: return {.detail = "connection closed", .nextStep = checkTheWay};
    case QNetworkReply::HostNotFoundError: return {.detail = "host not found", .nextStep = checkTheWay};
    case QNetworkReply::TimeoutError: return {Fault::Timeout, "connection timed out", checkTheWay};
    case QNetworkReply::SslHandshakeFailedError:
        return {.detail = "TLS failed: " + plainLine(reply.errorString()),
                .nextStep = "Check that the address speaks TLS, and that it accepts the client certificate."};
    case QNetworkReply::ProxyAuthenticationRequiredError:
        return {.detail = "the proxy wants other credentials", .nextStep = checkTheProxy};
    case QNetworkReply::ProxyConnectionRefusedError:
    case QNetworkReply::ProxyConnectionClosedError:
    case QNetworkReply::ProxyNotFoundError:
    case QNetworkReply::ProxyTimeoutError:
    case QNetworkReply::UnknownProxyError:
        return {.detail = "the proxy failed: " + plainLine(reply.errorString()).toLower(), .nextStep = checkTheProxy};
    default: return {.detail = plainLine(reply.errorString()), .nextStep = checkTheWay};
    }
}

} // namespace

Exchange::Exchange(QNetworkReply* reply, Endpoint endpoint, Identity identity, Receiver receiver, qsizetype gzipLimit,
                   QObject* parent)
    : QObject(parent)
    , m_reply(reply)
    , m_endpoint(std::move(endpoint))
    , m_identity(std::move(identity))
    , m_receiver(std::move(receiver))
    , m_gzipBytesLeft(gzipLimit)
{
    reply->setParent(this);
    // Without this, Qt's network thread would buffer whatever we have not yet read.
    reply->setReadBufferSize(limits::mebibyte);
    connect(reply, &QNetworkReply::metaDataChanged, this, &Exchange::readHead);
    connect(reply, &QNetworkReply::readyRead, this, &Exchange::readBody);
    connect(reply, &QNetworkReply::finished, this, &Exchange::conclude);
    connect(reply, &QNetworkReply::sslErrors, this, [this](const QList<QSslError>& errors) {
        if (m_endpoint.tolerates(errors, m_reply->sslConfiguration().peerCertificate()))
            m_reply->ignoreSslErrors(errors);
        else
            m_tlsErrors = errors;
    });
}

void Exchange::abandon()
{
    if (std::exchange(m_over, true))
        return;
    m_reply->disconnect(this);
    if (m_reply->isRunning())
        m_reply->abort();
    deleteLater();
}

void Exchange::readHead()
{
    if (isAnswered())
        return;
    m_status = m_reply->attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    if (m_reply->rawHeader("Content-Encoding").toLower() == "gzip")
        m_gunzip.emplace();
    if (isSuccess() && m_receiver.opened)
        m_receiver.opened(parseHttpDate(m_reply->rawHeader("Date")));
}

void Exchange::readBody()
{
    readHead();
    if (m_over || !m_reply->isOpen())
        return;
    const auto bytes = m_reply->readAll();
    if (!m_gunzip) {
        deliver(bytes);
        return;
    }
    m_gzipBytesLeft -= bytes.size();
    if (m_gzipBytesLeft < 0) {
        finish(Failure{Fault::Malformed, "the gzipped body is larger than the limit of "
                                             + formatBytes(double(limits::gzippedBodyBytes))});
        return;
    }
    const bool intact = m_gunzip->feed(bytes, [this](QByteArrayView piece) {
        deliver(piece);
        return !m_over;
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
    readBody();
    if (!m_tlsErrors.isEmpty())
        finish(m_endpoint.untrusted(m_tlsErrors));
    else if (isAnswered() && !isSuccess())
        finish(statusFailure());
    else if (m_reply->error() != QNetworkReply::NoError)
        finish(networkFailure(*m_reply));
    else if (m_gunzip && !m_gunzip->isComplete())
        finish(Failure{Fault::Malformed, "the gzipped body is cut short"});
    else
        finish(std::nullopt);
}

void Exchange::finish(const std::optional<Failure>& failure)
{
    if (m_over)
        return;
    abandon();
    m_receiver.finished(failure);
}

Failure Exchange::statusFailure() const
{
    auto failure = failureFromStatus(m_status, m_endpoint.redact(m_errorBody, m_identity));
    const auto retryAfter = m_reply->rawHeader("Retry-After");
    const auto date = parseHttpDate(m_reply->rawHeader("Date"));
    const auto until = parseHttpDate(retryAfter);
    const Duration wait = until && date ? *until - *date : Duration(std::chrono::seconds(retryAfter.toInt()));
    failure.retryAfter = std::clamp(wait, Duration::zero(), longestRetryAfter);
    return failure;
}

} // namespace leaseline::kube
