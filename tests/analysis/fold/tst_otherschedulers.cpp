#include "model/report/formats/csv.h"
#include "model/report/formats/summarytext.h"
#include "model/report/status/sources.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

class OtherSchedulersTest : public QObject {
    Q_OBJECT

    /// A static pod on a node's network, or without a node a Deployment's pod.
    static ScrapeRoute routeTo(const QString& workload, const QString& suffix, bool isOnNode = true)
    {
        const QString pod = workload + '-' + suffix;
        return {.name = workload == u"kube-scheduler" ? suffix : pod,
                .kind = RouteKind::PortForward,
                .address = "kube-system/" + pod + ":10259",
                .isHost = true,
                .workload = workload,
                .hostNames = {isOnNode ? suffix : pod}};
    }

    static void renew(Story& story, const QString& name, const QString& host, double acquired = -100)
    {
        story.add(LeasesSeen{.watch = "kube-system",
                             .leases = {{"kube-system/" + name, host + "_5f0c1d2e-0000-4000-8000-000000000001", 5,
                                         Story::wall(acquired), Story::wall(story.now()), acquired > 0 ? 1 : 0}}});
    }

    /// In the last second, that many pods of one name were created, and that many bound after `wait`.
    static PodCounts countsOf(const Story& story, const QString& name, int created, int bound, int waiting,
                              Duration wait)
    {
        PodCounts counts{.schedulerName = name,
                         .backlog = {waiting},
                         .waitingPeak = waiting + 1,
                         .created = created,
                         .oldestWait = 0s,
                         .waitingWithClaims = 0,
                         .peak = waiting + 1};
        // Pods that have waited long are bound in one burst.
        if (bound > 0)
            counts.binds.push_back(
                {Story::instant(story.now() - (wait > 1s ? 0 : 0.9)), Story::instant(story.now()), bound});
        counts.waits.add(wait, bound);
        return counts;
    }

    static void tellPods(Story& story, const std::vector<PodCounts>& counts)
    {
        PodsCounted counted{.from = Story::instant(story.now() - 1), .schedulers = counts};
        for (const auto& each : counts)
            counted.peak += each.waitingPeak;
        story.add(counted);
    }

    static QJsonObject otherOf(const Story& story, int index = 0)
    {
        return story.summary().value("otherSchedulers")[index].toObject();
    }

