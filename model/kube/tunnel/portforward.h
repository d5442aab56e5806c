#pragma once

#include "model/kube/http/channel.h"
#include "model/kube/tunnel/tunnel.h"

#include <QTcpServer>

namespace leaseline::kube {

/// HTTPS requests to a pod's port, on one kept-alive tunnel.
///
/// Qt speaks TLS only over a real socket, so the requests pass a relay on loopback that poses as an HTTP proxy.
/// Other users of the workstation can reach that port. It serves only a CONNECT to a random host name, which
/// never leaves this process.
class PortForward : public QObject {
public:
    PortForward(Credentials& credentials, PodPort destination, Disclosure disclosure);

    void fetch(const Request& request, const Channel::Fetched& fetched);
    /// Drops the request in flight and the tunnel.
    void reset();

    quint16 relayPort() const { return m_relay.serverPort(); }

private:
    Endpoint relayEndpoint(Disclosure disclosure);
    void admit(QTcpSocket* client);
    void join(QTcpSocket* client);

    Credentials& m_credentials;
    PodPort m_destination;
    QString m_secretHost;
    QTcpServer m_relay;
    Channel m_channel;
    QPointer<Tunnel> m_tunnel;
};

} // namespace leaseline::kube
