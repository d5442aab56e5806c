#include "model/kube/tunnel/portforward.h"

#include "model/base/text.h"
#include "model/kube/config/proxy.h"

#include <QTcpSocket>
#include <QUuid>

namespace leaseline::kube {

namespace {

constexpr qint64 longestConnectRequest = 4096;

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

void PortForward::fetch(const Request& request, const Channel::Fetched& fetched)
{
    m_channel.fetch(request, [this, fetched, limit = request.timeLimit](const Result<Response, Failure>& response) {
        if (response || response.error().status != 0) {
            fetched(response);
            return;
        }
        auto failure = response.error();
        if (failure.fault == Fault::Timeout && !failure.upstream && m_tunnel && !m_tunnel->isOpen()) {
            failure.detail = "no tunnel, because the API server did not open one in " + formatDuration(limit);
            failure.nextStep = "Check the API server, and that it reaches the node's kubelet.";
            failure.upstream = true;
        }
        if (failure.untrusted && !failure.upstream)
            failure.nextStep =
                "Nothing was sent to it. The kubeconfig's certificate-authority must be the cluster's own.";
        reset();
        fetched(failure);
    });
}

void PortForward::reset()
{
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
    connect(tunnel, &Tunnel::opened, client,
            [client] { client->write("HTTP/1.1 200 Connection established\r\n\r\n"); });
    connect(tunnel, &Tunnel::received, client, [client](const QByteArray& bytes) {
        // Nobody reads between requests, so a pod that keeps sending would fill our memory.
        client->bytesToWrite() > limits::bodyBytes ? client->abort() : void(client->write(bytes));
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