    /// The default scheduler binds 10 pods a second on `a` for 40 s. `batch` gets 3 a second. Its leader on `a` dies at
    /// 20 s, and the one on `b` takes over at 26 s.
    static void tellBatchFailover(Story& story, const QString& lease = "batch")
    {
        story.listLease(story.leaseOf("a")).alive(Source::Pods);
        story.add(RoutesFound{{routeTo("kube-scheduler", "a"), routeTo("batch", "a"), routeTo("batch", "b")}});
        int batchBound = 0;
        for (int time = 0; time <= 40; ++time) {
            story.at(time).lease("a").scrape({.host = "a", .leads = true, .attempts = {10 * time}, .unschedulable = 7});
            const int bound = time <= 20 || time >= 26 ? 3 * time - std::exchange(batchBound, 3 * time) : 0;
            if (time <= 20) {
                renew(story, lease, "a");
                story.scrape({.host = "batch-a", .leads = true, .attempts = {0, 500 + 3 * time}, .profile = "batch"});
            } else {
                story.fail({Source::Scheduler, "batch-a"}, GapCause::Unreachable);
            }
            if (time >= 26) {
                renew(story, lease, "b", 26);
                story.scrape({.host = "batch-b", .leads = true, .attempts = {0, 3 * time - 60}, .profile = "batch"});
            } else if (time % 5 == 0) {
                story.scrape({.host = "batch-b", .active = 900});
            }
            if (time > 0)
                tellPods(story, {countsOf(story, "default-scheduler", 10, 10, 0, 5ms),
                                 countsOf(story, "batch", 3, bound, 3 * time - batchBound, time == 26 ? 6s : 50ms)});
        }
        story.add(RunEnded{});
    }

private slots:
    void eachSchedulerHasItsOwnFigures()
    {
        Story story;
        tellBatchFailover(story);
        const auto summary = story.summary();
        const auto batch = otherOf(story);
        QCOMPARE(matching(summary["otherSchedulers"]).size(), 1);
        QCOMPARE(batch["name"], "batch");
        QCOMPARE(batch["lease"], "kube-system/batch");
        QCOMPARE(batch["leader"], "b");
        QCOMPARE(toText(batch["replicas"]), R"(["batch-a","batch-b"])");

        const auto own = batch["scheduling"];
        QCOMPARE(own.toObject().keys(), summary["scheduling"].toObject().keys());
        QCOMPARE(own["podsBound"], 120);
        QCOMPARE(own["pendingPeak"], 16);
        QCOMPARE(own["throughput"]["mean"], 3);
        QCOMPARE(own["attemptLatency"]["count"], 120);
        VERIFY_NEAR(numberIn(own["attemptLatency"]["p50"]), 0.015, 0.005);
        QCOMPARE(own["podWait"]["max"], 6);

        QCOMPARE(summary["scheduling"]["attemptLatency"]["count"], 400);
        QCOMPARE(summary["scheduling"]["throughput"]["mean"], 10);
        QCOMPARE(summary["scheduling"]["podWait"]["max"], 0.005);
        QCOMPARE(summary["coverage"]["scheduler"], 1);
        QCOMPARE(story.findings().filter("dual-leader"), QStringList());
        QCOMPARE(story.gaps(), QStringList("scheduler batch-a unreachable 21-open"));

        const auto replicas = matching(summary["components"], {{"scheduler", "batch"}});
        QCOMPARE(replicas.size(), 2);
        QCOMPARE(replicas[1]["host"], "b");
        QCOMPARE(replicas[1]["cpuCores"]["mean"], 0.1);
        QCOMPARE(matching(summary["components"], {{"scheduler", "default-scheduler"}}).size(), 1);
    }

    void itsFailoverRestsOnItsOwnPods()
    {
        Story story;
        tellBatchFailover(story);
        const auto changes = matching(story.summary().value("leadershipChanges"));
        QCOMPARE(changes.size(), 1);
        QCOMPARE(changes[0]["lease"], "kube-system/batch");
        QCOMPARE(changes[0]["leaderlessSeconds"], 6);
        QCOMPARE(changes[0]["backlogPeak"], 16);
        QCOMPARE(changes[0]["longestWaitSeconds"], 6);
        // The default scheduler never paused.
        QVERIFY(numberIn(changes[0]["bindStallSeconds"]) > 5);
    }

    void aStandbysQueuesAreNotCounted()
    {
        Story story(false);
        story.listLease(story.leaseOf("a")).routes({"a"});
        story.add(RoutesFound{{routeTo("batch", "x", false), routeTo("batch", "y", false)}, Source::Scheduler, true});
        for (int time = 0; time <= 10; ++time) {
            renew(story.at(time), "lock", "batch-y");
            story.scrape(
                {.host = "batch-y", .leads = true, .attempts = {time}, .unschedulable = 7, .profile = "batch"});
            story.scrape({.host = "batch-x", .active = 7});
        }
        QCOMPARE(otherOf(story)["leaseEvidence"], "holder");
        QCOMPARE(otherOf(story).value("scheduling")["pendingPeak"], 7);
        QCOMPARE(otherOf(story).value("scheduling")["podsBound"], 10);
        QCOMPARE(story.summary().value("scheduling")["podsBound"], QJsonValue());
    }

