#include "model/kube/tunnel/tunnel.h"
#include "model/recording/reader.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <QWebSocket>
#include <QWebSocketServer>

using namespace leaseline;
using namespace leaseline::test;

/// Servers that quote what they were sent, and secrets in the wrong field. base/tst_secrets.cpp has the forms.
class LeaksTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::unique_ptr<FakeCluster> m_cluster;
    const QByteArray m_trust = "insecure-skip-tls-verify: true";

    /// Each observation in the file, as its bytes before compression.
    static QByteArray contentOf(const QString& recording)
    {
        const auto reader = recording::Reader::open(recording);
        QByteArray content;
        for (auto batch = (*reader)->read(); !batch->empty(); batch = (*reader)->read()) {
            for (const auto& observation : *batch)
                content += recording::ChunkEncoder().encode(observation);
        }
        return content;
    }

private slots:
    void initTestCase() { selfSign(m_folder.path(), "cluster"); }

    void init()
    {
        m_cluster = std::make_unique<FakeCluster>();
        m_cluster->useTls(m_folder.filePath("cluster"));
    }

    void aTokenThatIsEchoedReachesNoMessageRecordingOrReport()
    {
        const auto escaped = [](const Call& call) {
            return call.header("Authorization").replace("/", "\\/").replace("+", "\\u002b").replace("H", "\\u0048");
        };
        m_cluster->on("/readyz",
                      [&](const Call& call) { call.answer(401, "{\"message\": \"refused: " + escaped(call) + "\"}"); });
        m_cluster->on(FakeCluster::usagePath, [&](const Call& call) {
            call.answer(502, "{\"message\": \"cut short: " + escaped(call).chopped(6));
        });
        m_cluster->on("/version", [&](const Call& call) {
            call.answer(200, "{\"gitVersion\": \"" + escaped(call).sliced(7) + "\"}");
        });
        m_cluster->on("/api/v1/nodes", [&](const Call& call) {
            call.answer(200, call.isWatch()
                                 ? "{\"type\": \"ERROR\", \"object\": {\"code\": 500, \"message\": \"in a watch: "
                                       + escaped(call) + "\"}}\n"
                                 : "{\"metadata\": {\"resourceVersion\": \"1\"}, \"items\": []}");
        });
        const auto kubeconfig = writeFile(m_folder.filePath("config"),
                                          m_cluster->kubeconfig("token: Hush7/Hush8+Hush9/Hush0+Hush1", m_trust));
        const auto file = m_folder.filePath("run.leaseline");
        Leaseline record({"record", "--kubeconfig", kubeconfig, "--output", file, "--duration", "3s"});
        QCOMPARE(record.wait(), 0);
        Leaseline report({"summary", file, "--markdown"});
        QCOMPARE(report.wait(), 0);
        for (const auto& text :
             {record.errors(), QString(report.output()).remove('\\'), QString::fromLatin1(contentOf(file))}) {
            for (const char* start : {"refused", "cut short", "in a watch"})
                VERIFY_CONTAINS(text, start + QString(": Bearer [redacted]"));
            QVERIFY2(!text.contains("ush"), qPrintable(text));
        }
    }

    void aTokenThatWasReplacedStaysHidden()
    {
        const auto file = writeFile(m_folder.filePath("token"), "the-first-token");
        const Run run(m_cluster->access("tokenFile: " + file.toUtf8(), m_trust));
        writeFile(file, "the-second-token");
        m_cluster->on("/readyz", [](const Call& call) {
            call.answer(401, "neither the-first-token nor " + call.header("Authorization").sliced(7));
        });
        QVERIFY(eventually([&] { return !run.gaps(Source::ApiServer).isEmpty(); }));
        QCOMPARE(m_cluster->calls("/readyz").last().header("Authorization"), "Bearer the-second-token");
        QCOMPARE(run.firstGap(Source::ApiServer).detail, "401 neither [redacted] nor [redacted]");
    }

    void aProxyDoesNotShowItsPassword()
    {
        FakeServer proxy;
        proxy.intercept = [](const Call& call) {
            call.answer(407, "p@ss is wrong in " + call.header("Proxy-Authorization"));
        };
        const FakeCluster plain;
        const Run run(plain.access({}, "proxy-url: " + proxy.url().replace("//", "//me:p%40ss@").toUtf8()));
        QCOMPARE(run.firstGap(Source::ApiServer).detail, "407 [redacted] is wrong in Basic [redacted]");
    }

    void aShortPasswordLeavesNamesAlone()
    {
        m_cluster->lead("admin");
        const Run run(m_cluster->access("username: admin, password: admin", m_trust));
        m_cluster->lead("cp-2");
        QVERIFY(eventually([&] { return !run.summary()["leadershipChanges"].toArray().isEmpty(); }));
        VERIFY_CONTAINS(QJsonDocument(run.summary()["leadershipChanges"].toArray()).toJson(), "\"admin");
    }

    void aTunnelsErrorChannelShowsNoToken()
    {
        QWebSocketServer server({}, QWebSocketServer::NonSecureMode);
        server.setSupportedSubprotocols({"v4.channel.k8s.io"});
        QVERIFY(server.listen(QHostAddress::LocalHost));
        connect(&server, &QWebSocketServer::newConnection, [&] {
            auto* socket = server.nextPendingConnection();
            socket->setParent(&server);
            for (const auto& message : {QByteArray("\0PP", 3), QByteArray("\1PP"), QByteArray("\1no: Tunnel%2FHush5")})
                socket->sendBinaryMessage(message);
        });
        auto access = m_cluster->access("token: Tunnel/Hush5", m_trust);
        access.api.base = QUrl(QString("http://127.0.0.1:%1").arg(server.serverPort()));
        RunClock clock;
        kube::Credentials credentials(access, clock);
        kube::Tunnel tunnel(credentials, {"kube-system", "scheduler", 10259}, nullptr);
        QString detail;
        connect(&tunnel, &kube::Tunnel::closed, [&](const kube::Failure& failure) { detail = failure.detail; });
        tunnel.open();
        QVERIFY(eventually([&] { return !detail.isEmpty(); }));
        QCOMPARE(detail, "no: [redacted]");
    }

    void aSecretInPlaceOfAPathIsNotRepeated_data()
    {
        QTest::addColumn<QByteArray>("user");
        QTest::newRow("a token") << QByteArray("tokenFile: sha256~Hush");
        QTest::newRow("a token with slashes") << QByteArray("tokenFile: k9/Hush+x/y=");
        QTest::newRow("a token that starts with a slash") << QByteArray("tokenFile: /Hush/9x");
        QTest::newRow("a bootstrap token") << QByteArray("tokenFile: abcdef.0123456789Hush00");
        QTest::newRow("a key without its armour")
            << QByteArray("client-certificate: cluster.crt, client-key: MHcCAQEE/Hush");
    }

    void aSecretInPlaceOfAPathIsNotRepeated()
    {
        QFETCH(QByteArray, user);
        const auto access =
            kube::loadAccess(writeFile(m_folder.filePath("config"), m_cluster->kubeconfig(user, m_trust)));
        QVERIFY(!access);
        VERIFY_CONTAINS(access.error().message, "can't read that file: no such file");
        QVERIFY2(!access.error().message.contains("Hush"), qPrintable(access.error().message));
    }

    void aPathThatIsMerelyWrongIsShown()
    {
        for (const auto& path : {m_folder.filePath("gone/token"), QString("./gone"), QString("gone.token")}) {
            const auto text = m_cluster->kubeconfig("tokenFile: " + path.toUtf8(), m_trust);
            VERIFY_CONTAINS(kube::loadAccess(writeFile(m_folder.filePath("config"), text)).error().message,
                            "can't read " + m_folder.path());
        }
    }

    void aKubeconfigInPlaceOfItsPathIsNotRepeated()
    {
        const auto text = m_cluster->kubeconfig("token: Hush");
        for (const QString& given : {QString(text), QString(QByteArray("apiVersion: v1\n" + text).toBase64())}) {
            for (const bool isVariable : {true, false}) {
                Leaseline check(isVariable ? QStringList{"check"} : QStringList{"check", "--kubeconfig", given},
                                {"KUBECONFIG=" + (isVariable ? given : QString())});
                QCOMPARE(check.wait(), 1);
                QCOMPARE(check.errors(), QString("leaseline: %1 must be a path, and looks like a file's content. Write "
                                                 "that to a file, and give its path.\n")
                                             .arg(isVariable ? "KUBECONFIG" : "--kubeconfig"));
            }
        }
    }
};

LEASELINE_SUITE(LeaksTest)
#include "tst_leaks.moc"
