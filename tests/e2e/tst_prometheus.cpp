#include "model/feed/filefeed.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

namespace {

constexpr int podRate = 30;

} // namespace

/// A real Prometheus scrapes the lab each second through a killed leader. Every way through it must agree with a
/// direct recording made at the same time.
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

private slots:
    void initTestCase()
    {
        m_url = m_lab.addPrometheus({"--lease-series"});
        REQUIRE_LAB(m_lab);
        Leaseline direct(record("direct"));
        Leaseline byUrl(record("url") + QStringList{"--prometheus", m_url, "--no-pod-watch"});
        Leaseline byService(record("service") + QStringList{"--prometheus", m_service});
        const std::array recorders{&direct, &byUrl, &byService};
        for (auto* recorder : recorders)
            QVERIFY2(recorder->waitForError("Recording"), qPrintable(recorder->errors()));

        m_lab.run({"pods", "7", "--unfit"});
        const auto load = m_lab.start({"pods", "600", "--rate", QString::number(podRate)});
        m_lab.run({"wait-bound", "150"});
        m_lab.run({"kill", "leader"});
        m_heir = m_lab.run({"wait-leader", "--other-than", "cp-1"});
        QCOMPARE(load->wait(), 0);
        m_lab.run({"wait-bound", "600"});
        const auto done = wallNow();
        QVERIFY(eventually([&] { return timeOf(summaryOf(m_lab.scratch("url")).value("range")["to"]) > done + 2s; }));
        for (auto* recorder : recorders) {
            recorder->signal(SIGINT);
            QCOMPARE(recorder->wait(), 0);
        }

        m_direct = summaryOf(m_lab.scratch("direct"));
        const QStringList range{"import", "--from", m_direct.value("range")["from"].toString(), "--to",
                                m_direct.value("range")["to"].toString()};
        Leaseline withLeases(range
                             + QStringList{"--prometheus", m_service, "--kubeconfig", m_lab.kubeconfig(), "--output",
                                           m_lab.scratch("leases")});
        Leaseline withGauges(range
                             + QStringList{"--prometheus", m_url, "--prometheus-selector", "job=kube-scheduler",
                                           "--output", m_lab.scratch("gauges")});
        QVERIFY2(withLeases.wait() == 0 && withLeases.errors().contains("from kube-state-metrics"),
                 qPrintable(withLeases.errors()));
        QVERIFY2(withGauges.wait() == 0 && withGauges.errors().contains("has no Lease series"),
                 qPrintable(withGauges.errors()));
    }

    void agreesWithTheDirectRecording_data()
    {
        QTest::addColumn<QString>("kind");
        for (const auto& [name, kind] :
             {std::pair("url", "expired"), {"service", "expired"}, {"leases", "unobserved"}, {"gauges", "unobserved"}})
            QTest::newRow(name) << kind;
    }

    void agreesWithTheDirectRecording()
    {
        QFETCH(QString, kind);
        const auto path = m_lab.scratch(QTest::currentDataTag());
        const QJsonValue summary = summaryOf(path);
        const auto attemptsIn = [](const QJsonValue& each) {
            return each["scheduling"]["attemptLatency"]["count"].toInt();
        };
        qInfo("attempts: %d, direct %d; %s", attemptsIn(summary), attemptsIn(m_direct),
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

        // Each standby counts those 7 pods again, as active.
        QCOMPARE(summary["scheduling"]["pendingLast"], 7);
        const auto recording = feed::loadRecording(path);
        const auto& timeline = (*recording)->timeline();
        QCOMPARE(timeline.series(analysis::Metric::Queue, "unschedulable").valueAt(timeline.end), 7);
        QCOMPARE(timeline.series(analysis::Metric::Queue, "active").valueAt(timeline.end), 0);
    }

    void clusterloadersFiguresComeFromRealHistograms()
    {
        for (const char* name : {"direct", "gauges"}) {
            const QDir folder(m_lab.scratch(name + QString("-results")));
            QCOMPARE(Leaseline({"export", m_lab.scratch(name), "--format", "clusterloader2", "--output", folder.path()})
                         .wait(),
                     0);
            const auto json = QJsonDocument::fromJson(readFile(folder.filePath(folder.entryList(QDir::Files).first())));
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
