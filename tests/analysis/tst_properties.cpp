#include "model/report/verdicts/requirement.h"
#include "tests/support/json.h"
#include "tests/support/stories/generatedrun.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;

/// What must hold for any run, tried on runs that are generated from seeds.
class PropertiesTest : public QObject {
    Q_OBJECT

    using Fault = GeneratedRun::Fault;
    static constexpr std::array sources{Source::Leases, Source::Pods,      Source::Scheduler,
                                        Source::Nodes,  Source::ApiServer, Source::MetricsServer};

    static QStringList longestWaitsAndOutages()
    {
        return {"scheduling.podWait.max", "max(leadershipChanges.leaderlessSeconds)",
                "max(leadershipChanges[lease=kube-system/kube-scheduler].longestWaitSeconds)",
                "max(leadershipChanges[lease=kube-system/kube-scheduler].bindStallSeconds)",
                "max(leadershipChanges[lease=kube-system/kube-controller-manager].leaderlessSeconds)"};
    }

    /// For each figure, the limits that its true value just misses. For a figure that has none, any limit.
    static QStringList failingLimits(const QStringList& figures, const Timeline& truth, bool bothWays)
    {
        const auto summary = analysis::summarize(truth, truth.whole());
        QStringList limits;
        for (const auto& figure : figures) {
            const auto known = report::FigurePath::parse(figure)->valueIn(summary, truth);
            const double value = known.value.toDouble();
            // The leader's samples and the watch's events differ a little in what they measure.
            const double margin = figure.startsWith("count") ? 0.5 : 0.1 * value + 0.01;
            limits << QString("%1 < %2").arg(figure).arg(value - margin);
            if (bothWays && known.proof.isExact())
                limits << QString("%1 > %2").arg(figure).arg(value + margin);
        }
        return limits;
    }

    static QStringList passing(const QStringList& requirements, const Timeline& timeline)
    {
        const auto summary = analysis::summarize(timeline, timeline.whole());
        QStringList verdicts;
        for (const auto& text : requirements) {
            if (const auto verdict = report::Requirement::parse(text)->judge(summary, timeline); verdict.holds)
                verdicts << verdict.toText();
        }
        return verdicts;
    }

    /// Those whose id and target the other run has not.
    static QStringList addedFindings(const Story& story, const Story& truth)
    {
        auto added = story.findings();
        added.removeIf(
            [&](const QString& line) { return !truth.findings().filter(line.section(' ', 0, 1)).isEmpty(); });
        return added;
    }

    /// One seed for each fault, or as many as LEASELINE_SEEDS says.
    static void addSeeds()
    {
        QTest::addColumn<quint32>("seed");
        for (quint32 seed = 0; seed < quint32(std::max(8, qEnvironmentVariableIntValue("LEASELINE_SEEDS"))); ++seed)
            QTest::addRow("%u", seed) << seed;
    }

private slots:
    void aWellObservedRunProvesItsFigures_data() { addSeeds(); }
    void aWellObservedRunProvesItsFigures()
    {
        QFETCH(quint32, seed);
        const GeneratedRun run(seed);
        const auto story = run.record();
        const auto fault = run.fault();
        const QStringList expected = fault == Fault::Stall ? QStringList("scheduling-stalled")
                                     : fault == Fault::LateRenewal || fault == Fault::ControllerManagerDies
                                         ? QStringList("lease-at-risk")
                                         : QStringList();
        QStringList found;
        for (const auto& line : story->findings())
            found << line.section(' ', 0, 0);
        QCOMPARE(found, expected);
        QCOMPARE(story->gaps().filter("lagging"), QStringList());
        const QStringList gates{"scheduling.podWait.max < 30", "scheduling.podWait.p99 < 30", "count(findings) < 2",
                                "max(leadershipChanges[lease=kube-system/kube-scheduler].leaderlessSeconds) < 25",
                                "scheduling.pendingPeak < 1000"};
        for (const auto& gate : gates) {
            const bool mustHold = fault != Fault::KillForGood || gate.startsWith("count");
            QVERIFY2(!mustHold || holds(gate, story->timeline()), qPrintable(verdictOn(gate, story->timeline())));
        }
        QCOMPARE(holds("max(leadershipChanges.leaderlessSeconds) < 25", story->timeline()),
                 fault != Fault::KillForGood && fault != Fault::ControllerManagerDies);
    }

    void hidingASourceNeverTurnsAFailureIntoAPass_data() { addSeeds(); }
    void hidingASourceNeverTurnsAFailureIntoAPass()
    {
        QFETCH(quint32, seed);
        const GeneratedRun run(seed);
        const auto truth = run.record();
        const auto limits = failingLimits(
            longestWaitsAndOutages()
                + QStringList{"scheduling.podsBound", "scheduling.pendingPeak", "scheduling.pendingLast",
                              "scheduling.podWait.p50", "scheduling.podWait.p99", "scheduling.attemptLatency.p99",
                              "scheduling.throughput.mean", "scheduling.throughput.p50", "count(leadershipChanges)",
                              "count(findings[id=scheduling-stalled])", "nodes.ready"},
            truth->timeline(), true);
        QCOMPARE(passing(limits, truth->timeline()), QStringList());
        for (const auto source : sources) {
            const auto story = run.record({.hidden = source});
            const auto added =
                limits + QStringList(truth->findings().isEmpty() ? "count(findings) < 0" : "count(findings) == 0");
            QCOMPARE(passing(added, story->timeline()).join(nameOf(source)), "");
        }
    }

