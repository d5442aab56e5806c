#include "tests/support/fakes/relay.h"

namespace leaseline::test {

namespace {

/// Left alone, Linux would take in tens of megabytes for a reader that holds back.
constexpr int bufferBytes = 256 * 1024;

} // namespace

Relay::Relay(Kind kind, QUrl server, const QHostAddress& address)
    : m_kind(kind)
    , m_server(std::move(server))
{
    m_listener.listen(address);
    connect(&m_listener, &QTcpServer::newConnection, this, [this] {
        while (auto* client = m_listener.nextPendingConnection()) {
            connect(client, &QTcpSocket::disconnected, client, &QObject::deleteLater);
            if (m_silent)
                continue;
            if (m_kind == Kind::Plain)
                join(client, {});
            else
                connect(client, &QTcpSocket::readyRead, this, [this, client] { greet(client); });
        }
    });
}

void Relay::goSilent()
{
    m_silent = true;
    for (const auto& upstream : std::exchange(m_upstreams, {})) {
        if (upstream) {
            upstream->disconnect();
            upstream->deleteLater();
        }
    }
}

void Relay::release()
{
    m_holds = false;
    emit released();
}

void Relay::greet(QTcpSocket* client)
{
    // On loopback each of these short messages arrives whole.
    const auto message = client->readAll();
    if (m_kind == Kind::Socks5) {
        if (message.size() < 8) {
            client->write(QByteArray::fromHex("0500"));
            return;
        }
        join(client, QByteArray::fromHex("050000017f0000010001"));
    } else if (!m_login.isEmpty() && !message.contains(m_login.toBase64())) {
        client->write("HTTP/1.1 407 Login\r\nProxy-Authenticate: Basic realm=\"test\"\r\nContent-Length: 0\r\n\r\n");
    } else {
        join(client, "HTTP/1.1 200 OK\r\n\r\n");
    }
}

void Relay::join(QTcpSocket* client, const QByteArray& answer)
{
    client->disconnect(this);
    client->write(answer);
    auto* upstream = new QTcpSocket(client);
    m_upstreams << upstream;
    connect(client, &QTcpSocket::readyRead, upstream,
            [=, this] { m_bytesPassed += upstream->write(client->readAll()); });
    const auto passBack = [=, this] {
        if (!m_holds && upstream->bytesAvailable() > 0)
            m_bytesPassed += client->write(upstream->readAll());
    };
    connect(upstream, &QTcpSocket::readyRead, client, passBack);
    connect(this, &Relay::released, upstream, passBack);
    upstream->setReadBufferSize(bufferBytes);
    connect(upstream, &QTcpSocket::connected, upstream,
            [upstream] { upstream->setSocketOption(QTcpSocket::ReceiveBufferSizeSocketOption, bufferBytes); });
    connect(upstream, &QTcpSocket::errorOccurred, client, &QTcpSocket::disconnectFromHost, Qt::QueuedConnection);
    upstream->connectToHost(m_server.host(), quint16(m_server.port()));
}

} // namespace leaseline::test
