#include "model/catalog/metrics.h"
#include "model/catalog/scrapeindex.h"
#include "model/metrics/exposition.h"
#include "model/report/formats/csv.h"
#include "model/report/status/events.h"
#include "model/report/status/readings.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Healthy clusters that look like broken ones. e2e/tst_healthy.cpp has them on the real scheduler.
class LookAlikesTest : public QObject {
    Q_OBJECT

    /// Forty seconds in which one pod seems to wait, and nothing is bound.
    static QStringList findingsWith(const std::function<void(Scheduler&)>& eachSecond, Backlog backlog = {1})
    {
        Story story;
        Scheduler leader{.host = "a", .leads = true, .cacheNodes = 1};
        story.listLease(story.leaseOf("a")).routes({"a"}).alive(Source::Pods);
        for (int second = 1; second <= 40; ++second) {
            eachSecond(leader);
            story.at(second).lease("a").scrape(leader).pods(0, backlog);
        }
        return story.findings();
    }

private slots:
    void aPodThatTheSchedulerIsNotAtFaultForIsNoStall()
    {
        QCOMPARE(findingsWith([](Scheduler& leader) { leader.held = 1; }), QStringList());
        QCOMPARE(findingsWith([](Scheduler& leader) { leader.held = 1, leader.heldIn = "incomplete"; }), QStringList());
        QCOMPARE(findingsWith([](Scheduler& leader) { leader.assumed = 1; }), QStringList());
        QCOMPARE(findingsWith([](Scheduler& leader) { leader.unschedulable = 1; }), QStringList());
        QCOMPARE(findingsWith([](Scheduler& leader) { leader.active = 1, ++leader.refusals; }), QStringList());
    }

    void aPodThatItOwesWorkIs()
    {
        const QStringList stalled("scheduling-stalled a 1-open");
        QCOMPARE(findingsWith([](Scheduler& leader) { leader.active = 1; }), stalled);
        QCOMPARE(findingsWith([](Scheduler& leader) { leader.assumed = 1, ++leader.errors; }), stalled);
        QCOMPARE(findingsWith([](Scheduler& leader) { leader.held = 1; }, {2}), stalled);
    }

    void withNoRouteOnlyAPodWithoutClaimsOnALiveWatchIsAStall_data()
    {
        QTest::addColumn<int>("withClaims");
        QTest::addColumn<bool>("isAlive");
        QTest::addColumn<int>("findings");
        QTest::newRow("a plain pod") << 0 << true << 1;
        QTest::newRow("a pod with a claim") << 1 << true << 0;
        QTest::newRow("a dead connection") << 0 << false << 0;
    }

    void withNoRouteOnlyAPodWithoutClaimsOnALiveWatchIsAStall()
    {
        QFETCH(int, withClaims);
        QFETCH(bool, isAlive);
        Story story;
        story.listLease(story.leaseOf("a")).fail(Target::anyScheduler(), GapCause::NotExposed).alive(Source::Pods);
        for (int second = 1; second <= 14; ++second) {
            story.at(second).lease("a").add(
                PodsCounted{Story::instant(second - 1),
                            1,
                            {{.schedulerName = "default-scheduler", .backlog = {1}, .waitingWithClaims = withClaims}}});
            if (isAlive)
                story.alive(Source::Pods);
        }
        QTEST(int(story.findings().size()), "findings");
    }

    void aHeldPodIsPendingAndIsNoUnfinishedWait()
    {
        Story story;
        story.routes({"a"}).alive(Source::Pods);
        for (int second = 1; second <= 40; ++second)
            story.at(second)
                .scrape({.host = "a", .leads = true, .held = 1, .heldIn = "incomplete"})
                .pods(second < 5 ? 10 : 0, {1});
        QVERIFY(holds("scheduling.podWait.max < 1", story.timeline()));
        QVERIFY(holds("scheduling.pendingLast == 1", story.timeline()));
        story.fail(Target::only(Source::Pods), GapCause::Denied);
        QCOMPARE(report::readingsOf(story.timeline()).at(2).value, "1");
    }

