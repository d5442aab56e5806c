#pragma once

#include <QPointer>
#include <QTcpServer>
#include <QTcpSocket>
#include <QUrl>

namespace leaseline::test {

/// Passes connections on to one fixed server on loopback, as a plain forwarder or as a proxy. Whatever name a
/// proxy's client asks for is never looked up.
class Relay : public QObject {
    Q_OBJECT

public:
    enum class Kind { Plain, HttpProxy, Socks5 };

    Relay(Kind kind, QUrl server, const QHostAddress& address = QHostAddress::LocalHost);

    bool isListening() const { return m_listener.isListening(); }
    quint16 port() const { return m_listener.serverPort(); }
    /// For an HTTP proxy: `name:password`.
    void requireLogin(const QByteArray& login) { m_login = login; }
    /// Both ways together.
    qint64 bytesPassed() const { return m_bytesPassed; }

    /// Like a VPN that drops: connections stay open and carry nothing, for good. New ones do so until `restore`.
    void goSilent();
    void restore() { m_silent = false; }

    /// Like a congested link: the server's bytes back up, until it can send no more. `release` passes them all on.
    void hold() { m_holds = true; }
    void release();

signals:
    void released();

private:
    void greet(QTcpSocket* client);
    void join(QTcpSocket* client, const QByteArray& answer);

    Kind m_kind;
    QUrl m_server;
    QByteArray m_login;
    qint64 m_bytesPassed = 0;
    bool m_silent = false;
    bool m_holds = false;
    QList<QPointer<QTcpSocket>> m_upstreams;
    QTcpServer m_listener;
};

} // namespace leaseline::test