    void hidingAStretchShortensNoWaitAndAddsNoFinding_data() { addSeeds(); }
    void hidingAStretchShortensNoWaitAndAddsNoFinding()
    {
        QFETCH(quint32, seed);
        QRandomGenerator random(seed);
        const GeneratedRun run(seed);
        const auto truth = run.record();
        const auto limits = failingLimits(longestWaitsAndOutages(), truth->timeline(), false);
        for (const auto source : {Source::Leases, Source::Leases, Source::Pods, Source::Pods, Source::Scheduler,
                                  Source::Scheduler, Source::Nodes, Source::ApiServer}) {
            const double from = std::max(0.0, run.faultTime() - 25 + random.bounded(50.0));
            const View view{
                .hidden = source, .from = from, .to = from + 1 + random.bounded(random.bounded(4) == 0 ? 100.0 : 30.0)};
            const auto story = run.record(view);
            const auto wrong = passing(limits, story->timeline()) + addedFindings(*story, *truth);
            QVERIFY2(wrong.isEmpty(), qPrintable(QString("%1 hidden from %2 to %3: %4")
                                                     .arg(nameOf(source))
                                                     .arg(view.from)
                                                     .arg(view.to)
                                                     .arg(wrong.join("; "))));
        }
    }

    void delayingOrBunchingChangesNoTotalAndAddsNoFinding_data() { addSeeds(); }
    void delayingOrBunchingChangesNoTotalAndAddsNoFinding()
    {
        QFETCH(quint32, seed);
        QRandomGenerator random(seed);
        const GeneratedRun run(seed);
        const auto truth = run.record();
        const double from = run.faultTime() - 15 + random.bounded(30.0);
        const double pause = 0.5 + random.bounded(20.0);
        const double period = 1 + random.bounded(5.0);
        const auto paused = [=](double sent) {
            return sent >= from && sent < from + pause ? from + pause : sent + 0.002;
        };
        const std::map<QString, std::function<double(Source, double)>> links{
            {"a pause", [=](Source, double sent) { return paused(sent); }},
            {"a pause of the pods",
             [=](Source source, double sent) { return source == Source::Pods ? paused(sent) : sent + 0.002; }},
            {"a pause of the Leases",
             [=](Source source, double sent) { return source == Source::Leases ? paused(sent) : sent + 0.002; }},
            {"bunches",
             [=](Source, double sent) {
                 return sent < 105 ? period * std::ceil((sent + 0.002) / period) : std::max(sent + 0.002, 105 + period);
             }},
            {"a queue that grows and drains",
             [=](Source, double sent) { return sent + 0.002 + std::max(0.0, pause - std::abs(sent - 50) / 2); }},
            {"a long way", [=](Source, double sent) { return sent + period / 1.5; }},
        };
        const auto totalsOf = [](const Story& story) {
            const auto summary = story.summary();
            return toText(summary["scheduling"]["podsBound"]) + ' '
                   + QString::number(summary["leadershipChanges"].toArray().size());
        };
        for (const auto& [name, arrival] : links) {
            const auto story = run.record({arrival});
            QCOMPARE(name + ": " + totalsOf(*story), name + ": " + totalsOf(*truth));
            QVERIFY2(addedFindings(*story, *truth).isEmpty(), qPrintable(QString("%1 (%2, %3, %4): %5")
                                                                             .arg(name)
                                                                             .arg(from)
                                                                             .arg(pause)
                                                                             .arg(period)
                                                                             .arg(story->findings().join("; "))));
        }
    }

    void theCountsOfTouchingRangesAddUp_data() { addSeeds(); }
    void theCountsOfTouchingRangesAddUp()
    {
        QFETCH(quint32, seed);
        QRandomGenerator random(seed);
        const GeneratedRun run(seed);
        const auto story = run.record({.hidden = seed % 3 == 0 ? std::optional(Source::Pods) : std::nullopt});
        const auto countsIn = [&](Instant from, Instant to) {
            const auto summary = story->summary(Span{from, to});
            const auto figures = summary["scheduling"];
            return std::array{figures["podsBound"].toInt(), figures["podWait"]["count"].toInt(),
                              figures["attemptLatency"]["count"].toInt(),
                              int(summary["leadershipChanges"].toArray().size())};
        };
        const auto& changes = story->timeline().leadership.changes;
        for (int trial = 0; trial < 8; ++trial) {
            const auto middle = trial == 0 && !changes.empty() ? changes.front().at
                                : trial == 1                   ? Story::instant(40)
                                                               : Story::instant(10 + random.bounded(70.0));
            const Instant from(fromSeconds(random.bounded(toSeconds(middle.time_since_epoch()))));
            const auto to = middle + fromSeconds(random.bounded(40.0));
            auto sums = countsIn(from, middle);
            std::ranges::transform(sums, countsIn(middle, to), sums.begin(), std::plus());
            QCOMPARE(sums, countsIn(from, to));
        }
    }
};

LEASELINE_SUITE(PropertiesTest)
#include "tst_properties.moc"
