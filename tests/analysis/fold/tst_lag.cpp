#include "model/collect/watch/creationlag.h"
#include "model/report/wording/findingtext.h"
#include "tests/support/json.h"
#include "tests/support/stories/generatedrun.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Each witness of a watch that is behind, beside what looks like it and is the cluster's own slowness.
class LagTest : public QObject {
    Q_OBJECT

    static void renewals(Story& story, int from, int to)
    {
        for (int second = from; second <= to; second += 2)
            story.at(second).lease("a");
    }

    static void addPods(Story& story, int bound, std::optional<Duration> lag)
    {
        PodCounts counts{.schedulerName = "default-scheduler", .created = bound};
        counts.binds.push_back({Story::instant(story.now() - 1), Story::instant(story.now()), bound});
        counts.waits.add(lag.value_or(0s) + 5ms, bound);
        story.add(PodsCounted{
            .from = Story::instant(story.now() - 1), .schedulers = {counts}, .worstLag = lag, .lastLag = lag});
    }

private slots:
    void renewalsThatWereWrittenOnTimeAreOurDelay()
    {
        Story story;
        story.listLease(story.leaseOf("a"));
        renewals(story, 2, 10);
        story.at(16.4).lease("a", -4.4).lease("a", -2.4).lease("a", -0.4);
        renewals(story, 18, 24);
        QCOMPARE(story.findings(), QStringList());
        QCOMPARE(story.gaps().size(), 1);
        VERIFY_CONTAINS(story.gaps().at(0), "leases kube-system lagging 12.0");
    }

    void aSlowWriteIsTheClustersAndPutsTheLeaseAtRisk()
    {
        Story story;
        story.listLease(story.leaseOf("a"));
        renewals(story, 2, 10);
        story.at(16).lease("a", -4);
        renewals(story, 18, 24);
        QCOMPARE(story.gaps(), QStringList());
        QCOMPARE(story.findings().size(), 1);
        VERIFY_CONTAINS(report::textOf(story.timeline().findings.at(0), story.timeline()).message,
                        "a went 6 s without renewing");
    }

    void soDoesAnApiServerThatStandsStillAndDelaysOurHeartbeatToo()
    {
        Story story;
        story.listLease(story.leaseOf("a"));
        renewals(story, 2, 10);
        story.at(15.4).add(SourceAlive{{Source::Leases, "kube-system"}, 1600ms});
        story.at(16).lease("a", -4);
        renewals(story, 18, 24);
        QCOMPARE(story.findings().size(), 1);
        VERIFY_CONTAINS(report::textOf(story.timeline().findings.at(0), story.timeline()).message,
                        "a went 6 s without renewing");
    }

    void aSlowFirstListHasNotSeenTheStart()
    {
        for (const double first : {1.5, 3.3}) {
            Story story;
            story.at(first).alive(Source::Pods).listLease(story.leaseOf("a"));
            for (int second = 1; second <= 4; ++second)
                story.at(first + second).lease("a").pods(10);
            QCOMPARE(holds("scheduling.podWait.max < 1", story.timeline()), first < 2);
            QCOMPARE(story.gaps().filter("lagging 0-").size(), first < 2 ? 0 : 2);
        }
    }

    void aLagThatComesBackIsOneGapWithItsLatestReason()
    {
        Story story;
        const auto nodes = Target::only(Source::Nodes);
        story.alive(Source::Nodes).at(5).add(SourceFailed{nodes, GapCause::Lagging, "first", {}, Story::instant(4)});
        story.at(6).alive(Source::Nodes);
        story.at(11).add(SourceFailed{nodes, GapCause::Lagging, "second", {}, Story::instant(4)});
        QCOMPARE(story.gaps(), QStringList("nodes nodes lagging 4-open"));
        QCOMPARE(story.timeline().healthOf(nodes).gaps().back().detail, "second");
    }

    void aLinkThatDiesLeavesNoOutage()
    {
        Story story;
        story.listLease(story.leaseOf("a"));
        renewals(story, 2, 10);
        story.at(19).fail({Source::Leases, "kube-system"}, GapCause::Timeout, 10);
        QCOMPARE(toText(story.summary().value("openOutages")), "[]");
        QVERIFY(!holds("count(leadershipChanges) == 0", story.timeline()));
    }

    void aPauseGivesNoSpikeAndNoWait()
    {
        const GeneratedRun run(0);
        const auto truth = run.record()->summary().value("scheduling");
        const auto story =
            run.record({[](Source, double sent) { return sent > 30 && sent < 34.5 ? 34.5 : sent + 0.002; }});
        const auto figures = story->summary().value("scheduling");
        QCOMPARE(story->gaps().filter("pods lagging").size(), 1);
        QCOMPARE(figures["podsBound"], truth["podsBound"]);
        QVERIFY(numberIn(figures["throughput"]["max"]) <= numberIn(truth["throughput"]["max"]));
        QVERIFY(numberIn(figures["podWait"]["max"]) <= numberIn(truth["podWait"]["max"]));
        QVERIFY(!holds("scheduling.podWait.max < 1h", story->timeline()));
        const auto highest = [&](const Story& each, MetricId metric) {
            return std::ranges::max(each.timeline().series(metric, "bound").points(), {}, &Point::value).value;
        };
        for (const auto metric : {metric::throughput, metric::leaderThroughput})
            QVERIFY(highest(*story, metric) <= highest(*run.record(), metric));
    }

