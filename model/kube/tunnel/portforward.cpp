#include "model/kube/tunnel/portforward.h"

#include "model/base/text.h"
#include "model/kube/config/proxy.h"

#include <QTcpSocket>
#include <QUuid>

namespace leaseline::kube {

namespace {

constexpr qint64 longestConnectRequest = 4096;
/// The tunnel is throttled while more than this waits to be read from the relay.
constexpr qint64 relayBacklogBytes = limits::mebibyte / 4;

/// A frozen pod and a frozen API server both leave a request unanswered, but only the second also leaves pings so.
constexpr int pingsInTimeLimit = 5;
/// The last ping may have been sent just before the time was up, so one is not enough.
constexpr int pingsOfASilentTunnel = 2;

} // namespace

PortForward::PortForward(Credentials& credentials, PodPort destination, Disclosure disclosure)
    : m_credentials(credentials)
    , m_destination(std::move(destination))
    , m_secretHost(QUuid::createUuid().toString(QUuid::Id128) + ".invalid")
    , m_channel(credentials, relayEndpoint(disclosure))
{
    connect(&m_relay, &QTcpServer::newConnection, this, [this] {
        while (auto* client = m_relay.nextPendingConnection())
            awaitConnectRequest(client);
    });
    connect(&m_pings, &QTimer::timeout, this, [this] {
        if (m_tunnel)
            m_tunnel->ping();
    });
}

Endpoint PortForward::relayEndpoint(Disclosure disclosure)
{
    m_relay.setProxy(QNetworkProxy::NoProxy);
    m_relay.listen(QHostAddress::LocalHost);
    // Anyone on the path can pose as an API server that speaks plain HTTP, and so as the pod. The token is then sent
    // only if that server is on this machine, as kubectl proxy is.
    if (const auto& api = m_credentials.api(); !api.usesTls() && !isLoopback(api.base))
        disclosure = std::min(disclosure, Disclosure::Certificate);
    if (!m_destination.usesTls)
        disclosure = Disclosure::Nothing;
    // A scheduler or a controller-manager makes a new self-signed certificate at each start, so there is nothing to
    // verify. Trust rests on the API server, which chose the pod.
    Endpoint endpoint{.base = QUrl((m_destination.usesTls ? "https://" : "http://") + m_secretHost),
                      .proxy = {QNetworkProxy::HttpProxy, "127.0.0.1", m_relay.serverPort()},
                      .verify = false,
                      .serverName = "localhost",
                      .disclosure = disclosure,
                      .headers = {{"Host", "localhost"}},
                      .proxyNeedsConnect = true};
    if (!m_destination.certificateName.isEmpty()) {
        endpoint.verify = true;
        endpoint.serverName = m_destination.certificateName;
        endpoint.authorities = m_credentials.api().authorities;
        // An API server heeds the kubeconfig's impersonation.
        endpoint.headers += m_credentials.api().headers;
    }
    return endpoint;
}

void PortForward::stream(const Request& request, Receiver receiver)
{
    beginRequest(request);
    receiver.finished = [this, finished = receiver.finished](const std::optional<Failure>& failure) {
        m_pings.stop();
        finished(failure ? std::optional(endInFailure(*failure)) : std::nullopt);
    };
    m_channel.stream(request, std::move(receiver));
}

void PortForward::fetch(const Request& request, const Channel::Fetched& fetched)
{
    beginRequest(request);
    m_channel.fetch(request, [this, fetched](const Result<Response, Failure>& response) {
        m_pings.stop();
        response ? fetched(response) : fetched(endInFailure(response.error()));
    });
}

void PortForward::beginRequest(const Request& request)
{
    m_timeLimit = request.timeLimit;
    m_pings.start(toTimeout(m_timeLimit / pingsInTimeLimit));
}

Failure PortForward::endInFailure(Failure failure)
{
    if (failure.status != 0)
        return failure;
    const bool mayBeTheTunnel = failure.fault == Fault::Timeout && !failure.upstream && m_tunnel;
    if (mayBeTheTunnel && !m_tunnel->isOpen()) {
        failure.detail = "no tunnel, because the API server did not open one in " + formatDuration(m_timeLimit);
        failure.nextStep = "Check the API server, and that it reaches the node's kubelet.";
        failure.upstream = true;
    } else if (mayBeTheTunnel && !m_opened.hasExpired(toTimeout(m_timeLimit / 2).count())) {
        failure.detail = "the API server took most of the " + formatDuration(m_timeLimit) + " to open a tunnel";
        failure.nextStep = "The pod may be healthy. Check the API servers, the network or VPN, and the node's kubelet.";
        failure.upstream = true;
    } else if (mayBeTheTunnel && m_tunnel->unansweredPings() >= pingsOfASilentTunnel) {
        failure.detail = "the tunnel through the API server fell silent, and answered no ping";
        failure.nextStep = "The pod may be healthy. Check the API servers, the network or VPN, and the pod's node.";
        failure.upstream = true;
    }
    if (failure.untrusted && !failure.upstream)
        failure.nextStep = "Nothing was sent to it. The kubeconfig's certificate-authority must be the cluster's own.";
    reset();
    return failure;
}

void PortForward::reset()
{
    m_pings.stop();
    m_channel.reset();
    if (m_tunnel) {
        m_tunnel->disconnect();
        std::exchange(m_tunnel, nullptr)->parent()->deleteLater();
    }
}

void PortForward::awaitConnectRequest(QTcpSocket* client)
{
    connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
    auto* timeout = new QTimer(client);
    connect(timeout, &QTimer::timeout, client, &QObject::deleteLater);
    timeout->start(toTimeout(limits::answerTime));
    client->setReadBufferSize(longestConnectRequest);

    connect(client, &QTcpSocket::readyRead, timeout, [this, client, timeout] {
        const auto request = client->peek(longestConnectRequest);
        if (!request.contains("\r\n\r\n") && request.size() < longestConnectRequest)
            return;
        client->disconnect(timeout);
        if (!client->readAll().startsWith("CONNECT " + m_secretHost.toLatin1() + ':')) {
            client->deleteLater();
            return;
        }
        timeout->stop();
        openTunnelFor(client);
    });
}

void PortForward::openTunnelFor(QTcpSocket* client)
{
    client->setReadBufferSize(0);
    client->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    auto* tunnel = new Tunnel(m_credentials, m_destination, client);
    m_tunnel = tunnel;
    connect(tunnel, &Tunnel::opened, client, [this, client] {
        m_opened.start();
        client->write("HTTP/1.1 200 Connection established\r\n\r\n");
    });
    connect(tunnel, &Tunnel::received, client, [client, tunnel](const QByteArray& bytes) {
        // Nobody reads between requests, and small frames pass the throttle. So a pod that keeps sending them would
        // fill our memory.
        client->bytesToWrite() > limits::bodyBytes ? client->abort() : void(client->write(bytes));
        if (client->bytesToWrite() > relayBacklogBytes)
            tunnel->setThrottled(true);
    });
    connect(client, &QTcpSocket::bytesWritten, tunnel, [client, tunnel] {
        if (client->bytesToWrite() == 0)
            tunnel->setThrottled(false);
    });
    connect(client, &QTcpSocket::readyRead, tunnel, [client, tunnel] { tunnel->send(client->readAll()); });
    connect(tunnel, &Tunnel::closed, client, [this, client, tunnel](const Failure& reason) {
        // A tunnel that has carried data may only have been closed for being idle. That is no failure yet: the channel
        // opens a new tunnel, and fails if that one does.
        if (!tunnel->hasCarriedData() && tunnel == m_tunnel)
            m_channel.fail(reason);
        client->disconnectFromHost();
    });
    tunnel->open();
}

} // namespace leaseline::kube