    void aCacheThatDiffersForAGoodReasonHasNotDrifted_data()
    {
        QTest::addColumn<QString>("reason");
        for (const char* reason :
             {"assumed pods", "a node that only pods name", "a slow informer", "an outage", "lone"})
            QTest::newRow(reason) << reason;
    }

    void aCacheThatDiffersForAGoodReasonHasNotDrifted()
    {
        QFETCH(QString, reason);
        Story story;
        story.listLease(story.leaseOf("a")).routes({"a", "b"}).alive(Source::Pods);
        story.add(NodesSeen{true, {{.name = "w-1"}, {.name = "w-2"}}});
        for (int second = 1; second <= 80; ++second) {
            Scheduler leader{"a", -1000, true, {30 * second}};
            leader.cacheNodes = 2;
            leader.cachePods = reason == u"lone" ? 7 : 30 * second;
            auto standby = Scheduler{.host = "b", .cacheNodes = 2, .cachePods = leader.cachePods};
            story.at(second).lease("a").alive(Source::Nodes).pods(30);
            if (reason == u"assumed pods")
                leader.assumed = 3000 - leader.cachePods;
            if (reason == u"a node that only pods name")
                leader.cacheNodes = standby.cacheNodes = 3;
            if (reason == u"a slow informer")
                standby.cachePods /= 2;
            if (reason == u"an outage") {
                second == 1 ? story.fail(Target::only(Source::ApiServer), GapCause::Unreachable)
                            : story.add(ApiProbed{Story::instant(second)});
                standby.cachePods = second < 60 ? 0 : standby.cachePods;
            }
            story.scrape(leader);
            if (reason != u"lone")
                story.scrape(standby);
        }
        QCOMPARE(story.findings(), QStringList());
    }

    void aSecondSchedulerIsNoReplica_data()
    {
        QTest::addColumn<QStringList>("routes");
        QTest::addColumn<QString>("profile");
        QTest::newRow("by its pod, which has taken the node's name")
            << QStringList{"kube-scheduler-a", "kube-system/kube-scheduler-a:10259", "a", "kube-system/batch-a:10260"}
            << "";
        QTest::newRow("by its profile") << QStringList{"a", "one", "batch-7f9", "two"} << "batch";
    }

    void aSecondSchedulerIsNoReplica()
    {
        QFETCH(QStringList, routes);
        QFETCH(QString, profile);
        Story story(false);
        const auto kind = RouteKind::PortForward;
        story.listLease(story.leaseOf("a"))
            .add(RoutesFound{{{routes[0], kind, routes[1], true}, {routes[2], kind, routes[3], true}}});
        for (int second = 0; second <= 20; ++second) {
            story.at(second).lease("a").scrape({.leads = true, .attempts = {10 * second}, .unschedulable = 7},
                                               routes[0]);
            story.scrape({.leads = true, .attempts = {1 + 500 * second}, .profile = profile}, routes[2]);
        }
        QCOMPARE(story.findings(), QStringList());
        QCOMPARE(story.summary().value("scheduling")["pendingLast"], 7);
        QCOMPARE(story.summary().value("scheduling")["podsBound"], 200);
    }

    void aLeaseThatStaysBehindWithElectionsOffIsNoOutage_data()
    {
        QTest::addColumn<bool>("hasRoute");
        QTest::addColumn<int>("binds");
        QTest::addColumn<QString>("leader");
        QTest::newRow("by the missing gauge") << true << 0 << "a";
        QTest::newRow("by the binds") << false << 7 << "unknown";
        QTest::newRow("a scheduler that is really gone") << false << 0 << "no leader";
    }

