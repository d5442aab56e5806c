#include "model/feed/filefeed.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

namespace {

constexpr int podRate = 30;

} // namespace

/// Real stores scrape the lab each second through a killed leader: a Prometheus, a VictoriaMetrics, and an untidy
/// Prometheus that has a dead job and a second endpoint. Every way through them must agree with a direct recording made
/// at the same time.
class PrometheusTest : public QObject {
    Q_OBJECT

    Lab m_lab{{"--election", "6,4,1", "--scheduler-qps", "100"}};
    const QString m_service = "monitoring/lab-kube-prometheus-stack-prometheus:9090";
    QString m_url;
    QString m_heir;
    QJsonObject m_direct;

    QStringList record(const QString& name) const
    {
        return {"record", "--kubeconfig", m_lab.kubeconfig(), "--output", m_lab.scratch(name)};
    }

    /// Of the direct recording's range. Gives what it says of the source of leadership.
    QString import(const QString& name, const QStringList& options) const
    {
        Leaseline program(QStringList{"import", "--from", m_direct.value("range")["from"].toString(), "--to",
                                      m_direct.value("range")["to"].toString(), "--output", m_lab.scratch(name)}
                          + options);
        return program.wait() == 0 ? program.errors() : "It failed: " + program.errors();
    }

private slots:
    void initTestCase()
    {
        // It goes first, so that its samples reach back further than its delay.
        const auto victoria = m_lab.addStore("victoria-metrics", {"--lease-series"});
        m_url = m_lab.addPrometheus({"--lease-series"});
        const auto untidy = m_lab.addStore("untidy-prometheus");
        REQUIRE_LAB(m_lab);
        Leaseline direct(record("direct"));
        Leaseline byUrl(record("url") + QStringList{"--prometheus", m_url, "--no-pod-watch"});
        Leaseline byService(record("service") + QStringList{"--prometheus", m_service});
        Leaseline byUntidy(record("untidy") + QStringList{"--prometheus", untidy, "--no-pod-watch"});
        Leaseline byVictoria(record("victoria")
                             + QStringList{"--prometheus", victoria, "--prometheus-delay", "12s", "--no-pod-watch"});
        Leaseline tooEarly(record("victoria-early") + QStringList{"--prometheus", victoria, "--no-pod-watch"});
        const std::array recorders{&direct, &byUrl, &byService, &byUntidy, &byVictoria, &tooEarly};
        for (auto* recorder : recorders)
            QVERIFY2(recorder->waitForError("Recording"), qPrintable(recorder->errors()));

        m_lab.run({"pods", "7", "--unfit"});
        const auto load = m_lab.start({"pods", "600", "--rate", QString::number(podRate)});
        m_lab.run({"wait-bound", "150"});
        // A leader that dies before VictoriaMetrics shows its new series takes all its attempts with it.
        QVERIFY(eventually([&] {
            return summaryOf(m_lab.scratch("victoria-early")).value("scheduling")["attemptLatency"].isObject();
        }));
        m_lab.run({"kill", "leader"});
        m_heir = m_lab.run({"wait-leader", "--other-than", "cp-1"});
        QCOMPARE(load->wait(), 0);
        m_lab.run({"wait-bound", "600"});
        const auto done = wallNow();
        // Of the runs, this one is furthest behind.
        QVERIFY(
            eventually([&] { return timeOf(summaryOf(m_lab.scratch("victoria")).value("range")["to"]) > done + 2s; }));
        for (auto* recorder : recorders) {
            recorder->signal(SIGINT);
            QCOMPARE(recorder->wait(), 0);
        }

        m_direct = summaryOf(m_lab.scratch("direct"));
        const QString selector = "--prometheus-selector=job=kube-scheduler";
        VERIFY_CONTAINS(import("leases", {"--prometheus", m_service, "--kubeconfig", m_lab.kubeconfig()}),
                        "from kube-state-metrics");
        VERIFY_CONTAINS(import("gauges", {"--prometheus", m_url, selector}), "has no Lease series");
        VERIFY_CONTAINS(import("untidy-gauges", {"--prometheus", untidy}), "has no Lease series");
        VERIFY_CONTAINS(import("victoria-leases", {"--prometheus", victoria}), "from kube-state-metrics");
        VERIFY_CONTAINS(import("victoria-gauges", {"--prometheus", victoria, selector}), "has no Lease series");
    }

    void agreesWithTheDirectRecording_data()
    {
        QTest::addColumn<QString>("kind");
        for (const char* live : {"url", "service", "untidy", "victoria"})
            QTest::newRow(live) << "expired";
        for (const char* imported : {"leases", "gauges", "untidy-gauges", "victoria-leases", "victoria-gauges"})
            QTest::newRow(imported) << "unobserved";
    }