    void itShowsInEachOutput()
    {
        Story story;
        tellBatchFailover(story);
        const auto& timeline = story.timeline();
        const auto text = report::toText(analysis::summarize(timeline, timeline.whole()), timeline).simplified();
        VERIFY_CONTAINS(text, "Scheduler batch Profiles batch Lease kube-system/batch, going by the name");
        VERIFY_CONTAINS(text, "Backlog peak 16 pods");
        const auto header = report::Csv(timeline, timeline.whole()).header();
        for (const char* column : {"scheduler.batch.attempt_latency.p99 (seconds)", "throughput_of.batch (pods/s)",
                                   "scheduler.batch.leader_queue.active (pods)", "backlog_of.batch (pods)"})
            VERIFY_CONTAINS(header, column);
        const auto sources = report::sourcesOf(timeline);
        const auto leader =
            std::ranges::find(sources, Target{Source::Scheduler, "batch-b"}, &report::SourceStatus::target);
        QVERIFY(leader != sources.end());
        VERIFY_CONTAINS(leader->detail, "leader of batch");

        QVERIFY(holds("max(otherSchedulers[name=batch].scheduling.podWait.max) < 7s", timeline));
        QVERIFY(!holds("max(otherSchedulers[name=batch].scheduling.podWait.max) < 5s", timeline));
        VERIFY_CONTAINS(verdictOn("max(otherSchedulers[name=bach].scheduling.podWait.max) < 7s", timeline),
                        "no such scheduler");
        QVERIFY(!holds("max(otherSchedulers[name=bach].scheduling.podWait.max) < 7s", timeline));
        QVERIFY(!holds("count(components[scheduler=bach].restarts) == 0", timeline));
    }

    void twoSchedulersOnOneHostGetALeaseOnlyOnEvidence()
    {
        Story story(false);
        auto flagged = routeTo("gpu", "a");
        flagged.lease = "kube-system/second-lock";
        story.listLease(story.leaseOf("a"));
        story.add(RoutesFound{{routeTo("kube-scheduler", "a"), routeTo("batch", "a"), flagged}});
        for (int time = 0; time <= 10; ++time) {
            story.at(time).lease("a").scrape({.host = "a", .leads = true});
            renew(story, "second-lock", "a");
            renew(story, "cloud-controller-manager", "a");
            story.scrape({.host = "batch-a", .leads = true, .attempts = {2 * time}, .profile = "batch"});
            story.scrape({.host = "gpu-a", .leads = true, .attempts = {5 * time}, .profile = "gpu"});
        }
        QCOMPARE(otherOf(story, 0)["lease"], QJsonValue());
        QCOMPARE(otherOf(story, 0)["leaseEvidence"], "none");
        QCOMPARE(otherOf(story, 0)["leader"], "a");
        QCOMPARE(otherOf(story, 0).value("scheduling")["podsBound"], 20);
        QCOMPARE(otherOf(story, 1)["lease"], "kube-system/second-lock");
        QCOMPARE(otherOf(story, 1)["leaseEvidence"], "flag");
        QCOMPARE(otherOf(story, 1).value("scheduling")["podsBound"], 50);
    }

    void aTakeoverShowsWhichLeaseItIs()
    {
        Story story;
        tellBatchFailover(story, "lock");
        QCOMPARE(otherOf(story)["lease"], "kube-system/lock");
        QCOMPARE(otherOf(story)["leaseEvidence"], "takeover");
        QCOMPARE(otherOf(story).value("scheduling")["attemptLatency"]["count"], 120);
    }

    void oneThatStartsDuringTheRunIsCountedFromItsStart()
    {
        Story story(false);
        story.listLease(story.leaseOf("a")).routes({"a"});
        for (int time = 0; time <= 60; ++time) {
            story.at(time).lease("a");
            if (time >= 40)
                renew(story, "batch", "batch-x", 40);
            if (time == 41)
                story.add(RoutesFound{{routeTo("batch", "x", false)}, Source::Scheduler, true});
            if (time >= 41)
                story.scrape({.host = "batch-x",
                              .startedAt = 39,
                              .leads = true,
                              .attempts = {10 * (time - 40)},
                              .profile = "batch"});
        }
        const auto latency = otherOf(story).value("scheduling")["attemptLatency"];
        QCOMPARE(latency["count"], 200);
        QCOMPARE(toText(latency["lowerBounds"]), "[]");
        QCOMPARE(toText(latency["unproved"]), "[]");
    }