    void aLeaseThatStaysBehindWithElectionsOffIsNoOutage()
    {
        QFETCH(bool, hasRoute);
        QFETCH(int, binds);
        QFETCH(QString, leader);
        Story story;
        story.listLease(story.leaseOf("old", -3600))
            .alive(Source::Pods)
            .routes(hasRoute ? QStringList("a") : QStringList());
        for (int second = 1; second <= 30; ++second) {
            story.at(second).alive(Source::Leases).pods(binds);
            if (hasRoute)
                story.scrape({.host = "a", .leads = std::nullopt});
        }
        QCOMPARE(report::readingsOf(story.timeline()).at(0).value, leader);
        QCOMPARE(story.summary().value("openOutages").toArray().size(), leader == u"no leader" ? 1 : 0);
        QVERIFY(!holds("count(leadershipChanges) == 0", story.timeline()));
    }

    void aHeartbeatIsNoElection()
    {
        Story story;
        story.listLease(story.leaseOf("a"));
        for (int second = 2; second <= 40; second += 2) {
            story.at(second).lease("a");
            if (second <= 10)
                story.add(LeasesSeen{.watch = "kube-system",
                                     .leases = {{"kube-system/agent-w-1", "w-1", 8, {}, Story::wall(second)}}});
        }
        QCOMPARE(story.findings(), QStringList());
        QVERIFY(report::eventsIn(story.timeline(), Instant()).empty());
    }

    void processesThatAnswerInTurnAreAFindingAndARestartIsNot()
    {
        for (const bool inTurn : {true, false}) {
            Story story(false);
            story.add(RoutesFound{{{"balancer", RouteKind::Url}}});
            for (int second = 0; second <= 9; ++second) {
                const bool isSecond = inTurn ? second % 2 == 1 : second > 5;
                story.at(second).scrape({.startedAt = !isSecond ? -1000
                                                      : inTurn  ? -5000
                                                                : 5.5,
                                         .leads = true},
                                        "balancer");
            }
            QCOMPARE(story.findings().join(' ').section(' ', 0, 1),
                     inTurn ? "several-processes balancer" : "scheduler-restarted balancer");
        }
    }

    void aBoundThatIsSpelledAnotherWayIsTheSameSeries()
    {
        Story story(false);
        story.routes({"a"});
        for (const auto& [bound, count] : {std::pair("1", 1000), {"1", 1010}, {"1.0", 1020}, {"1e0", 1030}}) {
            const auto body = QString("scheduler_scheduling_attempt_duration_seconds_bucket{le=\"%1\"} %2\n"
                                      "scheduler_scheduling_attempt_duration_seconds_bucket{le=\"+Inf\"} %2\n")
                                  .arg(bound)
                                  .arg(count)
                                  .toStdString();
            story.at(story.now() + 1)
                .add(Scraped{{Source::Scheduler, "a"},
                             Story::instant(story.now()),
                             {},
                             parseScrape(QByteArray::fromStdString(body))});
        }
        QCOMPARE(story.summary().value("scheduling")["attemptLatency"]["count"], 30);
    }

    void theLineOfAnApiServerThatLeavesEnds()
    {
        Story story;
        for (int second = 1; second <= 60; ++second) {
            const bool isLeaver = second < 10 && second % 2 == 1;
            const auto body = QString("process_start_time_seconds %1\napiserver_request_total{code=\"200\"} %2\n")
                                  .arg(isLeaver ? 5 : 9000)
                                  .arg(10 * second);
            story.at(second).add(Scraped{Target::apiMetrics(), Story::instant(second), Story::wall(second),
                                         parseScrape(body.toUtf8(), Source::ApiServer)});
        }
        const report::Csv csv(story.timeline(), story.timeline().whole());
        const auto column = csv.header().split(',').indexOf("api.requests (requests/s)");
        QCOMPARE(csv.rows(8, 1).split(',').at(column), "10");
        QCOMPARE(csv.rows(30, 1).split(',').at(column), "");
        QCOMPARE(csv.rows(30, 1).split(',').at(column + 1), "10");
    }
};

LEASELINE_SUITE(LookAlikesTest)
#include "tst_lookalikes.moc"
