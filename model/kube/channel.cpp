#include "model/kube/channel.h"

#include "model/base/text.h"

#include <QNetworkAccessManager>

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
    // A reply must go before its manager.
    for (QObject* child : QObjectList(children())) {
        if (qobject_cast<QNetworkAccessManager*>(child) == nullptr)
            delete child;
    }
}

void Channel::stream(const Request& request, Receiver receiver)
{
    begin(request, std::move(receiver), std::numeric_limits<qsizetype>::max());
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
    begin(request,
          {[this, response](std::optional<WallTime> date) {
               *response = {{}, date, m_sent};
           },
           collect,
           [response, fetched = std::move(fetched)](const std::optional<Failure>& failure) {
               failure ? fetched(*failure) : fetched(std::move(*response));
           }},
          limits::gzippedBodyBytes);
}

void Channel::extendDeadline(Duration timeLimit)
{
    m_timeLimit = timeLimit;
    m_armedAt = m_credentials.clock().now();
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

void Channel::begin(const Request& request, Receiver receiver, qsizetype gzipLimit)
{
    dropExchange();
    m_request = request;
    m_receiver = std::move(receiver);
    m_gzipLimit = gzipLimit;
    m_retried = false;
    extendDeadline(request.timeLimit);
    authenticate();
}

void Channel::authenticate()
{
    if (!m_endpoint.takesCredentials()) {
        send({});
        return;
    }
    m_asker = new QObject(this);
    m_credentials.get(m_asker, [this, asker = m_asker.data()](const Result<Identity, Failure>& identity) {
        if (asker != m_asker)
            return;
        if (identity) {
            dropExchange();
            send(*identity);
            return;
        }
        QTimer::singleShot(0, asker, [this, asker, failure = identity.error()] {
            if (asker == m_asker)
                finish(failure);
        });
    });
}

void Channel::send(const Identity& identity)
{
    // Qt's connection cache ignores the TLS configuration, so a new certificate needs a new manager.
    if (identity.chain != m_managerChain)
        dropConnection();
    if (m_manager == nullptr) {
        m_manager = new QNetworkAccessManager(this);
        m_manager->setProxy(m_endpoint.proxy);
        m_managerChain = identity.chain;
    }
    auto request = m_endpoint.request(m_request.target, identity);
    request.setRawHeader("Accept", m_request.accept);
    // Naming an encoding ourselves also turns Qt's own inflating off.
    request.setRawHeader("Accept-Encoding", m_endpoint.compress ? "gzip" : "identity");

    auto receiver = m_receiver;
    receiver.finished = [this, identity](const std::optional<Failure>& failure) {
        exchangeFinished(failure, identity);
    };
    m_sent = m_credentials.clock().now();
    m_exchange = new Exchange(m_manager->get(request), m_endpoint, identity, std::move(receiver), m_gzipLimit, this);
}

void Channel::exchangeFinished(std::optional<Failure> failure, const Identity& identity)
{
    m_exchange = nullptr;
    if (m_endpoint.isApiServer && m_endpoint.takesCredentials()) {
        if (failure && failure->status == 401) {
            if (!std::exchange(m_retried, true) && m_credentials.rejected(identity)) {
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
    std::exchange(m_receiver, {}).finished(failure);
}

void Channel::deadlinePassed()
{
    // The time that Leaseline itself stood still is not the server's.
    if (m_credentials.clock().wokeAt() > m_armedAt) {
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
    if (m_asker)
        std::exchange(m_asker, nullptr)->deleteLater();
    if (m_exchange != nullptr)
        std::exchange(m_exchange, nullptr)->abandon();
}

void Channel::dropConnection()
{
    if (m_manager != nullptr)
        std::exchange(m_manager, nullptr)->deleteLater();
}

} // namespace leaseline::kube