    void oneThatIsKnownOnlyByItsProfileLosesNoBinds()
    {
        Story story(false);
        story.listLease(story.leaseOf("a")).routes({"a", "b"});
        for (int time = 0; time <= 10; ++time) {
            story.at(time).lease("a").scrape({.host = "a", .leads = true, .attempts = {time}});
            story.scrape({.host = "b", .leads = true, .attempts = {time < 5 ? 0 : 15}, .profile = "batch"});
        }
        QCOMPARE(otherOf(story).value("scheduling")["podsBound"], 15);
        QCOMPARE(story.summary().value("scheduling")["podsBound"], 10);
        QCOMPARE(matching(story.summary().value("components")).size(), 2);
    }

    void oneThatIsOutOfReachIsStatedOnceAndIsNoGap()
    {
        Story story;
        story.listLease(story.leaseOf("a")).routes({"a"}).alive(Source::Pods);
        story.add(RoutesFound{{routeTo("batch", "x", false), routeTo("batch", "y", false)}, Source::Scheduler, true});
        for (int time = 1; time <= 20; ++time) {
            story.at(time).lease("a").scrape({.host = "a", .leads = true});
            renew(story, "batch", "batch-x");
            story.fail({Source::Scheduler, "batch-x"}, GapCause::Denied)
                .fail({Source::Scheduler, "batch-y"}, GapCause::Denied);
            tellPods(story, {countsOf(story, "batch", 3, 3, 0, 50ms)});
        }
        QCOMPARE(story.gaps(), QStringList());
        const auto batch = otherOf(story);
        QCOMPARE(batch["leader"], "batch-x");
        QCOMPARE(batch["coverage"], 0);
        QCOMPARE(batch["scheduling"]["podsBound"], 60);
        QCOMPARE(batch["scheduling"]["attemptLatency"], QJsonValue());
        auto sources = report::sourcesOf(story.timeline());
        std::erase_if(sources, [](const auto& source) { return !source.target.name.startsWith(u"batch"); });
        QCOMPARE(sources.size(), 1);
        QCOMPARE(sources[0].state, report::SourceStatus::State::Absent);
        QCOMPARE(sources[0].nextStep, "The next step.");
    }

    void podsOrALeaseAloneGiveWhatTheyCanAndAnOperatorsLeaseNothing()
    {
        Story story;
        story.listLease(story.leaseOf("a")).alive(Source::Pods);
        for (int time = 1; time <= 10; ++time) {
            story.at(time).lease("a");
            for (const char* lease :
                 {"gpu-scheduler", "descheduler", "scheduler-plugins-controller", "cilium-operator"})
                renew(story, lease, "some-pod");
            tellPods(story, {countsOf(story, "batch", 3, 3, 0, 50ms)});
        }
        QCOMPARE(matching(story.summary().value("otherSchedulers")).size(), 2);
        const auto batch = otherOf(story, 0);
        QCOMPARE(batch["scheduling"]["podsBound"], 30);
        QCOMPARE(batch["lease"], QJsonValue());
        QCOMPARE(batch["replicas"], QJsonValue());
        const auto gpu = otherOf(story, 1);
        QCOMPARE(gpu["name"], "gpu-scheduler");
        QCOMPARE(gpu["leader"], "some-pod");
        QCOMPARE(gpu["scheduling"]["podsBound"], QJsonValue());
    }
};

LEASELINE_SUITE(OtherSchedulersTest)
#include "tst_otherschedulers.moc"
