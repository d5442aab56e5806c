#include "model/analysis/figures/failover.h"
#include "tests/support/json.h"
#include "tests/support/stories/generatedrun.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// What is unfinished or unseen passes no gate, and what was seen well does.
class ProofsTest : public QObject {
    Q_OBJECT

    /// One second of the pod watch, with our scheduler's counts and another's.
    static void addInterval(Story& story, int second, PodCounts own, PodCounts other = {})
    {
        own.schedulerName = "default-scheduler";
        other.schedulerName = "gang";
        for (auto* counts : {&own, &other}) {
            counts->waitingPeak = counts->backlog.waiting;
            if (const auto bound = int(counts->waits.count()); bound > 0)
                counts->binds.push_back({Story::instant(second - 1), Story::instant(second), bound});
        }
        story.at(second).add(
            PodsCounted{Story::instant(second - 1), own.backlog.total() + other.backlog.total(), {own, other}});
    }

    static PodCounts binding(int count, Duration wait = 5ms, Backlog backlog = {})
    {
        PodCounts counts{.backlog = backlog, .created = count};
        counts.waits.add(wait, count);
        return counts;
    }

private slots:
    void aLinkThatIsDownAcrossAFailoverLeavesALowerBound()
    {
        const GeneratedRun run(1);
        const auto story =
            run.record({.hidden = Source::Pods, .from = run.faultTime() - 1, .to = run.faultTime() + 35});
        VERIFY_CONTAINS(verdictOn("scheduling.podWait.max < 10s", story->timeline()), "FAIL");
        VERIFY_CONTAINS(toText(story->summary().value("scheduling")["podWait"]["lowerBounds"]), "max");
    }

    void anOpenOutageCountsForAnyLeaseAndAnyFilter()
    {
        const auto story = GeneratedRun(7).record();
        for (const char* filter : {"", "[lease=kube-system/kube-controller-manager]", "[kind=expired]", "[from=a]"})
            VERIFY_CONTAINS(
                verdictOn(QString("max(leadershipChanges%1.leaderlessSeconds) < 10").arg(filter), story->timeline()),
                "the range ends with no controller-manager leading");
        QVERIFY(holds("max(leadershipChanges.leaderlessSeconds) > 60", story->timeline()));
        QVERIFY(!holds("count(leadershipChanges) == 0", story->timeline()));
        QVERIFY(holds("count(leadershipChanges[lease=kube-system/kube-scheduler]) == 0", story->timeline()));
    }

    void aHolderThatHasJustStoppedIsAnOpenOutageToo()
    {
        Story story;
        story.listLease(story.leaseOf("a")).at(2).lease("a").at(4).lease("a").at(6).alive(Source::Leases);
        QVERIFY(holds("max(leadershipChanges.leaderlessSeconds) < 5", story.timeline()));
        story.at(16).alive(Source::Leases);
        VERIFY_CONTAINS(verdictOn("max(leadershipChanges.leaderlessSeconds) < 5", story.timeline()),
                        "it is at least 12");
    }

    void noFailoverIsUnprovedWhereTheElectionWasNotSeen()
    {
        Story managed;
        managed.add(LeasesSeen{.watch = "kube-system", .complete = true}).at(60).alive(Source::Leases);
        Story late;
        late.fail({Source::Leases, "kube-system"}, GapCause::Unreachable)
            .at(60)
            .listLease(late.leaseOf("b"))
            .at(62)
            .lease("b");
        Story named;
        named.listLease(named.leaseOf("a")).fail({Source::Leases, "ops/operator"}, GapCause::Denied).at(2).lease("a");
        for (const auto* story : {&managed, &late, &named}) {
            QVERIFY(!holds("count(leadershipChanges) == 0", story->timeline()));
            QVERIFY(!holds("max(leadershipChanges.leaderlessSeconds) < 20", story->timeline()));
        }
        QVERIFY(holds("count(leadershipChanges) == 0", late.timeline(), Span{Story::instant(60), Story::instant(62)}));
    }