    void agreesWithTheDirectRecording()
    {
        QFETCH(QString, kind);
        const auto path = m_lab.scratch(QTest::currentDataTag());
        const QJsonValue summary = summaryOf(path);
        const auto attemptsIn = [](const QJsonValue& each) {
            return each["scheduling"]["attemptLatency"]["count"].toInt();
        };
        qInfo("attempts: %d, direct %d; coverage: %.3f, direct %.3f; %s", attemptsIn(summary), attemptsIn(m_direct),
              summary["coverage"]["scheduler"].toDouble(), m_direct.value("coverage")["scheduler"].toDouble(),
              qPrintable(toText(summary["gaps"])));
        VERIFY_NEAR(attemptsIn(summary), attemptsIn(m_direct), 2 * podRate);

        const auto changes = matching(summary["leadershipChanges"]);
        QCOMPARE(changes.size(), 1);
        QCOMPARE(matching(summary["leadershipChanges"], {{"from", "cp-1"}, {"to", m_heir}, {"kind", kind}}).size(), 1);
        const auto late = toSeconds(timeOf(changes[0]["at"]) - timeOf(m_direct.value("leadershipChanges")[0]["at"]));
        QCOMPARE(changes[0]["uncertaintySeconds"].isNull(), kind == "expired");
        QVERIFY2(late > -0.5 && late < changes[0]["uncertaintySeconds"].toDouble() + 0.5,
                 qPrintable(QString::number(late)));

        const auto gaps =
            matching(summary["gaps"], {{"source", "scheduler"}, {"target", "cp-1"}, {"cause", "unreachable"}});
        const auto death = timeOf(matching(m_direct["gaps"], {{"target", "cp-1"}}).value(0)["from"]);
        QCOMPARE(gaps.size(), 1);
        VERIFY_NEAR(toSeconds(timeOf(gaps[0]["from"]) - death), 0, 2);
        VERIFY_NEAR(summary["coverage"]["scheduler"].toDouble(), m_direct.value("coverage")["scheduler"].toDouble(),
                    0.15);

        QCOMPARE(matching(summary["findings"], {{"id", "dual-leader"}}).size(), 0);

        // Each standby counts those 7 pods again, as active.
        QCOMPARE(summary["scheduling"]["pendingLast"], 7);
        const auto recording = feed::loadRecording(path);
        const auto& timeline = (*recording)->timeline();
        QCOMPARE(timeline.scrapeInterval(), 1s);
        QCOMPARE(timeline.series(metric::queues, "unschedulable").valueAt(timeline.end), 7);
        QCOMPARE(timeline.series(metric::queues, "active").valueAt(timeline.end), 0);
    }

    /// It shows a new leader's series up to 10 s late, which is more than the default delay.
    void victoriaMetricsLosesNoAttemptsAtTheDefaultDelay()
    {
        const QJsonValue summary = summaryOf(m_lab.scratch("victoria-early"));
        const QJsonValue patient = summaryOf(m_lab.scratch("victoria"));
        VERIFY_NEAR(summary["scheduling"]["attemptLatency"]["count"].toInt(),
                    m_direct.value("scheduling")["attemptLatency"]["count"].toInt(), 2 * podRate);
        QVERIFY(summary["scheduling"]["throughput"]["max"].toDouble()
                <= patient["scheduling"]["throughput"]["max"].toDouble() * 1.01);
        QCOMPARE(matching(summary["leadershipChanges"]).size(), 1);
        for (const auto& gap : matching(summary["gaps"], {{"source", "scheduler"}, {"target", m_heir}}))
            VERIFY_CONTAINS(gap["nextStep"].toString(), "raise --prometheus-delay");
    }

    void clusterloadersFiguresComeFromRealHistograms()
    {
        for (const char* name : {"direct", "gauges"}) {
            const QDir folder(m_lab.scratch(name + QString("-results")));
            QCOMPARE(Leaseline({"export", m_lab.scratch(name), "--format", "clusterloader2", "--output", folder.path()})
                         .wait(),
                     0);
            const auto json =
                QJsonDocument::fromJson(readFile(folder.filePath(folder.entryList({"SchedulingMetrics*"}).value(0))));
            for (const auto& latency : {json["schedulingLatency"], json["e2eSchedulingLatency"],
                                        json["frameworkExtensionPointDuration"]["Bind"]})
                QVERIFY2(latency["Perc50"].toDouble() > 1e4
                             && latency["Perc99"].toDouble() >= latency["Perc50"].toDouble(),
                         json.toJson());
        }
    }

    void checkSuggestsTheServiceAndNamesTheRightThatItTakes()
    {
        Leaseline check({"check", "--kubeconfig", m_lab.kubeconfig()});
        QCOMPARE(check.wait(), 0);
        VERIFY_CONTAINS(check.output(), "pass --prometheus " + m_service);
        Leaseline guest({"check", "--json", "--kubeconfig", m_lab.file("kubeconfig-guest"), "--prometheus", m_service});
        VERIFY_CONTAINS(matching(guest.json().value("sources"), {{"source", "prometheus"}, {"state", "denied"}})
                            .value(0)["detail"]
                            .toString(),
                        "Grant get on services/proxy in the namespace monitoring.");
    }
};

LEASELINE_SUITE(PrometheusTest)
#include "tst_prometheus.moc"
