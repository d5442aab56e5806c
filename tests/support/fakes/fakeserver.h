#pragma once

#include <QElapsedTimer>
#include <QPointer>
#include <QSslConfiguration>
#include <QTcpServer>
#include <QTcpSocket>
#include <QUrlQuery>

#include <functional>
#include <map>

namespace leaseline::test {

/// One request to a FakeServer, and the means to answer it, now or later.
struct Call {
    QString path;
    QUrlQuery query;
    QByteArray head;
    /// Milliseconds since the server started.
    qint64 time = 0;
    bool hasClientCertificate = false;
    QPointer<QTcpSocket> socket;

    QByteArray header(const QByteArray& name) const;
    bool isWatch() const { return query.hasQueryItem("watch"); }
    bool isOpen() const { return socket && socket->state() == QAbstractSocket::ConnectedState; }

    /// `headers` are whole lines.
    void answer(int status, const QByteArray& body, const QByteArray& headers = {}) const;
    void beginStream() const;
    /// An empty piece ends the stream.
    void stream(const QByteArray& piece) const;
};

/// An HTTP/1.1 server on loopback, for what the lab's real servers can't be made to do.
class FakeServer : public QTcpServer {
public:
    using Handler = std::function<void(const Call&)>;

    FakeServer();

    /// With `certificate`.crt and .key.
    void useTls(const QString& certificate);
    QString url() const;

    /// Any other path gives 404.
    void on(const QString& path, Handler handler) { m_handlers[path] = std::move(handler); }
    void on(const QString& path, int status, const QByteArray& body, const QByteArray& headers = {});
    /// While set, it answers everything.
    Handler intercept;

    QList<Call> calls(const QString& path) const;
    const QList<Call>& calls() const { return m_calls; }

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    void read(QTcpSocket* socket);

    std::optional<QSslConfiguration> m_tls;
    std::map<QString, Handler> m_handlers;
    QList<Call> m_calls;
    QElapsedTimer m_age;
};

QByteArray gzip(const QByteArray& bytes, int level = 6);

} // namespace leaseline::test
