#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

/// A healthy cluster, seen over a poor link and through a real nginx.
class LinkTest : public QObject {
    Q_OBJECT

    Lab m_lab{{"--election", "8,6,1"}};
    qsizetype m_created = 0;

    static kube::ClusterAccess accessBy(const QString& kubeconfig) { return *kube::loadAccess(kubeconfig); }

    std::unique_ptr<Program> startLoad(int count, int rate, int padding = 0)
    {
        m_created += count;
        return m_lab.start(
            {"pods", QString::number(count), "--rate", QString::number(rate), "--padding", QString::number(padding)});
    }

    void awaitBinds() const { m_lab.run({"wait-bound", QString::number(m_created)}); }

    static bool hasCounted(const Run& run, int binds)
    {
        return eventually(
            [&] { return run.summary().value("scheduling")["podsBound"] == binds && !run.timeline().isCatchingUp; });
    }

private slots:
    void initTestCase() { REQUIRE_LAB(m_lab); }

    void aPauseGivesNoFindingNoSpikeAndNoWait()
    {
        const Run run(accessBy(m_lab.run({"link"})), {});
        const auto load = startLoad(300, 20);
        m_lab.run({"wait-bound", "100"});
        m_lab.run({"link", "pause"});
        QTest::qWait(4300);
        m_lab.run({"link", "resume"});
        awaitBinds();
        QVERIFY2(hasCounted(run, 300), qPrintable(toText(run.summary())));
        const auto summary = run.summary();
        QCOMPARE(toText(summary["findings"]), "[]");
        QCOMPARE(toText(summary["shed"]), "[]");
        QVERIFY2(run.gaps(Source::Pods).contains("pods pods lagging"), qPrintable(toText(summary)));
        QVERIFY(run.timeline().schedulerLease()->leaderless.empty());
        // The pause holds back 90 binds.
        for (const auto& point : run.timeline().series(metric::throughput, "bound").points())
            QVERIFY2(point.value < 40, qPrintable(QString::number(point.value)));
        QVERIFY2(numberIn(summary["scheduling"]["podWait"]["max"]) < 2, qPrintable(toText(summary)));
    }

    void aGatewayThatBuffersIsNamedAndTimesNothing()
    {
        const auto kubeconfig = m_lab.run({"gateway"});
        const auto pods = matching(Leaseline({"check", "--json", "--kubeconfig", kubeconfig}).json().value("sources"),
                                   {{"source", "pods"}});
        QCOMPARE(pods.at(0)["state"], "lagging");
        VERIFY_CONTAINS(pods.at(0)["detail"].toString(), "proxy_buffering off");

        const Run run(accessBy(kubeconfig), {});
        const auto load = startLoad(8, 1);
        awaitBinds();
        QVERIFY2(hasCounted(run, 8), qPrintable(toText(run.summary())));
        QVERIFY2(run.summary().value("scheduling")["podWait"].isNull(), qPrintable(toText(run.summary())));
        QCOMPARE(run.gaps(), QStringList("pods pods lagging open"));
        QCOMPARE(toText(run.summary().value("findings")), "[]");
    }

    void aGatewayThatDoesNotIsNoGap()
    {
        const Run run(accessBy(m_lab.run({"gateway", "--unbuffered"})), {});
        const auto load = startLoad(20, 10);
        awaitBinds();
        QVERIFY(hasCounted(run, 20));
        QCOMPARE(run.gaps(), QStringList());
        QVERIFY(holds("scheduling.podWait.count == 20", run.timeline()));
        m_lab.run({"gateway", "stop"});
    }

    void aRangeBetweenTwoMarksHasExactlyItsPodsAndTheEndItsScrape()
    {
        const auto path = m_lab.scratch("marks.leaseline");
        Leaseline recorder({"record", "--kubeconfig", m_lab.kubeconfig(), "--output", path, "--api-metrics"});
        QVERIFY(recorder.waitForError("Recording"));
        for (const int phase : {0, 1, 2}) {
            QCOMPARE(Leaseline({"mark", path, QString::number(phase + 100).prepend('m')}).wait(), 0);
            const auto load = startLoad(40, 50);
            awaitBinds();
        }
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        for (const auto& range :
             {QStringList{"--from", "m100", "--to", "m101"}, {"--from", "m101", "--to", "m102"}, {"--from", "m102"}}) {
            const auto figures = Leaseline(QStringList{"summary", path, "--json"} + range).json().value("scheduling");
            QCOMPARE(figures["podsBound"], 40);
            QCOMPARE(figures["attemptLatency"]["count"], 40);
            QCOMPARE(figures["pendingLast"], 0);
        }
        // The run is far shorter than the 30 s between two scrapes of the API server.
        QCOMPARE(Leaseline({"export", path, "--output", m_lab.scratch("marks.csv")}).wait(), 0);
        const auto lines = readFile(m_lab.scratch("marks.csv")).trimmed().split('\n');
        const auto column = lines.first().split(',').indexOf("api.requests (requests/s)");
        QVERIFY(column > 0 && lines.last().split(',').at(column).toDouble() > 0);
    }

