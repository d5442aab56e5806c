#include "model/report/formats/summarytext.h"
#include "model/report/wording/wording.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

class SummaryTest : public QObject {
    Q_OBJECT

private slots:
    void tellsAFailover()
    {
        Story story;
        tellFailover(story);
        const auto summary = story.summary();
        QCOMPARE(summary["leadershipChanges"].toArray(),
                 QJsonArray({QJsonObject{{"lease", "kube-system/kube-scheduler"},
                                         {"at", "2030-01-01T10:00:57.000Z"},
                                         {"kind", "expired"},
                                         {"from", "cp-1"},
                                         {"to", "cp-2"},
                                         {"leaderlessSeconds", 17},
                                         {"sinceLastRenewalSeconds", 17},
                                         {"uncertaintySeconds", QJsonValue()},
                                         {"byOurClock", false},
                                         {"missedRenewals", false},
                                         {"lowerBounds", QJsonArray()},
                                         {"unproved", QJsonArray()},
                                         {"firstBindSeconds", 0},
                                         {"bindStallSeconds", 17},
                                         {"backlogPeak", 487},
                                         {"drainSeconds", 23},
                                         {"longestWaitSeconds", 0.01},
                                         {"standby", "warm"},
                                         {"standbyMemoryBytes", 128 << 20}}}));
        QCOMPARE(story.findings(), QStringList());
        QCOMPARE(story.gaps(),
                 (QStringList{"metrics-server metrics-server http-error 15-30", "scheduler cp-1 unreachable 41-open"}));
        QCOMPARE(
            toText(summary["coverage"]),
            R"({"api-server":1,"controller-manager":0,"etcd":0,"leases":1,"metrics-server":0.875,"nodes":1,"pods":1,"scheduler":0.8666})");
        QCOMPARE(toText(summary["nodes"]), R"({"ready":1,"total":1,"withoutUsage":[]})");
        const auto scheduling = summary["scheduling"];
        QCOMPARE(scheduling["podsBound"], 3600);
        QCOMPARE(scheduling["pendingPeak"], 487);
        QCOMPARE(scheduling["pendingLast"], 7);
        QCOMPARE(toText(scheduling["throughput"]),
                 R"({"lowerBounds":[],"max":50,"mean":30,"p50":30,"p90":50,"p99":50,"unproved":[]})");
        const auto text =
            report::toText(analysis::summarize(story.timeline(), story.timeline().whole()), story.timeline());
        VERIFY_CONTAINS(text, "10:00:57  Scheduler: cp-1 → cp-2\n            lease expired · 17 s without a leader");
        VERIFY_CONTAINS(text, "Pods bound        3,600\n");
    }

    void rangesSideBySideCountEachPodOnce()
    {
        Story story;
        tellFailover(story);
        const auto before = story.summary(Span{Instant(), Story::instant(20.5)});
        const auto after = story.summary(Span{Story::instant(20.5), story.timeline().end});
        QCOMPARE(before["scheduling"]["podsBound"], 600);
        QCOMPARE(after["scheduling"]["podsBound"], 3000);
        QCOMPARE(before["leadershipChanges"].toArray().size(), 0);
        QVERIFY(before["nodes"]["withoutUsage"].isNull());
    }

    void whatIsUnknownIsNullAndNeverZero()
    {
        const auto summary = Story().at(10).summary();
        QCOMPARE(toText(summary["scheduling"]),
                 R"({"attemptLatency":null,"lowerBounds":[],"pendingLast":null,"pendingPeak":null,"podWait":null,)"
                 R"("podsBound":null,"podsCreated":null,"throughput":null,"unproved":[]})");
        QCOMPARE(toText(summary["nodes"]), R"({"ready":null,"total":null,"withoutUsage":null})");
        QVERIFY(summary["cluster"]["version"].isNull());
        QCOMPARE(summary["coverage"]["pods"], 0);
    }

    void throughputKeepsAStallAndLeavesOutIdleSteps()
    {
        Story story;
        story.alive(Source::Pods);
        for (int second = 1; second <= 60; ++second) {
            const bool stalled = second > 5 && second <= 15;
            story.at(second).pods(second <= 5 ? 40 : 0, {stalled ? 9 : 0, 7});
        }
        QCOMPARE(toText(story.summary().value("scheduling")["throughput"]),
                 R"({"lowerBounds":[],"max":40,"mean":13.33,"p50":0,"p90":40,"p99":40,"unproved":[]})");
    }

    void replayedBindsGoIntoTotalsOnly()
    {
        Story story;
        story.alive(Source::Pods);
        for (int second = 1; second <= 30; ++second) {
            story.at(second);
            if (second == 11)
                story.fail(Target::only(Source::Pods), GapCause::Unreachable, 10);
            if (second == 20)
                story.alive(Source::Pods);
            if (second == 21)
                story.add(PodsCounted{.from = Story::instant(20), .schedulers = {{.replayedBinds = 330}}});
            if (second <= 10 || second > 21)
                story.pods(30);
        }
        const auto scheduling = story.summary().value("scheduling");
        QCOMPARE(scheduling["podsBound"], 900);
        QCOMPARE(scheduling["podWait"]["count"], 570);
        QCOMPARE(scheduling["throughput"]["max"], 30);
        VERIFY_CONTAINS(
            report::toText(analysis::summarize(story.timeline(), story.timeline().whole()), story.timeline()),
            "at least 900");
    }

    void theQuietOfASilentWatchIsWithdrawn()
    {
        Story story;
        story.alive(Source::Pods).at(1).pods(30);
        for (int second = 2; second <= 15; ++second)
            story.at(second).pods(0, {5});
        story.fail(Target::only(Source::Pods), GapCause::Timeout, 1);
        QCOMPARE(story.timeline().series(metric::throughput, "bound").points().size(), 1);
        QVERIFY(story.timeline().family(metric::podWait).lulls.empty());
        QVERIFY(story.summary().value("scheduling")["pendingLast"].isNull());
        QCOMPARE(toText(story.summary().value("scheduling")["throughput"]),
                 R"({"lowerBounds":["mean"],"max":null,"mean":2,"p50":null,"p90":null,"p99":null,"unproved":[]})");
    }

    void aNodeWithoutUsageHasNoDataAndABusyOneIsNotClamped()
    {
        Story story;
        NodesSeen nodes{true};
        for (const char* name : {"a", "b", "c"})
            nodes.nodes.push_back({.name = name, .ready = true, .controlPlane = true, .cpuCores = 2, .memoryBytes = 8});
        story.add(nodes).at(1).add(
            UsageSampled{.controlPlane = {{"a", 3, 1}, {"b", 1, 1}}, .reporting = 2, .missing = QStringList("c")});
        const auto& timeline = story.timeline();
        QCOMPARE(timeline.series(metric::nodeCpu, "a").valueAt(timeline.end), 1.5);
        QVERIFY(timeline.series(metric::nodeCpu, "c").points().empty());
        QCOMPARE(report::labelOf(timeline.family(metric::nodeCpu).lulls.at(0), metric::nodeCpu), "no data for c");
        QCOMPARE(toText(story.summary().value("nodes")["withoutUsage"]), R"(["c"])");
    }
};

LEASELINE_SUITE(SummaryTest)
#include "tst_summary.moc"
