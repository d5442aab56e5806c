#include "model/report/comparison/comparison.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;

class ComparisonTest : public QObject {
    Q_OBJECT

    using Outcome = report::Difference::Outcome;

    static report::FigureValue atLeast(double value)
    {
        return {value, analysis::Proof::atLeast(analysis::Why::StillWaiting)};
    }
    static report::Difference differenceOf(const char* key, const std::vector<report::FigureValue>& baseline,
                                           const report::FigureValue& run)
    {
        return {*std::ranges::find(report::comparedFigures(), QString(key), &report::ComparedFigure::key), baseline,
                run};
    }

private slots:
    void aChangeIsClearOnlyBeyondTheNoise()
    {
        const auto said = [](const char* key, const std::vector<report::FigureValue>& baseline, double run) {
            return differenceOf(key, baseline, {run}).outcomeText();
        };
        QCOMPARE(said("podStartupP99", {{10}}, 10.9), "no clear change");
        QCOMPARE(said("podStartupP99", {{10}}, 11.5), "worse by 15%");
        QCOMPARE(said("podStartupP99", {{8}, {10}, {12}}, 11.5), "no clear change");
        QCOMPARE(said("podStartupP99", {{8}, {10}, {12}}, 13), "no clear change");
        QCOMPARE(said("podStartupP99", {{8}, {10}, {12}}, 5), "better by 50%");
        QCOMPARE(said("podStartupP99", {{9.9}, {10}, {10.1}}, 10.7), "worse by 7%");
        QCOMPARE(said("throughputMean", {{50}}, 100), "better by 100%");
        QCOMPARE(said("podsCreated", {{500}}, 1000), "higher by 100%");
        QCOMPARE(said("pendingPeak", {{2}}, 4), "no clear change");
        QCOMPARE(said("podStartupP99", {{3}}, 0.01), "better by 99%");
        QCOMPARE(differenceOf("podStartupP99", {{}, {3}}, {3}).baselineText(), "3 s, by 1 of 2 runs");
        QCOMPARE(said("incidents", {{0}}, 1), "worse by 1");
        QCOMPARE(said("apiAvailability", {{1}}, 0.946), "worse by 5.4 points");
        QCOMPARE(differenceOf("podStartupP99", {{26}, {23}, {24}}, {19}).baselineText(), "24 s (23 to 26 s)");
    }

    void aBoundReadsAsABound()
    {
        const auto worse = differenceOf("podWaitMax", {{4}}, atLeast(8));
        QCOMPARE(worse.runText(), "at least 8 s");
        QCOMPARE(worse.differenceText(), "at least +4 s");
        QCOMPARE(worse.outcomeText(), "worse by at least 100%");
        QVERIFY(worse.toJson().value("difference").isNull());
        QCOMPARE(worse.toJson().value("differenceAtLeast"), 4);
        QCOMPARE(differenceOf("podWaitMax", {atLeast(2)}, {14}).outcomeText(), "a bound can't tell");
        QCOMPARE(differenceOf("podWaitMax", {atLeast(8)}, {2}).outcomeText(), "better by at least 75%");
        QCOMPARE(differenceOf("podWaitMax", {atLeast(8)}, atLeast(20)).outcomeText(), "both are only bounds");
    }

    void noTrueValueBehindABoundReversesAVerdict()
    {
        QRandomGenerator random(1);
        int clear = 0;
        for (int round = 0; round < 2000; ++round) {
            std::vector<report::FigureValue> seen;
            std::vector<report::FigureValue> truth;
            for (int run = 2 + random.bounded(3); run > 0; --run) {
                const double value = 1 + random.bounded(20.0);
                const bool isBound = random.bounded(3) == 0;
                seen.push_back(isBound ? atLeast(value) : report::FigureValue{value});
                truth.push_back({value + (isBound ? random.bounded(40.0) : 0)});
            }
            const auto outcome = differenceOf("podWaitMax", {seen.begin() + 1, seen.end()}, seen.front()).outcome();
            if (outcome != Outcome::Better && outcome != Outcome::Worse)
                continue;
            ++clear;
            QCOMPARE(truth.front().value.toDouble()
                         > report::medianOf({truth.begin() + 1, truth.end()}).value.toDouble(),
                     outcome == Outcome::Worse);
        }
        QVERIFY(clear > 300);
    }

