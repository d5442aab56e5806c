#include "model/collect/scrape/componentpods.h"
#include "model/report/status/sources.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

Q_DECLARE_METATYPE(FakeServer::Handler)

namespace {

const char* const eksPath = "/apis/metrics.eks.amazonaws.com/v1/ksh/container/metrics";

report::SourceStatus schedulerStatus(const Run& run)
{
    const auto sources = report::sourcesOf(run.timeline());
    return *std::ranges::find(sources, Source::Scheduler, [](const auto& source) { return source.target.source; });
}

} // namespace

/// Bad answers from a scheduler, and the kinds of cluster that the lab can't be.
class ScrapesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<FakeCluster> m_cluster;

private slots:
    void init()
    {
        m_cluster = std::make_unique<FakeCluster>();
        m_cluster->lead("cp-1");
    }

    void oneBadAnswerIsOneGapWithItsCause_data()
    {
        QTest::addColumn<FakeServer::Handler>("answer");
        QTest::addColumn<QString>("cause");
        QTest::addColumn<QString>("detail");
        const auto row = [](const char* name, const char* cause, const char* detail,
                            const FakeServer::Handler& answer) { QTest::newRow(name) << answer << cause << detail; };
        const auto reply = [](int status, const QByteArray& body, const QByteArray& headers = {}) {
            return [=](const Call& call) { call.answer(status, body, headers); };
        };
        const QByteArray gzipped = "Content-Encoding: gzip\r\n";
        row("no body", "empty", "no scheduler metrics", reply(200, {}));
        row("another component", "empty", "no scheduler metrics", reply(200, "process_cpu_seconds_total 1\n"));
        row("HTML", "malformed", "HTML", reply(200, "<html>\n"));
        row("cut mid-line", "malformed", "cut in the middle", reply(200, fakeScrape(100).chopped(2)));
        row("cut gzip", "malformed", "cut short", reply(200, gzip(fakeScrape(100)).chopped(4), gzipped));
        row("large once inflated", "malformed", "limit of 64 MiB",
            reply(200, gzip(QByteArray(1 << 20, '\n')).repeated(2000), gzipped));
        row("large before that", "malformed", "limit of 16 MiB",
            reply(200, gzip(QByteArray(17 << 20, '\n'), 0), gzipped));
        row("403", "denied", "403 no", reply(403, R"({"kind":"Status","message":"no"})"));
        row("500", "http-error", "500 [31mred", reply(500, "\x1b[31mred"));
        row("connection lost", "unreachable", "connection closed", [](const Call& call) {
            call.beginStream();
            call.stream(fakeScrape(100));
            call.socket->disconnectFromHost();
        });
        row("trickles for ever", "timeout", "no whole answer in 5 s", [](const Call& call) {
            call.beginStream();
            auto* drip = new QTimer(call.socket);
            connect(drip, &QTimer::timeout, [call] { call.stream("# more\n"); });
            drip->start(50);
        });
    }

    void oneBadAnswerIsOneGapWithItsCause()
    {
        QFETCH(FakeServer::Handler, answer);
        QFETCH(QString, cause);
        QFETCH(QString, detail);
        FakeServer scheduler;
        int scrapes = 0;
        scheduler.on("/metrics", [&](const Call& call) {
            ++scrapes == 4 ? answer(call) : call.answer(200, fakeScrape(1000 + 10 * std::min(scrapes, 6)));
        });
        const Run run(m_cluster->access(), Run::quick(scheduler.url()));
        QVERIFY(eventually([&] { return scrapes >= 8; }));
        QCOMPARE(run.gaps(), QStringList("scheduler cp-1 " + cause));
        VERIFY_CONTAINS(run.firstGap(Source::Scheduler).detail, detail);
        QCOMPARE(run.summary().value("scheduling")["attemptLatency"]["count"], 50);
    }

    void standbysAreScrapedLessAndAtOnceWhenTheLeaseMoves()
    {
        FakeServer scheduler;
        scheduler.on("/one", 200, fakeScrape(1));
        scheduler.on("/two", 200, fakeScrape(0, false));
        collect::Settings settings{
            .interval = 300ms,
            .schedulerUrls = {{"cp-1", scheduler.url() + "/one"}, {"cp-2", scheduler.url() + "/two"}}};
        {
            const Run run(m_cluster->access(), settings);
            QVERIFY(eventually([&] { return scheduler.calls("/one").size() >= 13; }));
            const auto standby = scheduler.calls("/two").size();
            QVERIFY2(standby >= 3 && standby <= 5, qPrintable(QString::number(standby)));
        }
        settings.interval = 1h;
        const Run run(m_cluster->access(), settings);
        QTest::qWait(300);
        const auto before = scheduler.calls("/two").size();
        m_cluster->lead("cp-2");
        QVERIFY(eventually([&] { return scheduler.calls("/two").size() > before; }));
    }

    void k3sServesThemThroughTheApiServer()
    {
        m_cluster->on("/metrics", 200,
                      "apiserver_request_total 1\nleader_election_master_status{name=\"k3s\"} 0\n" + fakeScrape(5));
        const Run run(m_cluster->access());
        QCOMPARE(schedulerStatus(run).route, "api-server");
        QVERIFY(run.isGood(Source::Scheduler));
    }

    void eksServesThemThroughItsMetricsApi()
    {
        int attempts = 100;
        m_cluster->on(eksPath, [&](const Call& call) {
            auto body = fakeScrape(attempts += 10);
            // It may give neither the process's start nor the leader gauge.
            call.answer(200, body.mid(body.indexOf("scheduler_pending")));
        });
        m_cluster->lead("ip-192-0-2-1.internal");
        const Run run(m_cluster->access());
        QCOMPARE(schedulerStatus(run).route, "eks");
        QVERIFY(eventually([&] { return run.summary().value("scheduling")["attemptLatency"]["count"].toInt() >= 20; }));
        QCOMPARE(run.gaps(), QStringList());
    }

    void aPassing503MakesNoClusterEks()
    {
        m_cluster->on(eksPath, 503, "starting");
        QCOMPARE(Run(m_cluster->access()).gaps(), QStringList("scheduler kube-scheduler not-exposed open"));
    }

    void aRefusalCountsOnlyOnThatKindOfCluster()
    {
        for (const char* path : {eksPath, "/metrics", "/api/v1/namespaces/openshift-kube-scheduler/pods"})
            m_cluster->on(path, 403, "forbidden");
        QCOMPARE(Run(m_cluster->access()).gaps(), QStringList("scheduler kube-scheduler not-exposed open"));
        m_cluster->on("/apis", 200, R"({"groups":[{"name":"metrics.eks.amazonaws.com"}]})");
        VERIFY_CONTAINS(schedulerStatus(Run(m_cluster->access())).nextStep, "Grant get on ksh/metrics");
    }

    void anAnonymousRefusalIsNotBlamedOnTheKubeconfigsRights()
    {
        FakeServer podProxy;
        podProxy.on("/metrics", 403,
                    "{\"message\":\"forbidden: User \\\"system:anonymous\\\" cannot get path \\\"/metrics\\\"\"}");
        const auto status = schedulerStatus(Run(m_cluster->access(), Run::quick(podProxy.url())));
        QCOMPARE(status.stateName, "denied");
        VERIFY_CONTAINS(status.nextStep, "no credentials");
        QVERIFY(!status.nextStep.contains("Grant"));
    }

    void metricsServerMayBeAbsentEmptyOrNewer()
    {
        const Run run(m_cluster->access());
        const auto becomes = [&](const QString& gap) {
            return eventually(
                [&] { return run.gaps(Source::MetricsServer).endsWith("metrics-server metrics-server " + gap); });
        };
        m_cluster->on(FakeCluster::usagePath, 200, R"({"items":[]})");
        QVERIFY(becomes("empty open"));
        m_cluster->on(FakeCluster::usagePath, 404, "404 page not found");
        QVERIFY(becomes("not-exposed open"));
        m_cluster->on("/apis/metrics.k8s.io/v1/nodes", 200,
                      R"({"items":[{"metadata":{"name":"w-1"},"usage":{"cpu":"1","memory":"1"}}]})");
        QVERIFY(becomes("not-exposed"));
    }

    void anOutageOfMetricsServerGivesItsReasonOnceThatIsKnown()
    {
        m_cluster->on(FakeCluster::usagePath, 503, "service unavailable");
        const Run run(m_cluster->access());
        m_cluster->on(
            "/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.metrics.k8s.io", 200,
            R"({"status":{"conditions":[{"type":"Available","status":"False","reason":"MissingEndpoints"}]}})");
        QVERIFY(eventually([&] {
            return run.firstGap(Source::MetricsServer).detail == "503 service unavailable · MissingEndpoints";
        }));
        QCOMPARE(run.gaps(Source::MetricsServer).size(), 1);
    }

    void eksAndK3sServeTheControllerManagersToo()
    {
        const QByteArray body = "rest_client_requests_total{method=\"GET\"} 1\nworkqueue_depth{name=\"job\"} 2\n";
        m_cluster->on("/metrics", 200, "apiserver_request_total 1\n" + body);
        // Any API server has work queues of its own.
        QVERIFY(!Run(m_cluster->access()).isGood(Source::ControllerManager));
        m_cluster->on("/version", 200, R"({"gitVersion":"v1.34.3+k3s1"})");
        QVERIFY(Run(m_cluster->access()).timeline().healthOf({Source::ControllerManager, "in-process"}).isGood());
        m_cluster->on("/apis/metrics.eks.amazonaws.com/v1/kcm/container/metrics", 200, body);
        QVERIFY(Run(m_cluster->access()).timeline().healthOf({Source::ControllerManager, "eks"}).isGood());
    }

    void onlyTuningFlagsAreKeptOfACommand()
    {
        const auto podOf = [](Source source, const QString& container) {
            kube::JsonParser parser;
            const auto pod = parser.parse(QString("{\"spec\":{\"containers\":[{%1}]}}").arg(container).toUtf8());
            return collect::componentPodOf(*pod, catalog::component(source));
        };
        const auto etcd = podOf(
            Source::Etcd,
            "\"image\":\"private.example:5000/etcd:3.5.9-0@sha256:12\",\"command\":[\"etcd\","
            "\"--snapshot-count=1\",\"--snapshot-count\",\"2\",\"--unsafe-no-fsync\",\"--auth-token=secret\","
            "\"--quota-backend-bytes=$(SECRET)\",\"--listen-metrics-urls=https://10.0.0.1:1,http://127.0.0.1:2481\"]");
        QCOMPARE(etcd.container.flags, (QStringList{"snapshot-count=2", "unsafe-no-fsync=true"}));
        QCOMPARE(etcd.container.imageTag, "3.5.9-0");
        QCOMPARE(etcd.port.port, 2481);
        QCOMPARE(
            podOf(Source::Etcd, "\"env\":[{\"name\":\"ETCD_LISTEN_METRICS_URLS\",\"value\":\"http://0.0.0.0:8081\"}]")
                .port.port,
            8081);
        // Its client port is never asked.
        QCOMPARE(podOf(Source::Etcd, "\"ports\":[{\"containerPort\":2379}]").port.port, 2381);
        const QString limits = "\"args\":[\"--kube-api-qps=9\",\"--leader-elect=false\"%1]";
        QCOMPARE(podOf(Source::Scheduler, limits.arg("")).container.flags,
                 (QStringList{"kube-api-qps=9", "leader-elect=false"}));
        QCOMPARE(podOf(Source::Scheduler, limits.arg(",\"--config=a\"")).container.flags,
                 QStringList("leader-elect=false"));
    }

    void findsThePortThatAPodDeclares_data()
    {
        QTest::addColumn<QString>("container");
        QTest::addColumn<int>("port");
        QTest::newRow("none") << R"("command":["kube-scheduler"])" << 10259;
        QTest::newRow("flag") << R"("args":["--secure-port=1","--secure-port","11259"])" << 11259;
        QTest::newRow("shell line") << R"("args":["exec kube-scheduler --secure-port=12259 -v=2"])" << 12259;
        QTest::newRow("named probe port")
            << "\"livenessProbe\":{\"httpGet\":{\"scheme\":\"HTTPS\",\"port\":\"probe\"}},\"ports\":[{"
               "\"containerPort\":1},{\"name\":\"probe\",\"containerPort\":13259}]"
            << 13259;
        QTest::newRow("container port") << R"("ports":[{"containerPort":14259}])" << 14259;
        QTest::newRow("old plain port")
            << R"("livenessProbe":{"httpGet":{"port":10251}},"ports":[{"containerPort":10251}])" << 10259;
    }

    void findsThePortThatAPodDeclares()
    {
        QFETCH(QString, container);
        QFETCH(int, port);
        kube::JsonParser parser;
        const auto pod = parser.parse(QString("{\"spec\":{\"containers\":[{\"name\":\"sidecar\",\"ports\":[{"
                                              "\"containerPort\":9}]},{\"name\":\"kube-scheduler\",%1}]}}")
                                          .arg(container)
                                          .toUtf8());
        QCOMPARE(collect::componentPodOf(*pod, catalog::component(Source::Scheduler)).port.port, port);
    }
};

LEASELINE_SUITE(ScrapesTest)
#include "tst_scrapes.moc"
