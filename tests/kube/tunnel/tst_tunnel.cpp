#include "model/catalog/components.h"
#include "model/kube/tunnel/portforward.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QThread>
#include <QWebSocketServer>

using namespace leaseline;
using namespace leaseline::test;

/// Port-forwards to fake servers, most of which refuse the WebSocket. e2e/tst_upgrade.cpp has a real gateway.
class TunnelTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QString certificate() const { return m_folder.filePath("server"); }
    kube::ClusterAccess accessOverTls(FakeCluster& cluster, const QByteArray& user) const
    {
        cluster.useTls(certificate());
        return cluster.access(user, "certificate-authority: " + certificate().toUtf8() + ".crt");
    }

    static kube::Failure failureThrough(const kube::ClusterAccess& access)
    {
        RunClock clock;
        kube::Credentials credentials(access, clock);
        const kube::PodPort port{.podNamespace = "kube-system",
                                 .pod = "scheduler",
                                 .port = 10259,
                                 .adviceWithoutWebSockets =
                                     catalog::component(Source::Scheduler).advice.withoutWebSockets};
        kube::Tunnel tunnel(credentials, port, nullptr);
        std::optional<kube::Failure> failure;
        connect(&tunnel, &kube::Tunnel::closed, [&](const kube::Failure& reason) { failure = reason; });
        tunnel.open();
        return eventually([&] { return failure.has_value(); }, 10) ? *failure : kube::Failure{.detail = "no end"};
    }

    /// An API server that only opens port-forwards. The caller points the access at it.
    std::unique_ptr<QWebSocketServer> webSocketServer(kube::ClusterAccess& access) const
    {
        auto server = std::make_unique<QWebSocketServer>(QString(), QWebSocketServer::SecureMode);
        auto tls = QSslConfiguration::defaultConfiguration();
        tls.setLocalCertificate(QSslCertificate(readFile(certificate() + ".crt")));
        tls.setPrivateKey(QSslKey(readFile(certificate() + ".key"), QSsl::Ec));
        tls.setPeerVerifyMode(QSslSocket::VerifyNone);
        server->setSslConfiguration(tls);
        server->setSupportedSubprotocols({"v4.channel.k8s.io"});
        server->listen(QHostAddress::LocalHost);
        access.api.base.setPort(server->serverPort());
        return server;
    }

    static QWebSocket* acceptTunnel(QWebSocketServer& server)
    {
        auto* socket = server.nextPendingConnection();
        socket->setParent(&server);
        socket->sendBinaryMessage(QByteArray("\0PP", 3));
        socket->sendBinaryMessage("\1PP");
        return socket;
    }