    void aGapThatTheLeaseBridgesHidesNoFailover()
    {
        const auto story = GeneratedRun(0).record({.hidden = Source::Leases, .from = 30, .to = 60});
        QVERIFY(holds("count(leadershipChanges) == 0", story->timeline()));
    }

    void severalChangesInOneGapAreALowerBound()
    {
        Story story;
        story.listLease(story.leaseOf("a"))
            .at(5)
            .fail({Source::Leases, "kube-system"}, GapCause::HttpError)
            .leaseOf("b");
        story.at(60).listLease(story.leaseOf("c")).at(62).lease("c");
        VERIFY_CONTAINS(verdictOn("count(leadershipChanges) <= 1", story.timeline()), "FAIL");
        VERIFY_CONTAINS(verdictOn("count(leadershipChanges[kind=expired]) == 0", story.timeline()), "FAIL");
    }

    void eachFindingNeedsItsOwnSources()
    {
        const GeneratedRun run(0);
        const auto noPods = run.record({.hidden = Source::Pods});
        VERIFY_CONTAINS(verdictOn("count(findings[id=scheduling-stalled]) == 0", noPods->timeline()),
                        "unknown, as the pods were never in sight");
        QVERIFY(!holds("count(findings) == 0", noPods->timeline()));
        QVERIFY(holds("count(findings[id=dual-leader]) == 0", noPods->timeline()));
        const auto briefly = run.record({.hidden = Source::Scheduler, .from = 30, .to = 33});
        QVERIFY(holds("count(findings) == 0", briefly->timeline()));
        const auto forLong = run.record({.hidden = Source::Scheduler, .from = 30, .to = 1000});
        QVERIFY(!holds("count(findings[id=dual-leader]) == 0", forLong->timeline()));
        QVERIFY(!holds("scheduling.attemptLatency.p99 < 1", forLong->timeline()));
    }

    void podsThatAreDeletedAfterALongWaitStillCount()
    {
        Story story;
        story.alive(Source::Pods);
        addInterval(story, 1, binding(100));
        for (int second = 2; second <= 62; ++second)
            addInterval(story, second, {.backlog = {second < 62 ? 50 : 0}, .created = second == 2 ? 50 : 0});
        VERIFY_CONTAINS(verdictOn("scheduling.podWait.max < 10", story.timeline()),
                        "it is at least 59, as 50 waits could not be timed");
        QVERIFY(!holds("scheduling.podWait.p90 < 10", story.timeline()));
    }

    void aPodUnderWayAtTheEndBoundsTheLongestWaitAndNoQuantile()
    {
        Story story;
        story.alive(Source::Pods);
        for (int second = 1; second <= 5; ++second) {
            auto counts = binding(20, second * 10ms, {1, 7, 3});
            counts.oldestWait = 4ms;
            counts.created += second == 1 ? 11 : 0;
            addInterval(story, second, counts);
        }
        QCOMPARE(toText(story.summary().value("scheduling")["podWait"]["lowerBounds"]), R"(["max"])");
        QCOMPARE(story.summary().value("scheduling")["podWait"]["stillWaiting"], 1);
    }

    void aStarvedPodIsAsOldAsTheLedgerSays()
    {
        Story story;
        story.alive(Source::Pods);
        for (int second = 1; second <= 60; ++second) {
            auto counts = binding(20, 5ms, {1});
            counts.oldestWait = second * 1s;
            addInterval(story, second, counts);
        }
        QVERIFY(holds("scheduling.podWait.max >= 60", story.timeline()));
        QVERIFY(holds("scheduling.podWait.p99 < 10ms", story.timeline()));
    }

    void anUnfinishedFailoversLongestWaitIsThatOfItsOldestPod()
    {
        const GeneratedRun run(2);
        const auto story = run.record();
        const auto open = analysis::openFailover(story->timeline()).value();
        VERIFY_NEAR(toSeconds(open.longestWait.value()), GeneratedRun::length - run.faultTime(), 0.5);
        QVERIFY(!open.recoveryProof.isExact());
    }

