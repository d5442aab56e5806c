#include "tests/support/fakes/fakeserver.h"

#include "tests/support/suite.h"

#include <QSslKey>
#include <QSslSocket>

#define ZLIB_CONST
#include <zlib.h>

namespace leaseline::test {

QByteArray Call::header(const QByteArray& name) const
{
    for (const auto& line : head.split('\n')) {
        if (line.toLower().startsWith(name.toLower() + ':'))
            return line.mid(name.size() + 1).trimmed();
    }
    return {};
}

void Call::answer(int status, const QByteArray& body, const QByteArray& headers) const
{
    if (isOpen())
        socket->write("HTTP/1.1 " + QByteArray::number(status)
                      + " X\r\nContent-Length: " + QByteArray::number(body.size()) + "\r\n" + headers + "\r\n" + body);
}

void Call::beginStream() const
{
    if (isOpen())
        socket->write("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
}

void Call::stream(const QByteArray& piece) const
{
    if (isOpen())
        socket->write(QByteArray::number(piece.size(), 16) + "\r\n" + piece + "\r\n");
}

FakeServer::FakeServer()
{
    listen(QHostAddress::LocalHost);
    m_age.start();
}

void FakeServer::useTls(const QString& certificate)
{
    auto& tls = m_tls.emplace(QSslConfiguration::defaultConfiguration());
    tls.setLocalCertificateChain(QSslCertificate::fromData(readFile(certificate + ".crt")));
    tls.setPrivateKey(QSslKey(readFile(certificate + ".key"), QSsl::Ec));
    tls.setPeerVerifyMode(QSslSocket::QueryPeer);
}

QString FakeServer::url() const
{
    return QString("%1://127.0.0.1:%2").arg(m_tls ? "https" : "http").arg(serverPort());
}

void FakeServer::on(const QString& path, int status, const QByteArray& body, const QByteArray& headers)
{
    on(path, [=](const Call& call) { call.answer(status, body, headers); });
}

QList<Call> FakeServer::calls(const QString& path) const
{
    auto found = m_calls;
    found.removeIf([&](const Call& call) { return call.path != path; });
    return found;
}

void FakeServer::incomingConnection(qintptr descriptor)
{
    auto* socket = new QSslSocket(this);
    socket->setSocketDescriptor(descriptor);
    connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
    connect(socket, &QTcpSocket::readyRead, this, [this, socket] { read(socket); });
    if (m_tls) {
        socket->setSslConfiguration(*m_tls);
        socket->startServerEncryption();
    }
}

void FakeServer::read(QTcpSocket* socket)
{
    if (!socket->peek(socket->bytesAvailable()).contains("\r\n\r\n"))
        return;
    const auto head = socket->readAll();
    const QUrl target(QString::fromLatin1(head).section(' ', 1, 1));
    const Call call{target.path(),
                    QUrlQuery(target),
                    head,
                    m_age.elapsed(),
                    !static_cast<QSslSocket*>(socket)->peerCertificate().isNull(),
                    socket};
    m_calls << call;
    const auto found = m_handlers.find(call.path);
    // A handler may replace itself.
    if (const auto handler = intercept ? intercept : found != m_handlers.end() ? found->second : Handler())
        handler(call);
    else
        call.answer(404, "404 page not found\n");
}

QByteArray gzip(const QByteArray& bytes, int level)
{
    z_stream stream{};
    deflateInit2(&stream, level, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    QByteArray packed(qsizetype(deflateBound(&stream, uLong(bytes.size()))), Qt::Uninitialized);
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.constData());
    stream.avail_in = uInt(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = uInt(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(qsizetype(stream.total_out));
    deflateEnd(&stream);
    return packed;
}

} // namespace leaseline::test
