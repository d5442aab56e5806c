#pragma once

#include "model/kube/http/channel.h"
#include "model/kube/tunnel/tunnel.h"

#include <QElapsedTimer>
#include <QTcpServer>
#include <QTimer>

namespace leaseline::kube {

/// Sends HTTPS or plain HTTP requests to a pod's port, through one tunnel that stays open between them.
///
/// Qt speaks TLS only over a real socket, not over a WebSocket. So the requests pass through a relay on loopback,
/// which acts as an HTTP proxy. Other users of the workstation can reach the relay's port, so it accepts only a
/// CONNECT to a random host name that no other process knows. `kubectl port-forward` would need kubectl installed,
/// and would open the pod's port to all those users.
class PortForward : public QObject {
public:
    PortForward(Credentials& credentials, PodPort destination, Disclosure disclosure);

    /// As those of `Channel`. A timeout is marked as `upstream` if the tunnel did not open, or fell silent.
    void stream(const Request& request, Receiver receiver);
    void fetch(const Request& request, const Channel::Fetched& fetched);
    /// Drops the request in flight and the tunnel.
    void reset();

    quint16 relayPort() const { return m_relay.serverPort(); }

private:
    Endpoint relayEndpoint(Disclosure disclosure);
    void beginRequest(const Request& request);
    /// Gives the failure with its blame, and drops the tunnel unless the pod has answered.
    Failure endInFailure(Failure failure);
    void awaitConnectRequest(QTcpSocket* client);
    void openTunnelFor(QTcpSocket* client);

    Credentials& m_credentials;
    PodPort m_destination;
    QString m_secretHost;
    QTcpServer m_relay{this};
    Channel m_channel;
    QPointer<Tunnel> m_tunnel;
    /// Runs while a request is in flight.
    QTimer m_pings;
    /// Runs since the last tunnel was opened.
    QElapsedTimer m_opened;
    Duration m_timeLimit = 0s;
};

} // namespace leaseline::kube