private slots:
    void initTestCase() { selfSign(m_folder.path(), "server"); }

    void anAnswerThatIsNoUpgradeNamesWebSocketsAndTheOtherRoutes_data()
    {
        QTest::addColumn<QByteArray>("answer");
        QTest::addColumn<QString>("detail");
        const auto row = [](const char* name, const QByteArray& head, const char* detail) {
            QTest::newRow(name) << QByteArray("HTTP/1.1 " + head + "\r\nContent-Length: 6\r\n\r\n<html>") << detail;
        };
        const char* const faulty = "a faulty answer in place of a WebSocket";
        row("400", "400 Bad Request", "400 in place of a WebSocket");
        row("400 with a version", "400 Bad Request\r\nSec-WebSocket-Version: 8", "400 in place of a WebSocket");
        row("400 with our version", "400 Bad Request\r\nSec-WebSocket-Version: 13", "400 in place of a WebSocket");
        row("a sign-in page", "200 OK\r\nContent-Type: text/html", "200 in place of a WebSocket");
        row("no reason phrase", "200 ", "in place of a WebSocket");
        row("a redirect", "302 Found\r\nLocation: /login", "302 in place of a WebSocket");
        row("404", "404 Not Found", "404 from the API server");
        row("405", "405 Not Allowed", "405 from the API server");
        row("426", "426 Upgrade Required", "426 in place of a WebSocket");
        row("501", "501 Not Implemented", "501 in place of a WebSocket");
        row("101 without its headers", "101 Switching Protocols", faulty);
        row("101 with a wrong key",
            "101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
            "AAAAAAAAAAAAAAAAAAAAAAAAAAA=",
            faulty);
        QTest::newRow("not HTTP") << QByteArray("hello\r\n\r\n") << faulty;
    }

    void anAnswerThatIsNoUpgradeNamesWebSocketsAndTheOtherRoutes()
    {
        QFETCH(QByteArray, answer);
        QFETCH(QString, detail);
        for (const bool closes : {false, true}) {
            FakeCluster cluster;
            cluster.intercept = [&](const Call& call) {
                call.socket->write(answer);
                if (closes)
                    call.socket->disconnectFromHost();
            };
            const auto failure = failureThrough(cluster.access());
            VERIFY_CONTAINS(failure.detail, detail);
            QCOMPARE(failure.fault, kube::Fault::HttpError);
            QVERIFY(failure.upstream);
            for (const char* part : {"WebSockets", "Upgrade", "--scheduler-url", "--prometheus"})
                VERIFY_CONTAINS(failure.nextStep, part);
        }
    }

    void aRefusalOverTlsHasItsStatus_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("headers");
        QTest::addColumn<int>("requests");
        // After a 401 the credentials are read again, and tried once more.
        QTest::newRow("401") << 401 << QByteArray() << 2;
        QTest::newRow("401 with a challenge") << 401 << QByteArray("WWW-Authenticate: Basic realm=x\r\n") << 2;
        QTest::newRow("403") << 403 << QByteArray() << 1;
        QTest::newRow("429") << 429 << QByteArray("Connection: close\r\n") << 1;
        QTest::newRow("503") << 503 << QByteArray() << 1;
    }

    void aRefusalOverTlsHasItsStatus()
    {
        QFETCH(int, status);
        QFETCH(QByteArray, headers);
        QFETCH(int, requests);
        FakeCluster cluster;
        cluster.intercept = [&](const Call& call) { call.answer(status, "no", headers); };
        const auto failure = failureThrough(accessOverTls(cluster, "token: abc"));
        QCOMPARE(failure.status, status);
        QCOMPARE(failure.detail, QString("%1 from the API server, for the port-forward").arg(status));
        QCOMPARE(cluster.calls().size(), requests);
    }

    void aRefusalThatComesInPiecesHasItsStatus()
    {
        FakeCluster cluster;
        cluster.intercept = [](const Call& call) {
            call.socket->write("HTTP/1.1 403 Forbidden\r\nContent-Le");
            QTimer::singleShot(50, call.socket, [call] { call.socket->write("ngth: 0\r\n\r\n"); });
        };
        QCOMPARE(failureThrough(cluster.access()).status, 403);
    }

    void aPodThatSpeaksPlainHttpGetsNoCredentials()
    {
        FakeCluster cluster;
        const auto ours = certificate().toUtf8();
        auto access = accessOverTls(cluster, "token: Hush, as: jo, client-certificate: " + ours
                                                 + ".crt, client-key: " + ours + ".key");
        const auto apiServer = webSocketServer(access);

        QByteArrayList tunnelTokens;
        QByteArray sentToPod;
        connect(apiServer.get(), &QWebSocketServer::newConnection, [&] {
            auto* socket = acceptTunnel(*apiServer);
            tunnelTokens << socket->request().rawHeader("Authorization");
            connect(socket, &QWebSocket::binaryMessageReceived, [&, socket](const QByteArray& message) {
                if ((sentToPod += message.sliced(1)).endsWith("\r\n\r\n"))
                    socket->sendBinaryMessage(QByteArray(1, 0) + "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nup 1");
            });
        });

        RunClock clock;
        kube::Credentials credentials(access, clock);
        kube::PortForward forward(credentials, {"kube-system", "etcd", 2381, false}, kube::Disclosure::Everything);
        for (int scrape = 0; scrape < 2; ++scrape) {
            std::optional<QString> answer;
            forward.fetch({"/metrics"}, [&](const auto& response) {
                answer = response ? QString(response->body) : response.error().detail;
            });
            QVERIFY(eventually([&] { return answer.has_value(); }));
            QCOMPARE(*answer, "up 1");
        }
        // One tunnel carried both, and the token went only to the API server.
        QCOMPARE(tunnelTokens, QByteArrayList{"Bearer Hush"});
        QCOMPARE(sentToPod,
                 QByteArray("GET /metrics HTTP/1.1\r\nHost: localhost\r\nUser-Agent: leaseline/" LEASELINE_VERSION
                            "\r\nAccept: application/json\r\nAccept-Encoding: gzip\r\n\r\n")
                     .repeated(2));
    }

    void aTimeoutIsThePodsOnlyWhileTheTunnelLives_data()
    {
        QTest::addColumn<bool>("apiServerFreezes");
        QTest::newRow("the API server freezes") << true;
        QTest::newRow("the pod freezes") << false;
    }

    void aTimeoutIsThePodsOnlyWhileTheTunnelLives()
    {
        QFETCH(bool, apiServerFreezes);
        FakeCluster cluster;
        auto access = accessOverTls(cluster, "token: abc");
        const auto apiServer = webSocketServer(access);
        int requests = 0;
        connect(apiServer.get(), &QWebSocketServer::newConnection, [&] {
            auto* socket = acceptTunnel(*apiServer);
            connect(socket, &QWebSocket::binaryMessageReceived, [&, socket] {
                if (++requests == 1)
                    socket->sendBinaryMessage(QByteArray(1, 0) + "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
                else if (apiServerFreezes)
                    apiServer->findChild<QTcpSocket*>()->blockSignals(true);
            });
        });

        RunClock clock;
        kube::Credentials credentials(access, clock);
        kube::PortForward forward(credentials, {"kube-system", "etcd", 2381, false}, kube::Disclosure::Nothing);
        std::vector<Result<kube::Response, kube::Failure>> answers;
        for (const Duration timeLimit : {10s, 2s}) {
            const auto before = answers.size();
            forward.fetch({"/metrics", timeLimit}, [&](const auto& answer) { answers.push_back(answer); });
            QVERIFY(eventually([&] { return answers.size() > before; }));
        }
        QVERIFY(answers[0] && !answers[1]);
        const auto& failure = answers[1].error();
        QCOMPARE(failure.fault, kube::Fault::Timeout);
        QCOMPARE(failure.upstream, apiServerFreezes);
        VERIFY_CONTAINS(failure.detail, apiServerFreezes ? "fell silent" : "no answer in 2 s");
    }

    void aSlowReaderHoldsThePodBackAndGetsEveryByte()
    {
        constexpr qint64 bodyBytes = 48 << 20;
        constexpr qint64 frameBytes = 32768;
        FakeCluster cluster;
        auto access = accessOverTls(cluster, "token: abc");
        const auto apiServer = webSocketServer(access);
        qint64 sent = 0;
        connect(apiServer.get(), &QWebSocketServer::newConnection, [&] {
            auto* socket = acceptTunnel(*apiServer);
            auto* tls = apiServer->findChild<QSslSocket*>();
            // As a real server does, it sends as fast as the network takes it.
            const auto sendMore = [&, socket, tls] {
                for (; sent < bodyBytes && tls->bytesToWrite() + tls->encryptedBytesToWrite() < 1 << 20;
                     sent += frameBytes)
                    socket->sendBinaryMessage(QByteArray(1 + frameBytes, 0));
            };
            connect(socket, &QWebSocket::binaryMessageReceived, [=] {
                socket->sendBinaryMessage(QByteArray(1, 0) + "HTTP/1.1 200 OK\r\nContent-Length: "
                                          + QByteArray::number(bodyBytes) + "\r\n\r\n");
                connect(tls, &QSslSocket::encryptedBytesWritten, sendMore);
            });
        });

        RunClock clock;
        kube::Credentials credentials(access, clock);
        kube::PortForward forward(credentials, {"kube-system", "api", 8080, false}, kube::Disclosure::Nothing);
        qint64 received = 0;
        qint64 mostHeld = 0;
        std::optional<QString> end;
        const auto read = [&](QByteArrayView piece) -> std::optional<kube::Failure> {
            received += piece.size();
            for (const auto* relayed : forward.findChildren<QTcpSocket*>())
                mostHeld = std::max(mostHeld, relayed->bytesToWrite());
            QThread::usleep(500);
            return std::nullopt;
        };
        forward.stream({"/metrics", 60s},
                       {.data = read,
                        .finished = [&](const auto& failure) { end = failure ? failure->detail : QString("whole"); },
                        .takesTurns = true});
        QVERIFY(eventually([&] { return end.has_value(); }, 60));
        QCOMPARE(*end, "whole");
        QCOMPARE(received, bodyBytes);
        QVERIFY2(mostHeld > 0 && mostHeld < 12 << 20, qPrintable(QString::number(mostHeld)));
    }

    void aConnectionThatIsClosedUnansweredMayBeAGatewayToo()
    {
        FakeCluster cluster;
        cluster.intercept = [](const Call& call) { call.socket->disconnectFromHost(); };
        const auto failure = failureThrough(cluster.access());
        QCOMPARE(failure.fault, kube::Fault::Unreachable);
        VERIFY_CONTAINS(failure.nextStep, "WebSockets");
    }

    void aServerThatIsDownIsNotTakenForAGateway()
    {
        FakeCluster cluster;
        const auto access = cluster.access();
        cluster.close();
        const auto failure = failureThrough(access);
        QCOMPARE(failure.detail, "no tunnel, because the API server can't be reached: connection refused");
        QVERIFY(!failure.nextStep.contains("WebSockets"));
    }
};

LEASELINE_SUITE(TunnelTest)
#include "tst_tunnel.moc"
