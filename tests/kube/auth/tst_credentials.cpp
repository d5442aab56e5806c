#include "model/kube/tunnel/portforward.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

namespace {

const char* const execPrefix = "exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, ";

std::optional<Result<kube::Response, kube::Failure>> fetch(kube::Channel& channel)
{
    std::optional<Result<kube::Response, kube::Failure>> result;
    channel.fetch({"/readyz"}, [&](const auto& response) { result = response; });
    if (!eventually([&] { return result.has_value(); }))
        channel.reset();
    return result;
}

} // namespace

/// Who gets which credentials, and when they are fetched anew.
class CredentialsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::unique_ptr<FakeCluster> m_cluster;
    Duration m_skipped = 0s;

    QByteArray path(const QString& name) const { return m_folder.filePath(name).toUtf8(); }
    kube::ClusterAccess access(const QByteArray& user) const
    {
        return m_cluster->access(user, "certificate-authority: " + path("cluster.crt"));
    }

    /// Each run gives the next of token-1, token-2 and so on.
    QByteArray plugin(const QByteArray& status = {}, const QByteArray& before = {}) const
    {
        QFile::remove(path("runs"));
        writeFile(path("plugin.sh"), "cd " + path("") + "\n" + before
                                         + "\necho \"$KUBERNETES_EXEC_INFO\" >> runs\n"
                                           "echo '{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"status\": "
                                           "{\"token\": \"token-'$(wc -l < runs)'\""
                                         + status + "}}'\n");
        return execPrefix + ("provideClusterInfo: true, command: sh, args: [" + path("plugin.sh") + "]}");
    }

    void acceptOnly(const QByteArray& token)
    {
        m_cluster->on("/readyz", [token](const Call& call) {
            const auto given = call.header("Authorization");
            given == "Bearer " + token ? call.answer(200, "ok") : call.answer(401, "I do not know " + given);
        });
    }

    QByteArray lastToken() const { return m_cluster->calls().last().header("Authorization"); }

    RunClock::Source skippingClock()
    {
        return {RunClock::system().steady, [this] { return RunClock::system().wall() + m_skipped; }};
    }