    void aLinkThatIsDownAcrossAFailoverPassesNoLimitOnWaits()
    {
        const Run run(accessBy(m_lab.run({"link"})), {});
        const auto load = startLoad(140, 10);
        m_lab.run({"wait-bound", QString::number(m_created - 120)});
        m_lab.run({"link", "cut"});
        const auto dead = m_lab.run({"kill", "leader"});
        const auto successor = m_lab.run({"wait-leader", "--other-than", dead});
        m_lab.run({"link", "resume"});
        awaitBinds();
        QVERIFY2(hasCounted(run, 140), qPrintable(toText(run.summary())));
        // Each watch has a backoff of its own, so the pods' return says nothing of the Leases'.
        QVERIFY2(eventually([&] { return run.timeline().schedulerLease()->terms.back().host == successor; }),
                 qPrintable(run.gaps().join(", ")));
        VERIFY_CONTAINS(verdictOn("scheduling.podWait.max < 1h", run.timeline()), "FAIL");
        QVERIFY2(holds("max(leadershipChanges.leaderlessSeconds) > 7", run.timeline()),
                 qPrintable(toText(run.summary().value("leadershipChanges"))));
        m_lab.run({"restart", dead});
    }

    /// This watch can shed nothing.
    void aNarrowLinkLagsAndRecordWaitsForIt()
    {
        const auto path = m_lab.scratch("narrow.leaseline");
        const auto kubeconfig = m_lab.run({"link", "--delay", "150", "--rate", "5"});
        Leaseline recorder({"record", "--kubeconfig", kubeconfig, "--output", path, "--no-pod-startup"});
        QVERIFY(recorder.waitForError("Recording"));
        // Twice what the link carries.
        const auto load = startLoad(500, 50, 12);
        m_lab.run({"wait-bound", QString::number(m_created - 150)});
        const auto stopped = m_lab.run({"term", "leader"});
        awaitBinds();
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        const auto summary = summaryOf(path);
        qInfo("%s", qPrintable(toText(summary)));
        QCOMPARE(summary["scheduling"]["podsBound"], 500);
        QCOMPARE(summary["scheduling"]["pendingLast"], 0);
        QVERIFY(!matching(summary["gaps"], {{"source", "pods"}, {"cause", "lagging"}}).isEmpty());
        QVERIFY(summary["leadershipChanges"][0].isObject() && summary["leadershipChanges"][0]["backlogPeak"].isNull());
        QCOMPARE(toText(summary["findings"]), "[]");
        m_lab.run({"restart", stopped});
    }

    void aNarrowLinkShedsTheDetailsOfPodsAndCountsThemAll()
    {
        m_lab.run({"delete-pods"});
        m_lab.run({"starts", "200", "600"});
        const auto path = m_lab.scratch("shed.leaseline");
        Leaseline recorder(
            {"record", "--output", path, "--kubeconfig", m_lab.run({"link", "--delay", "150", "--rate", "5"})});
        const Run direct(m_lab.access(), {});
        QVERIFY(recorder.waitForError("Recording"));
        const auto load = startLoad(500, 50, 7);
        QVERIFY2(recorder.waitForError("Pod watch: shed"), qPrintable(recorder.errors()));
        m_lab.run({"pods", "3", "--unfit"});
        m_lab.run({"pods", "2", "--gated"});
        m_lab.run({"pods", "4", "--scheduler-name", "absent"});
        m_lab.run({"pods", "2", "--bound", "--fate", "fail"});
        m_lab.run({"pods", "5", "--bound", "--fate", "crash"});
        m_lab.run({"term", "leader"});
        m_lab.run({"wait-started", "505"});
        QVERIFY(eventually([&] { return direct.summary().value("podStartup")["count"] == 505; }));
        QVERIFY(eventually([&] { return summaryOf(path).value("podStartup")["count"] == 505; }));
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);

        const auto summary = summaryOf(path);
        const auto whole = direct.summary();
        QCOMPARE(summary["shed"].toArray().size(), 1);
        QCOMPARE(toText(whole["shed"]), "[]");
        QVERIFY2(matching(summary["gaps"], {{"cause", "lagging"}}).isEmpty(), qPrintable(toText(summary["gaps"])));
        QCOMPARE(summary["scheduling"]["podsBound"], 500);
        for (const char* key : {"apart", "count", "failed", "deleted", "notStarted"}) {
            QVERIFY2(!whole["podStartup"][key].isUndefined(), key);
            QCOMPARE(summary["podStartup"][key], whole["podStartup"][key]);
        }
        QCOMPARE(summary["scheduling"]["pendingLast"], whole["scheduling"]["pendingLast"]);
        QCOMPARE(summary["otherSchedulers"][0]["scheduling"]["pendingLast"], 4);
        QCOMPARE(summary["pendingReasons"][0]["reason"], "(not seen over this link)");
        Leaseline text({"summary", path});
        QCOMPARE(text.wait(), 0);
        VERIFY_CONTAINS(text.output(), "only their names, states and nodes");
    }
};

LEASELINE_SUITE(LinkTest)
#include "tst_link.moc"
