#include "model/report/wording/wording.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;

namespace {

double attemptsOf(const Story& story)
{
    return story.summary().value("scheduling")["attemptLatency"]["count"].toDouble();
}

/// `1 2|5`: the times of the points, with a bar at each break.
QString shapeOf(const Story& story, MetricId id = metric::attemptLatency, const QString& name = "p50")
{
    QString shape;
    for (const auto& point : story.timeline().series(id, name).points())
        shape += (point.startsRun ? '|' : ' ') + QString::number(toSeconds(point.time.time_since_epoch()));
    return shape.mid(1);
}

const Target first{Source::Scheduler, "a"};

} // namespace

/// The rules on counters, leaders and the gaps in their figures.
class SchedulingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Story> m_story;
    Scheduler m_a;
    Scheduler m_b;

    Story& work(Scheduler& scheduler, double time, int attempts)
    {
        scheduler.attempts[0] += attempts;
        return m_story->at(time).scrape(scheduler);
    }

private slots:
    void init()
    {
        m_story = std::make_unique<Story>(false);
        m_a = {.host = "a", .leads = true, .attempts = {5000}, .unschedulable = 7};
        m_b = {.host = "b", .active = 7};
        m_story->listLease(m_story->leaseOf("a")).routes({"a", "b"}).scrape(m_a).scrape(m_b);
    }

    void aFirstScrapeIsOnlyABaseline()
    {
        QVERIFY(m_story->at(0.5).summary().value("scheduling")["attemptLatency"].isNull());
        work(m_a, 1, 30);
        QCOMPARE(attemptsOf(*m_story), 30);
    }

    void replicasGaugesAreNeverAdded()
    {
        work(m_a, 1, 0).scrape(m_b);
        QCOMPARE(m_story->summary().value("scheduling")["pendingLast"], 7);
        QCOMPARE(m_story->timeline().series(metric::queues, "active").valueAt(Story::instant(1)), 0);
    }

    void theLinesGoOnFromTheNewLeaderWithItsBurst()
    {
        work(m_a, 1, 30);
        work(m_a, 2, 30).at(3).fail(first, GapCause::Unreachable).at(18).lease("b");
        m_b.leads = true;
        work(m_b, 18.5, 400);
        work(m_b, 19.5, 50);
        QCOMPARE(attemptsOf(*m_story), 510);
        QCOMPARE(shapeOf(*m_story), "1 2|18.5 19.5");
        QCOMPARE(m_story->gaps(), QStringList("scheduler a unreachable 3-open"));
        VERIFY_NEAR(m_story->summary().value("coverage")["scheduler"].toDouble(), 4 / 19.5, 1e-3);
    }

    void aProcessThatStartedDuringTheRunCountsFromZero()
    {
        m_story->at(30);
        m_a = {.host = "a", .startedAt = 20, .leads = true, .clockAhead = 7200};
        work(m_a, 30, 6000);
        QCOMPARE(attemptsOf(*m_story), 6000);
    }

    void anOldProcessThatAppearsLateIsABaseline()
    {
        Scheduler late{.host = "c", .startedAt = -50, .leads = true};
        m_story->at(30).routes({"a", "b", "c"});
        work(late, 30, 6000);
        QCOMPARE(attemptsOf(*m_story), 0);
    }

    void countersThatFallAreNeverNegative()
    {
        m_a.attempts = {};
        work(m_a, 1, 10);
        work(m_a, 2, 30);
        QCOMPARE(attemptsOf(*m_story), 30);
    }

    void aStepOfTheNodesClockIsNoRestart()
    {
        for (const double ahead : {1.0, 3600.0, -3600.0}) {
            m_a.clockAhead = ahead;
            work(m_a, m_story->now() + 1, 30);
        }
        QCOMPARE(attemptsOf(*m_story), 90);
        QCOMPARE(shapeOf(*m_story), "1 2 3");
    }

    void twoProcessesBehindOneAddressAreKeptApart_data()
    {
        QTest::addColumn<double>("startedAt");
        QTest::newRow("started long apart") << -5000.0;
        QTest::newRow("started together") << -1000.5;
    }

    void twoProcessesBehindOneAddressAreKeptApart()
    {
        QFETCH(double, startedAt);
        Scheduler other{.host = "a", .startedAt = startedAt, .leads = true, .attempts = {900000}, .cpuSeconds = 700};
        for (int second = 1; second <= 6; ++second)
            work(second % 2 == 1 ? other : m_a, second, 10);
        QCOMPARE(attemptsOf(*m_story), 50);
    }

    void aSeriesThatIsAbsentOnceDoesNotStartAnew()
    {
        const auto attempts = std::exchange(m_a.attempts, {});
        work(m_a, 1, 0);
        m_a.attempts = attempts;
        work(m_a, 2, 30);
        QCOMPARE(attemptsOf(*m_story), 30);
    }

    void identicalBucketsAreIdleAndNoGap()
    {
        work(m_a, 1, 30);
        work(m_a, 2, 0);
        work(m_a, 3, 0);
        work(m_a, 4, 30);
        QCOMPARE(shapeOf(*m_story), "1|4");
        QCOMPARE(m_story->gaps(), QStringList());
        const auto& lulls = m_story->timeline().family(metric::attemptLatency).lulls;
        QCOMPARE(lulls.size(), 1);
        QCOMPARE(lulls[0].span, (Span{Story::instant(1), Story::instant(3)}));
    }

    void countsRecoveredAfterAGapGoOnlyIntoTotals()
    {
        work(m_a, 1, 30).at(2).fail(first, GapCause::Empty);
        work(m_a, 3, 60);
        work(m_a, 4, 30);
        QCOMPARE(m_story->gaps(), QStringList("scheduler a empty 2-3"));
        QCOMPARE(attemptsOf(*m_story), 120);
        QCOMPARE(shapeOf(*m_story), "1|4");
        QCOMPARE(shapeOf(*m_story, metric::queues, "active"), "0 1|3 4");
    }

    void sleepGivesNoSpike()
    {
        work(m_a, 1, 30).sleepUntil(100);
        work(m_a, 100, 2970);
        work(m_a, 101, 30);
        QCOMPARE(attemptsOf(*m_story), 3030);
        QCOMPARE(shapeOf(*m_story, metric::leaderThroughput, "bound"), "1|101");
    }

    void aGapEndsWhereItsCauseChanges()
    {
        m_story->at(1).fail(first, GapCause::Unreachable).at(2).fail(first, GapCause::Unreachable);
        m_story->at(8).fail(first, GapCause::Timeout, 3).at(9).fail(first, GapCause::Denied);
        QCOMPARE(m_story->gaps(),
                 (QStringList{"scheduler a unreachable 1-3", "scheduler a timeout 3-9", "scheduler a denied 9-open"}));
        QVERIFY(m_story->summary().value("gaps")[2]["to"].isNull());
        QVERIFY(m_story->summary().value("scheduling")["pendingLast"].isNull());
    }

    void aStandbysGapCostsTheLanesNothing()
    {
        work(m_a, 1, 30).fail({Source::Scheduler, "b"}, GapCause::Unreachable);
        work(m_a, 2, 30);
        QCOMPARE(m_story->gaps(), QStringList("scheduler b unreachable 1-open"));
        QCOMPARE(m_story->summary().value("coverage")["scheduler"], 1);
    }

    void aLeaderThatRenewsIsAliveBehindItsGap()
    {
        m_story->at(1).fail(first, GapCause::Unreachable).at(2).lease("a").at(4).lease("a");
        const auto& timeline = m_story->timeline();
        VERIFY_CONTAINS(report::explanationOf(timeline.gapsIn(timeline.whole()).at(0), timeline),
                        "Leader alive, metrics unreachable");
        QVERIFY(timeline.leadership.changes.empty());
    }

    void aLeaderWithoutARouteIsAStandbyGap()
    {
        m_story->at(1).routes({"b"}).at(2).scrape(m_b);
        QCOMPARE(m_story->gaps(), QStringList("scheduler a standby 1-open"));
        QVERIFY(m_story->summary().value("scheduling")["pendingLast"].isNull());
    }

    void aRestartedLeaderIsAStandbyUntilItWins()
    {
        m_story->at(2).fail(first, GapCause::Unreachable);
        m_a = {.host = "a", .startedAt = 3, .active = 7};
        work(m_a, 4, 0);
        QCOMPARE(m_story->gaps(), (QStringList{"scheduler a unreachable 2-4", "scheduler a standby 4-open"}));
        QCOMPARE(shapeOf(*m_story, metric::queues, "active"), "0");
    }

    void withoutHostNamesTheGaugeTellsTheLeader()
    {
        Story story(false);
        story.listLease(story.leaseOf("hidden-7")).routes({"a", "b"}, false).scrape(m_b).scrape(m_a);
        story.at(1).fail(first, GapCause::Unreachable).at(17).lease("hidden-8");
        m_b.leads = true;
        m_b.active = 3;
        story.at(18).scrape(m_b);
        QCOMPARE(story.gaps(), QStringList("scheduler a unreachable 1-open"));
        QCOMPARE(story.summary().value("scheduling")["pendingLast"], 3);
    }

    void withNoLeaseTheOnlySchedulerLeads()
    {
        Story story(false);
        m_b.leads.reset();
        story.add(LeasesSeen{"kube-system", true}).routes({"b"}).at(1).scrape(m_b);
        QCOMPARE(story.summary().value("scheduling")["pendingLast"], 7);
        QCOMPARE(story.gaps(), QStringList());
    }

    void aDroppedHistogramIsNeitherIdleNorZeroBinds()
    {
        Story story(false);
        story.routes({"a"});
        for (int second = 0; second <= 20; ++second)
            story.at(second).scrape(
                {.host = "a", .leads = true, .attempts = {5 + 30 * second}, .timesAttempts = false});
        const auto scheduling = story.summary().value("scheduling");
        QCOMPARE(scheduling["podsBound"], 600);
        QCOMPARE(scheduling["throughput"]["p50"], 30);
        QVERIFY(scheduling["attemptLatency"].isNull());
        QCOMPARE(report::labelOf(story.timeline().family(metric::attemptLatency).lulls.back(), metric::attemptLatency),
                 "the leader does not report it");
    }

    void aRangeInsideOneSlowScrapeHasItsThroughput()
    {
        Story story(false);
        story.routes({"a"});
        for (int minute = 0; minute <= 2; ++minute)
            story.at(60 * minute).scrape({.host = "a", .leads = true, .attempts = {5 + 600 * minute}});
        const auto summary = story.summary(Span{Story::instant(65), Story::instant(80)});
        QCOMPARE(summary["scheduling"]["throughput"]["p50"], 10);
    }

    void quantilesAboveTheTopBucketSaySo()
    {
        m_a.attempts[2] = 98;
        work(m_a, 1, 2);
        const auto latency = m_story->summary().value("scheduling")["attemptLatency"];
        QCOMPARE(latency["aboveTopBucket"].toArray(), (QJsonArray{"p50", "p90", "p99"}));
        const auto attempts = m_story->timeline().scheduling.attempts.sum(m_story->timeline().whole());
        QCOMPARE(report::formatQuantile(attempts.at(timedAttempts).quantile(0.5).value()), "more than 20 ms");
    }

    void anyRunOfRestartsAndGapsCountsEachScrapedAttemptOnce()
    {
        QRandomGenerator random(1);
        int expected = 0;
        int unseen = 0;
        for (int second = 3; second < 600; ++second) {
            m_story->at(second);
            if (random.bounded(20) == 0) {
                m_a = {.host = "a", .startedAt = second - 0.9, .leads = true};
                unseen = 0;
            }
            const int attempts = random.bounded(3) * random.bounded(100);
            m_a.attempts.at(size_t(random.bounded(3))) += attempts;
            unseen += attempts;
            if (random.bounded(5) == 0) {
                m_story->fail(first, GapCause::Timeout);
            } else {
                m_story->scrape(m_a);
                expected += std::exchange(unseen, 0);
            }
        }
        QCOMPARE(attemptsOf(*m_story), expected);
    }
};

LEASELINE_SUITE(SchedulingTest)
#include "tst_scheduling.moc"
