#include "model/kube/http/channel.h"

#include "model/base/text.h"

namespace leaseline::kube {

Channel::Channel(Credentials& credentials)
    : Channel(credentials, credentials.api())
{
}

Channel::Channel(Credentials& credentials, Endpoint endpoint)
    : m_credentials(credentials)
    , m_endpoint(std::move(endpoint))
{
    m_deadline.setSingleShot(true);
    m_deadline.setTimerType(Qt::PreciseTimer);
    connect(&m_deadline, &QTimer::timeout, this, &Channel::deadlinePassed);
}

Channel::~Channel()
{
    dropExchange();
}

void Channel::stream(const Request& request, Receiver receiver)
{
    dropExchange();
    m_request = request;
    m_receiver = std::move(receiver);
    m_retriedAfter401 = false;
    extendDeadline(request.timeLimit);
    authenticate();
}

void Channel::fetch(const Request& request, Fetched fetched)
{
    const auto response = std::make_shared<Response>();
    const auto collect = [response](QByteArrayView piece) -> std::optional<Failure> {
        if (response->body.size() + piece.size() > limits::bodyBytes)
            return bodyTooLarge();
        response->body += piece;
        return std::nullopt;
    };
    stream(request, {[this, response](std::optional<WallTime> date) {
                         *response = {{}, date, m_sent};
                     },
                     collect,
                     [response, fetched = std::move(fetched)](const std::optional<Failure>& failure) {
                         failure ? fetched(*failure) : fetched(std::move(*response));
                     },
                     limits::gzippedBodyBytes});
}

void Channel::extendDeadline(Duration timeLimit)
{
    m_timeLimit = timeLimit;
    m_deadlineSetAt = m_credentials.clock().now();
    m_deadline.start(toTimeout(timeLimit));
}

void Channel::fail(const Failure& failure)
{
    if (m_receiver.finished)
        finish(failure);
}

void Channel::reset()
{
    dropExchange();
    dropConnection();
    m_deadline.stop();
    m_receiver = {};
}

void Channel::authenticate()
{
    if (!m_endpoint.takesCredentials()) {
        send({});
        return;
    }
    m_credentialWait = new QObject(this);
    m_credentials.get(m_credentialWait,
                      [this, wait = m_credentialWait.data()](const Result<Identity, Failure>& identity) {
                          if (wait != m_credentialWait)
                              return;
                          if (identity) {
                              dropExchange();
                              send(*identity);
                              return;
                          }
                          QTimer::singleShot(0, wait, [this, wait, failure = identity.error()] {
                              if (wait == m_credentialWait)
                                  finish(failure);
                          });
                      });
}

void Channel::send(const Identity& identity)
{
    m_isReused = m_socket != nullptr && m_socket->state() == QAbstractSocket::ConnectedState
                 && m_socket->bytesAvailable() == 0 && identity.chain == m_clientCertificate;
    if (!m_isReused) {
        dropConnection();
        m_socket = new QSslSocket(this);
    }

    auto receiver = m_receiver;
    receiver.finished = [this, identity](const std::optional<Failure>& failure) {
        exchangeFinished(failure, identity);
    };
    m_sent = m_credentials.clock().now();
    m_exchange = new Exchange(m_socket, m_endpoint, std::move(receiver), this);
    if (m_isReused) {
        m_socket->write(requestText(identity));
        m_socket->flush();
    } else {
        connectSocket(identity);
    }
}

void Channel::connectSocket(const Identity& identity)
{
    const auto& base = m_endpoint.base;
    m_clientCertificate = identity.chain;
    // Beyond this, unread bytes stay in the kernel, and TCP slows the server down.
    m_socket->setReadBufferSize(limits::mebibyte);
    m_socket->setProxy(sendsUrlToProxy() ? QNetworkProxy(QNetworkProxy::NoProxy) : m_endpoint.proxy);
    connect(m_socket, m_endpoint.usesTls() ? &QSslSocket::encrypted : &QSslSocket::connected, m_exchange,
            [socket = m_socket, text = requestText(identity)] {
                socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
                socket->write(text);
            });
    if (m_endpoint.usesTls()) {
        m_socket->setSslConfiguration(m_endpoint.tlsFor(identity));
        m_socket->connectToHostEncrypted(base.host(), quint16(base.port(443)),
                                         m_endpoint.serverName.isEmpty() ? base.host() : m_endpoint.serverName);
    } else if (sendsUrlToProxy()) {
        m_socket->connectToHost(m_endpoint.proxy.hostName(), m_endpoint.proxy.port());
    } else {
        m_socket->connectToHost(base.host(), quint16(base.port(80)));
    }
}

QByteArray Channel::requestText(const Identity& identity) const
{
    const auto url = m_endpoint.urlOf(m_request.target).adjusted(QUrl::RemoveUserInfo | QUrl::RemoveFragment);
    auto headers = m_endpoint.headersFor(identity);
    if (std::ranges::none_of(headers, [](const auto& header) { return header.first == "Host"; }))
        headers.prepend({"Host", url.authority(QUrl::FullyEncoded).toLatin1()});
    headers.emplace_back("Accept", m_request.accept);
    headers.emplace_back("Accept-Encoding", m_endpoint.compress ? "gzip" : "identity");
    if (const auto& proxy = m_endpoint.proxy; sendsUrlToProxy() && !proxy.user().isEmpty())
        headers.emplace_back("Proxy-Authorization",
                             "Basic " + QString(proxy.user() + ':' + proxy.password()).toUtf8().toBase64());

    const auto target = sendsUrlToProxy() ? url.toEncoded() : url.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority);
    QByteArray text =
        "GET " + QByteArray(sendsUrlToProxy() || target.startsWith('/') ? "" : "/") + target + " HTTP/1.1\r\n";
    for (const auto& [name, value] : std::as_const(headers))
        text += name + ": " + value + "\r\n";
    return text + "\r\n";
}

