#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Faults of the API server and of the workstation that the lab can't be made to have.
class WatchesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<FakeCluster> m_cluster;

    static bool hasBound(const Run& run, int count)
    {
        return eventually([&] { return run.summary().value("scheduling")["podsBound"] == count; });
    }

    void bind(const QString& name)
    {
        m_cluster->pods.put(fakePod(name));
        m_cluster->startPod(name);
    }

private slots:
    void init()
    {
        m_cluster = std::make_unique<FakeCluster>();
        m_cluster->lead("cp-1", 3);
    }

    void listsInPagesAndOnlyReads()
    {
        m_cluster->nodes.pageSize = 2;
        for (int number = 2; number <= 7; ++number)
            m_cluster->nodes.put(fakeNode(QString("w-%1").arg(number)));
        const Run run(m_cluster->access());
        QCOMPARE(run.timeline().nodes.current.size(), 7);
        QCOMPARE(m_cluster->nodes.lists, 1);
        QCOMPARE(m_cluster->calls("/api/v1/pods").first().query.queryItemValue("resourceVersion"), "0");
        for (const auto& call : m_cluster->calls())
            QVERIFY(call.head.startsWith("GET "));
    }

    void aDroppedWatchResumesWithNoLossAndNoGap()
    {
        const Run run(m_cluster->access());
        for (int round = 0; round < 10; ++round) {
            QVERIFY(eventually([&] { return m_cluster->calls("/api/v1/pods").size() == round + 2; }));
            bind(QString("before-%1").arg(round));
            m_cluster->pods.dropWatches();
            bind(QString("between-%1").arg(round));
        }
        QVERIFY(hasBound(run, 20));
        QCOMPARE(run.summary().value("scheduling")["podWait"]["count"], 20);
        QCOMPARE(run.gaps(Source::Pods), QStringList());
        QCOMPARE(m_cluster->pods.lists, 1);
    }

    void aBusyWatchIsTimedByItsArrivals()
    {
        const Run run(m_cluster->access(), {.interval = 1s});
        // The server's own record, in the same buckets of 2%.
        RunClock clock;
        std::map<int, Instant> created;
        WaitHistogram waits;
        for (int step = 0; step < 200; ++step) {
            created[step] = clock.now();
            m_cluster->pods.put(fakePod(QString::number(step)));
            if (step >= 5) {
                waits.add(clock.now() - created[step - 5]);
                m_cluster->startPod(QString::number(step - 5));
            }
            if (step % 70 == 69)
                m_cluster->pods.dropWatches();
            QTest::qWait(20);
        }
        QVERIFY(hasBound(run, 195));
        const auto scheduling = run.summary().value("scheduling");
        QCOMPARE(scheduling["podWait"]["count"], 195);
        QCOMPARE(scheduling["pendingLast"], 5);
        // The summary would add the five pods that still wait.
        auto timed = run.timeline().pods.ownWaits.sum(run.timeline().whole());
        timed.longest = 1h;
        VERIFY_NEAR(timed.quantile(0.5).value() / waits.quantile(0.5).value(), 1, 0.045);
        QCOMPARE(run.gaps(Source::Pods), QStringList());
    }

    void aSilentWatchIsOurGapAndNoDeadLeader()
    {
        const Run run(m_cluster->access());
        QVERIFY(eventually([&] { return m_cluster->calls(FakeCluster::leasesPath).size() == 2; }));
        m_cluster->leases.silenceWatches();
        QVERIFY(eventually([&] { return run.gaps(Source::Leases) == QStringList("leases kube-system timeout"); }));
        QVERIFY(run.firstGap(Source::Leases).span.length() > 5s);
        const auto recovered = run.timeline().end;
        QVERIFY(eventually([&] { return run.timeline().end > recovered + 2s; }));
        QVERIFY(run.timeline().schedulerLease()->leaderless.empty());
        QVERIFY(run.timeline().leadership.changes.empty());
        QCOMPARE(m_cluster->leases.lists, 1);
    }

    void a410InsideAWatchLeadsToANewList()
    {
        m_cluster->nodes.put(fakeNode("w-2"));
        const Run run(m_cluster->access());
        QVERIFY(eventually([&] {
            return m_cluster->calls("/api/v1/nodes").size() == 2
                   && m_cluster->calls(FakeCluster::leasesPath).size() == 2;
        }));
        m_cluster->nodes.dropWatches();
        m_cluster->leases.dropWatches();
        m_cluster->nodes.remove("w-2");
        m_cluster->lead("cp-2");
        m_cluster->nodes.compact();
        m_cluster->leases.compact();
        QVERIFY(eventually(
            [&] { return run.timeline().nodes.current.size() == 1 && !run.timeline().leadership.changes.empty(); }));
        QCOMPARE(matching(run.summary()["leadershipChanges"]).size(), 1);
        QCOMPARE(run.summary().value("leadershipChanges")[0]["kind"], "unobserved");
        QCOMPARE(run.gaps(Source::Nodes), QStringList("nodes nodes http-error"));
        VERIFY_CONTAINS(run.firstGap(Source::Nodes).detail, "410");
    }

    void aVersionThatTheServerHasNotReachedLeadsToANewList_data()
    {
        QTest::addColumn<QByteArray>("reason");
        QTest::newRow("a cause") << QByteArray(R"("details":{"causes":[{"reason":"ResourceVersionTooLarge"}]})");
        QTest::newRow("only words") << QByteArray(R"("message":"Timeout: Too large resource version: 9, current: 2")");
    }

    void aVersionThatTheServerHasNotReachedLeadsToANewList()
    {
        QFETCH(QByteArray, reason);
        const Run run(m_cluster->access());
        QVERIFY(eventually([&] { return m_cluster->calls("/api/v1/nodes").size() == 2; }));
        m_cluster->nodes.sendRaw(R"({"type":"ERROR","object":{"code":504,)" + reason + "}}\n");
        QVERIFY(eventually([&] { return m_cluster->nodes.lists == 2; }));
        QVERIFY(eventually([&] { return run.firstGap(Source::Nodes).detail.contains("could not resume"); }));
    }

    void anEventPastTheLimitIsRefusedAndGotPast()
    {
        const Run run(m_cluster->access());
        QVERIFY(eventually([&] { return m_cluster->calls("/api/v1/nodes").size() == 2; }));
        m_cluster->nodes.sendRaw(QByteArray(kube::limits::objectBytes + 1, ' '));
        QVERIFY(eventually([&] { return run.gaps(Source::Nodes) == QStringList("nodes nodes malformed"); }));
        VERIFY_CONTAINS(run.firstGap(Source::Nodes).detail, "limit of 8 MiB");
    }

    void retryAfterIsObeyed()
    {
        const Run run(m_cluster->access());
        m_cluster->intercept = [](const Call& call) { call.answer(429, "Too many requests", "Retry-After: 2\r\n"); };
        const auto before = m_cluster->calls().size();
        m_cluster->pods.dropWatches();
        QVERIFY(eventually([&] { return !run.isGood(Source::ApiServer) && !run.isGood(Source::Pods); }));
        m_cluster->intercept = nullptr;
        bind("meanwhile");
        QVERIFY(hasBound(run, 1));
        QVERIFY(eventually([&] { return run.isGood(Source::ApiServer); }));
        for (const char* path : {"/readyz", "/api/v1/pods"}) {
            auto calls = m_cluster->calls().mid(before);
            calls.removeIf([&](const Call& call) { return call.path != path; });
            QVERIFY2(calls.at(1).time - calls.at(0).time >= 2000, path);
        }
        QCOMPARE(run.gaps(Source::Pods), QStringList("pods pods http-error"));
        QCOMPARE(run.firstGap(Source::ApiServer).detail, "429 Too many requests");
        QVERIFY(run.summary().value("scheduling")["podWait"].isNull());
    }

    void aHungServerGetsOneRequestAtATime()
    {
        const Run run(m_cluster->access());
        QList<Call> held;
        m_cluster->on("/readyz", [&](const Call& call) { held << call; });
        QVERIFY(eventually([&] { return !run.isGood(Source::ApiServer); }));
        QCOMPARE(held.size(), 1);
        m_cluster->on("/readyz", 200, "ok");
        QVERIFY(eventually([&] { return run.isGood(Source::ApiServer) && !held.first().isOpen(); }));
        QCOMPARE(run.gaps(Source::ApiServer), QStringList("api-server api-server timeout"));
    }

    void failingRequestsBackOff()
    {
        m_cluster->on("/api/v1/nodes", 500, "broken");
        const Run run(m_cluster->access());
        QVERIFY(eventually([&] { return m_cluster->calls("/api/v1/nodes").size() == 4; }));
        const auto calls = m_cluster->calls("/api/v1/nodes");
        QVERIFY(calls[3].time - calls[2].time >= 1400);
        QCOMPARE(run.gaps(Source::Nodes), QStringList("nodes nodes http-error open"));
    }

    void aWatchThatEndsAtOnceDoesNotSpin()
    {
        const Run run(m_cluster->access());
        m_cluster->on("/api/v1/nodes", 200, {});
        m_cluster->nodes.dropWatches();
        QVERIFY(eventually([&] { return !run.isGood(Source::Nodes); }));
        QVERIFY(m_cluster->calls("/api/v1/nodes").size() < 8);
    }

    void aSuspendIsOurOwnGap()
    {
        std::atomic<Duration> slept{0s};
        const Run run(m_cluster->access(), Run::quick(),
                      {[&] { return RunClock::system().steady() + slept.load(); },
                       [&] { return RunClock::system().wall() + slept.load(); }});
        QVERIFY(eventually([&] { return m_cluster->calls("/api/v1/pods").size() == 2; }));
        for (auto* resource : {&m_cluster->pods, &m_cluster->leases})
            resource->silenceWatches();
        bind("while-asleep");
        slept = 1min;
        QVERIFY(hasBound(run, 1));
        QVERIFY(eventually([&] { return run.timeline().end > Instant(1min + 4s); }));
        QCOMPARE(run.gaps().filter(QRegularExpression("^(?!scheduler)")).join("; "), "recorder recorder not-recording");
        for (const auto source :
             {Source::Pods, Source::Leases, Source::Nodes, Source::ApiServer, Source::MetricsServer})
            QVERIFY2(run.isGood(source), qPrintable(nameOf(source)));
        QCOMPARE(run.gaps(Source::Scheduler).last(), "scheduler kube-scheduler not-exposed open");
        QVERIFY(run.timeline().schedulerLease()->leaderless.empty());
        QVERIFY(run.summary().value("scheduling")["podWait"].isNull());
    }

    void whatArrivedBeforeASuspendCountsWithItsWaits()
    {
        std::atomic<Duration> slept{0s};
        const Run run(m_cluster->access(), {.interval = 1s},
                      {[&] { return RunClock::system().steady() + slept.load(); },
                       [&] { return RunClock::system().wall() + slept.load(); }});
        int bound = 0;
        // The suspend falls into the middle of an interval, whose counts have not been reported yet.
        for (int more = 20; more > 0; more -= run.timeline().pods.intervals.size() >= 3 ? 1 : 0) {
            bind(QString::number(bound++));
            QTest::qWait(20);
        }
        QVERIFY(eventually([&] { return m_cluster->pods.wasAllRead(); }));
        m_cluster->pods.silenceWatches();
        m_cluster->pods.put(fakePod("while-asleep"));
        m_cluster->pods.compact();
        slept = 1min;
        QVERIFY(eventually([&] { return run.summary().value("scheduling")["pendingLast"] == 1; }));
        QCOMPARE(run.summary().value("scheduling")["podsBound"], bound);
        QCOMPARE(run.summary().value("scheduling")["podWait"]["count"], bound);
    }

    void aStepOfTheClockIsNothing()
    {
        std::atomic<Duration> step{0s};
        const Run run(m_cluster->access(), Run::quick(),
                      {RunClock::system().steady, [&] { return RunClock::system().wall() + step.load(); }});
        for (const auto jump : {2h, -2h}) {
            step = jump;
            const auto before = run.timeline().end;
            QVERIFY(eventually([&] { return run.timeline().end > before + 1s; }));
        }
        QCOMPARE(run.gaps(), QStringList("scheduler kube-scheduler not-exposed open"));
        QVERIFY(run.timeline().schedulerLease()->leaderless.empty());
        QVERIFY(run.timeline().clock.at(run.timeline().end) < run.timeline().clock.at(Instant()) - 1h);
    }
};

LEASELINE_SUITE(WatchesTest)
#include "tst_watches.moc"
