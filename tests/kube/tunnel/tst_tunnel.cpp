#include "model/kube/tunnel/tunnel.h"
#include "tests/support/fakecluster.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Answers to a port-forward that open no WebSocket. e2e/tst_upgrade.cpp has a real gateway.
class TunnelTest : public QObject {
    Q_OBJECT

    static kube::Failure failureThrough(const kube::ClusterAccess& access)
    {
        RunClock clock;
        kube::Credentials credentials(access, clock);
        kube::Tunnel tunnel(credentials, {"kube-system", "scheduler", 10259}, nullptr);
        std::optional<kube::Failure> failure;
        connect(&tunnel, &kube::Tunnel::closed, [&](const kube::Failure& reason) { failure = reason; });
        tunnel.open();
        return eventually([&] { return failure.has_value(); }, 10) ? *failure : kube::Failure{.detail = "no end"};
    }

private slots:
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