void Channel::exchangeFinished(std::optional<Failure> failure, const Identity& identity)
{
    // A server may close an idle connection just as a request goes into it.
    if (!std::exchange(m_exchange, nullptr)->isAnswered() && m_isReused && failure->fault == Fault::Unreachable) {
        send(identity);
        return;
    }
    if (m_endpoint.isApiServer && m_endpoint.takesCredentials()) {
        if (failure && failure->status == 401) {
            if (!std::exchange(m_retriedAfter401, true) && m_credentials.rejected(identity)) {
                authenticate();
                return;
            }
            failure->nextStep = m_credentials.rejectionAdvice();
        } else if (!failure) {
            m_credentials.accepted();
        }
    }
    finish(failure);
}

void Channel::finish(const std::optional<Failure>& failure)
{
    dropExchange();
    m_deadline.stop();
    if (failure && failure->status == 0)
        dropConnection();
    const bool wasServed = !failure || failure->fault == Fault::Timeout || failure->status >= 404;
    if (m_endpoint.isApiServer && wasServed && m_credentials.apiRequestEnded)
        m_credentials.apiRequestEnded(m_request.target, m_sent);
    std::exchange(m_receiver, {}).finished(failure);
}

void Channel::deadlinePassed()
{
    // If Leaseline itself was suspended meanwhile, the server is not to blame, and gets its full time again.
    if (m_credentials.clock().wokeAt() > m_deadlineSetAt) {
        extendDeadline(m_timeLimit);
        return;
    }
    if (m_exchange == nullptr) {
        finish(m_credentials.stillWaiting());
        return;
    }
    finish(Failure{Fault::Timeout,
                   QString(m_exchange->isAnswered() ? "no whole answer in %1" : "no answer in %1")
                       .arg(formatDuration(m_timeLimit)),
                   "The server is overloaded or hung, or the network or VPN is dropping packets."});
}

void Channel::dropExchange()
{
    if (m_credentialWait)
        std::exchange(m_credentialWait, nullptr)->deleteLater();
    if (m_exchange != nullptr)
        std::exchange(m_exchange, nullptr)->abandon();
}

void Channel::dropConnection()
{
    if (m_socket != nullptr)
        std::exchange(m_socket, nullptr)->deleteLater();
}

} // namespace leaseline::kube