    void anotherSchedulersGangIsNotOurWork()
    {
        Story story;
        story.alive(Source::Pods);
        for (int second = 1; second <= 60; ++second)
            addInterval(story, second, binding(second <= 10 ? 20 : 0),
                        second == 60 ? binding(1, 1min, {199}) : PodCounts{.backlog = {200}});
        const auto figures = story.summary().value("scheduling");
        QCOMPARE(figures["throughput"]["p50"], 20);
        QCOMPARE(figures["throughput"]["mean"], 20);
        QCOMPARE(figures["pendingLast"], 199);
        QVERIFY(holds("scheduling.podWait.max < 10ms", story.timeline()));
    }

    void norAreItsBindsOurThroughput()
    {
        Story story;
        story.alive(Source::Pods);
        for (int second = 1; second <= 10; ++second)
            addInterval(story, second, binding(5), binding(20));
        const auto figures = story.summary().value("scheduling");
        QCOMPARE(figures["throughput"]["mean"], 5);
        QCOMPARE(figures["throughput"]["max"], 5);
        QCOMPARE(figures["podsBound"], 250);
    }

    void aPodThatIsUnderWayAtTheEndOfARangeIsSettledByWhatFollows()
    {
        for (const bool stays : {false, true}) {
            Story story;
            story.alive(Source::Pods);
            for (int second = 1; second <= 8; ++second) {
                auto own = binding(20, 5ms, {second == 5 || (stays && second > 5) ? 1 : 0});
                own.oldestWait = 3ms + 1s * std::max(0, stays ? second - 5 : 0);
                addInterval(story, second, own);
            }
            QCOMPARE(
                toText(story.summary(Span{Instant(), Story::instant(5)}).value("scheduling")["podWait"]["lowerBounds"]),
                stays ? R"(["max"])" : "[]");
        }
    }

    void gatedPodsOutsideASelectorExcuseNoneInside()
    {
        Story story;
        auto run = story.timeline().run;
        run.podSelector = "app=load";
        story.add(run).routes({"a"}).alive(Source::Pods);
        for (int second = 1; second <= 8; ++second) {
            story.at(second - 0.5).scrape({.host = "a", .leads = true, .held = 300});
            addInterval(story, second, binding(20, 5ms, {179}));
        }
        QCOMPARE(story.summary().value("scheduling")["podWait"]["stillWaiting"], 179);
        QVERIFY(!holds("scheduling.podWait.max < 1h", story.timeline()));
    }

    void aPeakThatIsSampledSeldomIsALowerBound()
    {
        for (const int interval : {1, 10}) {
            Story story(false);
            story.routes({"a"});
            Scheduler leader{.host = "a", .leads = true};
            for (int second = 0; second <= 30; second += interval) {
                leader.attempts[0] = 20 * second;
                story.at(second).scrape(leader);
            }
            QCOMPARE(holds("scheduling.pendingPeak < 10", story.timeline()), interval == 1);
        }
    }

    void norIsItPartOfOurFailoversBacklog()
    {
        Story story;
        story.listLease(story.leaseOf("a")).alive(Source::Pods);
        for (int second = 1; second <= 28; ++second) {
            story.at(second - 0.5);
            second <= 10 ? story.lease("a") : second >= 25 ? story.lease("b") : story.alive(Source::Leases);
            const int waiting = second > 10 && second < 26 ? 2 * (second - 10) : 0;
            addInterval(story, second,
                        binding(second == 26  ? 32
                                : waiting > 0 ? 0
                                              : 2,
                                5ms, {waiting}),
                        {.backlog = {200}});
        }
        QCOMPARE(story.summary().value("leadershipChanges")[0]["backlogPeak"], 30);
    }
};

LEASELINE_SUITE(ProofsTest)
#include "tst_proofs.moc"