    void aFailoverDuringALagHasItsOwnTimesAndNoAnatomy()
    {
        const GeneratedRun run(1);
        const auto truth = run.record()->summary().value("leadershipChanges")[0];
        const double from = run.faultTime() + 12;
        const auto story = run.record(
            {[=](Source, double sent) { return sent > from && sent < from + 12 ? from + 12 : sent + 0.002; }});
        const auto change = story->summary().value("leadershipChanges")[0];
        QVERIFY(truth["backlogPeak"].isDouble());
        QCOMPARE(change["leaderlessSeconds"], truth["leaderlessSeconds"]);
        QCOMPARE(change["kind"], "unobserved");
        QVERIFY(change["backlogPeak"].isNull());
    }

    void theLeadersCountContradictsAWatchThatShowsTooFewBinds_data()
    {
        QTest::addColumn<int>("shown");
        QTest::newRow("all") << 50;
        QTest::newRow("three of five") << 30;
        QTest::newRow("none") << 0;
    }

    void theLeadersCountContradictsAWatchThatShowsTooFewBinds()
    {
        QFETCH(int, shown);
        Story story;
        story.listLease(story.leaseOf("a")).routes({"a"}).alive(Source::Pods);
        for (int second = 0; second < 40; ++second)
            story.at(second + 0.5)
                .scrape({"a", -1000, true, {50 * second}})
                .at(second + 1)
                .lease("a")
                .pods(second < 10 ? 50 : shown, {5});
        QCOMPARE(story.gaps().filter(QRegularExpression("pods lagging .*-open")).size(), shown < 50 ? 1 : 0);
        QCOMPARE(story.timeline().isCatchingUp, shown < 50);
        QCOMPARE(holds("scheduling.podsBound < 2500", story.timeline()), shown == 50);
        QCOMPARE(story.findings(), QStringList());
    }

    void oldNewsOfPodsIsALagUnlessTheClusterExplainsIt_data()
    {
        QTest::addColumn<bool>("isScraped");
        QTest::addColumn<bool>("etcdIsDown");
        QTest::addColumn<QStringList>("gaps");
        QTest::newRow("alone") << false << false << QStringList("pods pods lagging 6-16");
        QTest::newRow("a slow webhook, with the leader's count shown at once") << true << false << QStringList();
        QTest::newRow("an API server that is not ready") << false << true << QStringList();
    }

    void oldNewsOfPodsIsALagUnlessTheClusterExplainsIt()
    {
        QFETCH(bool, isScraped);
        QFETCH(bool, etcdIsDown);
        QFETCH(QStringList, gaps);
        Story story;
        story.routes({"a"}).alive(Source::Pods);
        for (int second = 1; second <= 25; ++second) {
            if (isScraped)
                story.at(second - 0.5).scrape({"a", -1000, true, {10 * second}});
            story.at(second);
            if (etcdIsDown && second == 8)
                story.add(
                    SourceFailed{Target::only(Source::ApiServer), GapCause::HttpError, {}, {}, Story::instant(8), 500});
            addPods(story, 10, second >= 10 && second < 15 ? 3s : 0s);
        }
        QCOMPARE(story.gaps().filter("lagging"), gaps);
    }

    void aHeartbeatThatEndsLateIsALag()
    {
        Story story;
        story.add(NodesSeen{true}).at(30).add(SourceAlive{Target::only(Source::Nodes), 1500ms});
        story.at(65).add(SourceAlive{Target::only(Source::Nodes), 5s}).at(70);
        QCOMPARE(story.gaps(), QStringList("nodes nodes lagging 60-65"));
    }

    void noSingleWrongClockMakesALag()
    {
        const auto lagWith = [](double oursAhead, double serversAhead, double late) {
            collect::CreationLag lag;
            return lag.add(Story::wall(10), {Story::instant(10 + late), Story::wall(10 + late + oursAhead),
                                             Story::wall(10 + late + serversAhead)});
        };
        QCOMPARE(lagWith(600, 0, 0.1), 0s);
        QCOMPARE(lagWith(0, 600, 0.1), 0s);
        QCOMPARE(lagWith(600, 0, 5), 4s);
    }

    void aLeaseThatRanOutOnlyInOurViewNeverLapsed()
    {
        Story story;
        story.listLease(story.leaseOf("a"));
        renewals(story, 2, 10);
        story.at(30).alive(Source::Leases);
        QCOMPARE(story.timeline().schedulerLease()->leaderless.size(), 1);
        for (int written = 12; written <= 30; written += 2)
            story.lease("a", written - 30);
        QVERIFY(story.at(32).timeline().schedulerLease()->leaderless.empty());
        QCOMPARE(story.findings(), QStringList());
    }
};

LEASELINE_SUITE(LagTest)
#include "tst_lag.moc"