    void twoRunsKeepTheReleasedKeys()
    {
        Story story;
        tellFailover(story);
        const auto timeline = std::make_shared<const Timeline>(story.timeline());
        const report::Comparison comparison(
            {{"calm", timeline, {Instant(), Instant(30s)}}, {"all", timeline, timeline->whole()}});
        const auto released = [&](const char* key) {
            const auto all = comparison.toJson().value("differences")[key];
            return toText(
                QJsonArray{all["first"], all["second"], all["difference"], all["lowerBounds"], all["unproved"]});
        };
        QCOMPARE(released("podsBound"), "[900,3600,2700,[],[]]");
        QCOMPARE(released("leaderlessSeconds"), "[0,17,17,[],[]]");
        QCOMPARE(released("drainSeconds"), "[null,23,null,[],[]]");
        QCOMPARE(comparison.toJson().value("runs")[0]["name"], "calm");
        VERIFY_CONTAINS(comparison.toText().simplified(), "Pods bound 900 3,600 +2,700 higher by 2,700");
        VERIFY_CONTAINS(comparison.toText().simplified(), "Longest time without a leader 0 s 17 s +17 s worse by 17 s");
        VERIFY_CONTAINS(comparison.toText().simplified(), "Longest drain of the backlog no failover 23 s – –");
        QCOMPARE(report::Comparison::namesOf({"/a/run.leaseline", "/b/run.leaseline"})[1], "b/run");
    }

    void itSaysWhatChangedAndNothingElse()
    {
        const auto changes = [](const QString& first, const QString& second) {
            return toText(Leaseline({"compare", fixture(first), fixture(second), "--json"}).json().value("changes"));
        };
        QCOMPARE(changes("short-lease.leaseline", "short-lease.leaseline"), "[]");
        VERIFY_CONTAINS(changes("failovers.leaseline", "short-lease.leaseline"), "\"what\":\"the scheduler's Lease\"");
        const auto ofLimit = changes("drills/bottlenecks/scheduler-limit-default.leaseline",
                                     "drills/bottlenecks/controller-limit-lowered.leaseline");
        VERIFY_CONTAINS(ofLimit, "the controller-manager's --kube-api-qps");
        VERIFY_CONTAINS(ofLimit, "the rate of pod creation");
        QVERIFY(!ofLimit.contains("version") && !ofLimit.contains("Lease"));
    }

    void aLighterLoadIsNoWorseThroughput()
    {
        const auto json = Leaseline({"compare", fixture("drills/controls/steady-load.leaseline"),
                                     fixture("drills/controls/compaction.leaseline"), "--json"})
                              .json();
        QCOMPARE(json["differences"]["throughputMean"]["verdict"], "lower");
        const auto limited = Leaseline({"compare", fixture("drills/bottlenecks/controller-limit-default.leaseline"),
                                        fixture("drills/bottlenecks/controller-limit-lowered.leaseline"), "--json"})
                                 .json();
        QCOMPARE(limited["differences"]["throughputMean"]["verdict"], "worse");
    }

    void aRegressionFailsTheGate_data()
    {
        QTest::addColumn<QString>("requirement");
        QTest::addColumn<int>("forBetter");
        QTest::addColumn<int>("forWorse");
        for (const char* limit : {"baseline + 10%", "baseline*1.1", "1.1 * baseline", "baseline + 200ms", "baseline"})
            QTest::newRow(limit) << QString("scheduling.attemptLatency.p99 <= ") + limit << 0 << 3;
        QTest::newRow("lower limit") << "scheduling.throughput.mean >= baseline - 5%" << 0 << 3;
        QTest::newRow("unknown") << "podStartup.p99 <= baseline + 10%" << 3 << 3;
        for (const char* limit : {"baseline + 5s", "baseline + ten%", "baseline - 100%", "2 * baseline + 1"})
            QTest::newRow(limit) << QString("scheduling.podsBound <= ") + limit << 2 << 2;
    }

    void aRegressionFailsTheGate()
    {
        QFETCH(const QString, requirement);
        const auto slow = fixture("client-limit.leaseline");
        const auto fast = fixture("raised-limit.leaseline");
        QTEST(Leaseline({"compare", slow, fast, "--require", requirement}).wait(), "forBetter");
        QTEST(Leaseline({"compare", slow, "--baseline", fast, "--require", requirement}).wait(), "forWorse");
    }

    void severalRunsAreTheBaseline()
    {
        const auto slow = fixture("client-limit.leaseline");
        const auto json = Leaseline({"compare", slow, fixture("raised-limit.leaseline"), fixture("format-1.leaseline"),
                                     "--baseline", slow, "--baseline", fixture("short-lease.leaseline"), "--json"})
                              .json();
        QCOMPARE(matching(json["runs"], {{"isBaseline", true}}).size(), 2);
        QCOMPARE(json["name"], "format-1");
        QCOMPARE(json["earlierRuns"][0]["name"], "raised-limit");
        const auto bound = json["differences"]["podsBound"];
        QCOMPARE(numberIn(bound["first"]),
                 (numberIn(bound["baselineRange"][0]) + numberIn(bound["baselineRange"][1])) / 2);
        QCOMPARE(Leaseline({"compare", slow, "--baseline", slow}).wait(), 2);
        QCOMPARE(Leaseline({"summary", slow, "--require", "scheduling.podsBound > baseline"}).wait(), 2);
    }
};

LEASELINE_SUITE(ComparisonTest)
#include "tst_comparison.moc"
