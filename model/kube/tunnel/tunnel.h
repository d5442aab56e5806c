#pragma once

#include "model/kube/auth/credentials.h"

#include <QWebSocket>

namespace leaseline::kube {

struct PodPort {
    QString podNamespace;
    QString pod;
    quint16 port = 0;
    /// False for a port that speaks plain HTTP. No credential is ever sent to one.
    bool usesTls = true;
    /// The next step if nothing listens on the port, and what to use if a gateway lets no port-forward pass.
    QString adviceIfClosed;
    QString adviceWithoutWebSockets;
    /// If set, the pod must show a certificate for this name from the cluster's CA, or it is sent nothing.
    QString certificateName;

    bool operator==(const PodPort&) const = default;
};

/// One TCP connection to a pod's port, through the API server's WebSocket port-forward (`v4.channel.k8s.io`).
class Tunnel : public QObject {
    Q_OBJECT

public:
    Tunnel(Credentials& credentials, PodPort destination, QObject* parent);
    ~Tunnel() override;

    void open();
    void send(const QByteArray& bytes);
    /// While throttled, it reads next to nothing from the network, so that TCP slows the pod down.
    void setThrottled(bool throttled);
    /// Asks the far end, which is the node's container runtime, for a sign of life. The pod takes no part in that.
    void ping();

    bool isOpen() const { return m_portMessagesLeft == 0; }
    bool hasCarriedData() const { return m_carriedData; }
    /// The pings since anything last arrived.
    int unansweredPings() const { return m_unansweredPings; }

signals:
    /// The kubelet has accepted. Whether anything listens on the port shows only afterwards.
    void opened();
    void received(const QByteArray& bytes);
    /// Emitted at most once.
    void closed(const leaseline::kube::Failure& reason);

private:
    void connectAs(const Identity& identity);
    void readMessage(const QByteArray& message);
    /// `status` is that of the answer which refused the handshake, or 0 if there was none.
    void socketFailed(int status);
    Failure refusal(int status) const;
    void close(const Failure& reason);

    Credentials& m_credentials;
    PodPort m_destination;
    Identity m_identity;
    std::unique_ptr<QWebSocket> m_socket;
    QList<QSslError> m_tlsErrors;
    int m_portMessagesLeft = 2;
    int m_unansweredPings = 0;
    bool m_isThrottled = false;
    bool m_carriedData = false;
    bool m_retriedAfter401 = false;
    bool m_closed = false;
};

} // namespace leaseline::kube