private slots:
    void initTestCase()
    {
        for (const char* name : {"cluster", "stranger"})
            selfSign(m_folder.path(), name);
    }

    void init()
    {
        m_cluster = std::make_unique<FakeCluster>();
        m_cluster->useTls(path("cluster"));
        m_skipped = 0s;
    }

    void aPluginRunsOnceForAllSourcesAndGetsTheClusterInfo()
    {
        const Run run(access(plugin()));
        QVERIFY(run.isGood(Source::Nodes));
        const auto info = QJsonDocument::fromJson(readFile(path("runs")));
        QCOMPARE(info["spec"]["cluster"]["server"], m_cluster->url());
        QCOMPARE(QByteArray::fromBase64(info["spec"]["cluster"]["certificate-authority-data"].toString().toUtf8()),
                 readFile(path("cluster.crt")));
        QCOMPARE(info["spec"]["interactive"], false);
    }

    void aPluginRunsAgainWhenItsTokenExpires()
    {
        RunClock clock(skippingClock());
        const auto expiry = formatRfc3339(clock.wall() + 5min).toUtf8();
        kube::Credentials credentials(access(plugin(", \"expirationTimestamp\": \"" + expiry + '"')), clock);
        kube::Channel channel(credentials);
        for (const auto& [skipped, token] :
             {std::pair(0min, "Bearer token-1"), {4min, "Bearer token-1"}, {6min, "Bearer token-2"}}) {
            m_skipped = skipped;
            QVERIFY(fetch(channel).value());
            QCOMPARE(lastToken(), token);
        }
    }

    void aPluginRunsAgainAfterA401WithoutAGap()
    {
        acceptOnly("token-1");
        const Run run(access(plugin()));
        acceptOnly("token-2");
        const auto probes = m_cluster->calls("/readyz").size();
        QVERIFY(eventually([&] { return m_cluster->calls("/readyz").size() > probes + 3; }));
        QCOMPARE(run.gaps(Source::ApiServer), QStringList());
        QCOMPARE(readFile(path("runs")).count('\n'), 2);
    }

    void a401ThatStaysDoesNotRunThePluginEachTimeOrLeakTheToken()
    {
        acceptOnly("none");
        RunClock clock;
        kube::Credentials credentials(access(plugin()), clock);
        kube::Channel channel(credentials);
        for (int attempt = 0; attempt < 20; ++attempt) {
            const auto failure = fetch(channel).value().error();
            QCOMPARE(failure.detail, "401 I do not know Bearer [redacted]");
            VERIFY_CONTAINS(failure.nextStep, "Sign in again");
        }
        QVERIFY(readFile(path("runs")).count('\n') < 8);
    }

    void aSlowSignInIsWaitedFor()
    {
        const Run run(access(plugin({}, "sleep 6")));
        QVERIFY(run.isGood(Source::Nodes));
        VERIFY_CONTAINS(run.firstGap(Source::Nodes).detail, "still waiting for the credential plugin sh");
    }

    void aPluginsFailureIsToldApartFromTheNextStep()
    {
        RunClock clock;
        kube::Credentials credentials(access(execPrefix + QByteArray("command: '/no. such/plugin'}")), clock);
        kube::Channel channel(credentials);
        const auto failure = fetch(channel).value().error();
        QCOMPARE(failure.detail, "no credentials: the credential plugin /no. such/plugin was not found as a program");
        QCOMPARE(failure.nextStep, "Install it, or give its full path in the kubeconfig.");
    }

    void aPluginThatFailsIsNamed_data()
    {
        QTest::addColumn<QByteArray>("command");
        QTest::addColumn<QString>("detail");
        const auto row = [](const char* name, const char* command, const QString& detail) {
            QTest::newRow(name) << QByteArray(command) << detail;
        };
        row("not on PATH", "no-such-plugin",
            "no-such-plugin was not found on PATH (" + qEnvironmentVariable("PATH") + ')');
        row("status", "sh, args: [-c, 'echo SECRET; exit 3']", "sh failed with status 3");
        row("garbage", "echo, args: [SECRET]", "printed no ExecCredential");
        row("other version", "echo, args: ['{apiVersion: v0, status: {token: SECRET}}']",
            "answered in another version");
        row("hangs", "sleep, args: ['60']", "gave no answer in 2 s");
        row("floods", "'yes', args: [SECRET]", "more than the limit of 4 MiB");
    }

    void aPluginThatFailsIsNamed()
    {
        QFETCH(QByteArray, command);
        QFETCH(QString, detail);
        auto limited = access(execPrefix + ("command: " + command + '}'));
        limited.exec.value().timeLimit = 2s;
        RunClock clock;
        kube::Credentials credentials(limited, clock);
        kube::Channel channel(credentials);
        const auto failure = fetch(channel).value().error();
        VERIFY_CONTAINS(failure.detail, detail);
        QVERIFY(!QString(failure.detail + failure.nextStep).contains("SECRET"));
        QVERIFY(m_cluster->calls().isEmpty());
    }

    void aTokenFileIsReadAgainEachMinuteAndAfterA401()
    {
        RunClock clock(skippingClock());
        kube::Credentials credentials(access("tokenFile: " + writeFile(path("token"), " one\r\n").toUtf8()), clock);
        kube::Channel channel(credentials);
        QVERIFY(fetch(channel).value());
        QCOMPARE(lastToken(), "Bearer one");
        writeFile(path("token"), "two");
        m_skipped = 2min;
        QVERIFY(fetch(channel).value());
        QCOMPARE(lastToken(), "Bearer two");
        writeFile(path("token"), "three");
        acceptOnly("three");
        QVERIFY(fetch(channel).value());
    }

    void anEscapeInAPathStaysTextInAGap()
    {
        const auto token = writeFile(path("a\x1b.token"), "abc");
        const auto given = access("tokenFile: \"" + path("a") + "\\e.token\"");
        QVERIFY(QFile::remove(token));
        const Run run(given);
        VERIFY_CONTAINS(run.firstGap(Source::ApiServer).detail, "a\\u001b.token: no such file");
    }

    void anIdTokenThatKubectlRenewedIsPickedUp_data()
    {
        QTest::addColumn<QByteArray>("before");
        QTest::addColumn<QByteArray>("after");
        QTest::newRow("same server") << QByteArray("name: c,") << QByteArray("name: c,");
        QTest::newRow("another server") << QByteArray("127.0.0.1") << QByteArray("other.test");
        QTest::newRow("another cluster") << QByteArray("name: c,") << QByteArray("name: d,");
    }

    void anIdTokenThatKubectlRenewedIsPickedUp()
    {
        QFETCH(QByteArray, before);
        QFETCH(QByteArray, after);
        auto text = m_cluster->kubeconfig("auth-provider: {name: oidc, config: {id-token: old}}",
                                          "insecure-skip-tls-verify: true");
        RunClock clock;
        kube::Credentials credentials(*kube::Kubeconfig::load(writeFile(path("oidc"), text))->access(), clock);
        kube::Channel channel(credentials);
        QVERIFY(fetch(channel).value());
        writeFile(path("oidc"), text.replace("old", "new").replace(before, after));
        acceptOnly("new");
        QCOMPARE(bool(fetch(channel).value()), before == after);
    }

    void noRedirectIsFollowed()
    {
        FakeServer elsewhere;
        m_cluster->on("/readyz", 302, {}, "Location: " + elsewhere.url().toUtf8() + "/?code=SECRET\r\n");
        const Run run(access("token: abc"));
        QCOMPARE(run.firstGap(Source::ApiServer).detail, "302 redirect");
        QVERIFY(elsewhere.calls().isEmpty());
    }

    void aServerThatDoesNotVerifyGetsNothing()
    {
        m_cluster->useTls(path("stranger"));
        const Run run(access("token: abc"));
        VERIFY_CONTAINS(run.firstGap(Source::ApiServer).detail, "TLS failed");
        QVERIFY(m_cluster->calls().isEmpty());
    }

    void aSchedulerUrlGetsCredentialsOnlyByTheRules_data()
    {
        QTest::addColumn<QString>("certificate");
        QTest::addColumn<bool>("insecure");
        QTest::addColumn<bool>("getsThem");
        QTest::newRow("verifies") << "cluster" << false << true;
        QTest::newRow("does not verify") << "stranger" << false << false;
        QTest::newRow("does not verify, but the user insists") << "stranger" << true << true;
        QTest::newRow("plain HTTP") << "" << true << false;
    }

    void aSchedulerUrlGetsCredentialsOnlyByTheRules()
    {
        QFETCH(QString, certificate);
        QFETCH(bool, insecure);
        QFETCH(bool, getsThem);
        FakeServer scheduler;
        if (!certificate.isEmpty())
            scheduler.useTls(path(certificate));
        scheduler.on("/metrics", 200, fakeScrape(1));
        auto settings = Run::quick(scheduler.url());
        settings.insecureSchedulerTls = insecure;
        const Run run(
            access("token: abc, client-certificate: " + path("stranger.crt") + ", client-key: " + path("stranger.key")),
            settings);
        QVERIFY(run.isGood(Source::Scheduler));
        for (const auto& call : scheduler.calls()) {
            QCOMPARE(call.header("Authorization"), getsThem ? "Bearer abc" : "");
            QCOMPARE(call.hasClientCertificate, getsThem);
        }
    }

    void theRelayServesNobodyElse()
    {
        RunClock clock;
        kube::Credentials credentials(access("token: abc"), clock);
        const kube::PortForward forward(credentials, {"kube-system", "scheduler", 10259}, kube::Disclosure::Everything);
        QTcpSocket neighbour;
        neighbour.connectToHost(QHostAddress::LocalHost, forward.relayPort());
        QVERIFY(neighbour.waitForConnected());
        neighbour.write("CONNECT localhost:10259 HTTP/1.1\r\n\r\n");
        QVERIFY(eventually([&] { return neighbour.state() == QAbstractSocket::UnconnectedState; }));
        QCOMPARE(neighbour.bytesAvailable(), 0);
        QVERIFY(m_cluster->calls().isEmpty());
    }
};

LEASELINE_SUITE(CredentialsTest)
#include "tst_credentials.moc"
