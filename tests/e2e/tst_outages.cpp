#include "model/report/wording/wording.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/fakes/relay.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

/// The real API server dies, hangs or goes out of reach, and Leaseline is stopped. The Lease is long, so the
/// leader lives through it all, and nothing may say otherwise.
class OutagesTest : public QObject {
    Q_OBJECT

    Lab m_lab{{"--election", "120,110,1", "--schedulers", "2"}};

    static bool allAre(const Run& run, bool good, std::initializer_list<Source> sources)
    {
        return eventually(
            [&] { return std::ranges::all_of(sources, [&](Source source) { return run.isGood(source) == good; }); },
            60);
    }

    void verifyRecovery(const Run& run, int boundBefore = 0) const
    {
        QVERIFY2(allAre(run, true,
                        {Source::ApiServer, Source::Scheduler, Source::Leases, Source::Pods, Source::Nodes,
                         Source::MetricsServer}),
                 qPrintable(run.gaps().join(", ")));
        m_lab.run({"pods", "10", "--rate", "10"});
        QVERIFY2(eventually(
                     [&] {
                         const auto figures = run.summary().value("scheduling");
                         return figures["podsBound"] == boundBefore + 10
                                && figures["attemptLatency"]["count"] == boundBefore + 10;
                     },
                     60),
                 qPrintable(toText(run.summary())));
        QCOMPARE(matching(run.summary()["leadershipChanges"], {{"lease", "kube-system/kube-scheduler"}}).size(), 0);
        QVERIFY(run.timeline().schedulerLease()->leaderless.empty());
        const auto gap = run.timeline().scheduler().leaderHealth.gaps().at(0);
        VERIFY_CONTAINS(gap.detail, "API server");
        VERIFY_CONTAINS(report::headlineOf(gap, run.timeline()), "No way to cp-1");
    }

    static bool leaderGapBlamesTheApiServer(const Run& run)
    {
        return eventually([&] {
            return run.timeline().scheduler().leaderHealth.openGap() != nullptr
                   && run.timeline().scheduler().leaderHealth.openGap()->upstream;
        });
    }

private slots:
    void initTestCase() { REQUIRE_LAB(m_lab); }

    void theNetworkGoesSilentWhileTheClusterWorksOn()
    {
        Relay relay(Relay::Kind::Plain, m_lab.access().api.base);
        const Run run(m_lab.accessThrough(relay));
        QTest::qWait(1000);
        relay.goSilent();
        m_lab.run({"pods", "100", "--rate", "30"});
        QVERIFY(allAre(run, false, {Source::ApiServer, Source::Scheduler, Source::Leases, Source::Pods}));
        QVERIFY(leaderGapBlamesTheApiServer(run));
        relay.restore();
        verifyRecovery(run, 100);
        QCOMPARE(run.gaps(Source::Pods), QStringList("pods pods timeout"));
        const Instant recovered = run.timeline().end;
        for (const auto metric : {metric::throughput, metric::leaderThroughput}) {
            // The totals are right before the first whole interval has given a point.
            const auto points = [&] { return run.timeline().series(metric, "bound").points(); };
            QVERIFY(eventually([&] { return !points().empty() && points().back().time > recovered; }));
            for (const auto& point : points())
                QVERIFY2(point.value < 60, "The missed binds were drawn as a spike");
        }
    }

    void leaselineIsStoppedAndGoesOn()
    {
        const auto path = m_lab.scratch("stopped.leaseline");
        Leaseline recorder({"record", "--kubeconfig", m_lab.kubeconfig(), "--output", path});
        QVERIFY(recorder.waitForError("Recording"));
        recorder.signal(SIGSTOP);
        m_lab.run({"pods", "140", "--rate", "20"});
        recorder.signal(SIGCONT);
        QVERIFY(eventually([&] {
            const auto figures = summaryOf(path).value("scheduling");
            return figures["podsBound"] == 140 && figures["attemptLatency"]["count"] == 140;
        }));
        recorder.signal(SIGTERM);
        QCOMPARE(recorder.wait(), 0);
        const auto summary = summaryOf(path);
        QCOMPARE(matching(summary["gaps"]).size(), 1);
        QCOMPARE(summary["gaps"][0]["cause"], "not-recording");
        QCOMPARE(matching(summary["leadershipChanges"]).size(), 0);
        QVERIFY(summary["scheduling"]["podWait"]["count"].toInt() <= 1);
    }

    void theApiServerHangs()
    {
        const Run run(m_lab.access());
        m_lab.run({"stop", "api-server"});
        QVERIFY(allAre(run, false, {Source::ApiServer, Source::Scheduler, Source::Leases}));
        QVERIFY(leaderGapBlamesTheApiServer(run));
        m_lab.run({"cont", "api-server"});
        verifyRecovery(run);
        QCOMPARE(run.firstGap(Source::ApiServer).cause, GapCause::Timeout);
    }

    void theApiServerIsKilledAndComesBack()
    {
        const Run run(m_lab.access());
        m_lab.run({"kill", "api-server"});
        QVERIFY(
            allAre(run, false, {Source::ApiServer, Source::Scheduler, Source::Leases, Source::Pods, Source::Nodes}));
        QVERIFY(leaderGapBlamesTheApiServer(run));
        m_lab.run({"restart", "api-server"});
        verifyRecovery(run);
        QVERIFY(run.firstGap(Source::MetricsServer).upstream);
        for (const auto source : {Source::ApiServer, Source::Leases, Source::Pods})
            QCOMPARE(run.firstGap(source).cause, GapCause::Unreachable);
    }

    void aHungSchedulerTimesOutAndARestartedOneCountsFromZero()
    {
        const Run run(m_lab.access());
        m_lab.run({"stop", "cp-1"});
        QVERIFY(allAre(run, false, {Source::Scheduler}));
        QCOMPARE(run.gaps(Source::Scheduler), QStringList("scheduler cp-1 timeout open"));
        QVERIFY(!run.firstGap(Source::Scheduler).upstream);
        m_lab.run({"kill", "cp-2"});
        m_lab.run({"cont", "cp-1"});
        m_lab.run({"term", "cp-1"});
        m_lab.run({"pods", "25"});
        m_lab.run({"restart", "cp-2"});
        QVERIFY(eventually([&] { return run.summary().value("scheduling")["attemptLatency"]["count"] == 25; }));
    }
};

LEASELINE_SUITE(OutagesTest)
#include "tst_outages.moc"
