#include "model/feed/filefeed.h"
#include "model/report/comparison/comparison.h"
#include "model/report/formats/csv.h"
#include "model/report/wording/wording.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Recordings of real control planes in format 1, which hold enough for the right answers.
class RealRunsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    std::map<QString, std::shared_ptr<const Timeline>> m_runs;

    Span between(const QString& run, const QString& from, const QString& to) const
    {
        const auto& marks = m_runs.at(run)->marks;
        const auto timeOfMark = [&](const QString& text) {
            return std::ranges::find_if(marks, [&](const Mark& mark) { return mark.text.startsWith(text); })->time;
        };
        return {timeOfMark(from), timeOfMark(to)};
    }

private slots:
    void initTestCase()
    {
        for (const QString name : {"client-limit", "kubeadm-drill", "raised-limit", "short-lease"}) {
            QVERIFY(QFile::copy(fixture(name + ".leaseline"), m_folder.filePath(name)));
            const auto analyzer = feed::loadRecording(m_folder.filePath(name));
            VERIFY_OK(analyzer);
            m_runs[name] = {*analyzer, &(*analyzer)->timeline()};
        }
    }

    void aReplacedStaticPodIsOneGapAndARestart()
    {
        const auto& run = *m_runs.at("kubeadm-drill");
        const auto gaps =
            matching(summaryOf(run, Span{Story::instant(15), Story::instant(40)})["gaps"], {{"source", "scheduler"}});
        QCOMPARE(gaps.size(), 1);
        QCOMPARE(gaps[0]["detail"], "its pod is being replaced");
        VERIFY_NEAR(toSeconds(timeOf(gaps[0]["to"]) - timeOf(gaps[0]["from"])), 12.3, 0.2);
        QCOMPARE(report::headlineOf(run.leadership.changes.at(0)), "Scheduler: restarted on cp-1");
    }

    void anAbsentMetricsServerStaysSoThroughARestartOfTheApiServer()
    {
        const auto gaps = matching(summaryOf(*m_runs.at("kubeadm-drill"))["gaps"], {{"source", "metrics-server"}});
        QCOMPARE(gaps.size(), 1);
        QCOMPARE(gaps[0]["cause"], "not-exposed");
    }

    void aReleaseAfterAFrozenEtcdCountsFromTheLastRenewal()
    {
        const auto changes = matching(summaryOf(*m_runs.at("kubeadm-drill"))["leadershipChanges"],
                                      {{"lease", "kube-system/kube-scheduler"}});
        QCOMPARE(changes.at(0)["missedRenewals"], false);
        VERIFY_NEAR(numberIn(changes.at(0)["leaderlessSeconds"]), 12.27, 0.02);
        QCOMPARE(changes.at(1)["missedRenewals"], true);
        VERIFY_NEAR(numberIn(changes.at(1)["leaderlessSeconds"]), 17.9, 0.02);
    }

    void aShortLeaseThatIsLostUnderLoadIsNoCleanHandover()
    {
        const auto changes =
            matching(summaryOf(*m_runs.at("short-lease"))["leadershipChanges"], {{"kind", "released"}});
        QCOMPARE(changes.size(), 2);
        for (const auto& change : changes) {
            QCOMPARE(change["missedRenewals"], true);
            QCOMPARE(change["leaderlessSeconds"], change["sinceLastRenewalSeconds"]);
        }
    }

    void podsThatStillWaitMakeLowerBounds()
    {
        const Span range{Instant(), Story::instant(200)};
        const auto& run = m_runs.at("short-lease");
        const auto waits = summaryOf(*run, range).value("scheduling")["podWait"];
        QCOMPARE(waits["stillWaiting"], 668);
        QCOMPARE(toText(waits["lowerBounds"]), R"(["p90","p99","max"])");
        // They were created between 71 s and 77 s.
        VERIFY_NEAR(numberIn(waits["p99"]), 128, 2);
        VERIFY_CONTAINS(verdictOn("scheduling.podWait.p99 < 30s", *run, range), "FAIL");
        QVERIFY(holds("scheduling.podWait.p99 > 2m", *run, range));

        const auto& other = m_runs.at("client-limit");
        const auto row = report::Comparison({{"a", other, other->whole()}, {"b", run, range}})
                             .toJson()
                             .value("differences")["podWaitP99"];
        QVERIFY(row["difference"].isNull());
        QCOMPARE(toText(row["lowerBounds"]), R"(["second"])");
    }

    void aLeaderThatDrainsAtItsRateLimitIsHealthyAndPassesItsGates()
    {
        const auto& run = *m_runs.at("client-limit");
        QCOMPARE(toText(summaryOf(run)["findings"]), "[]");
        for (const char* gate : {"count(findings) == 0", "scheduling.podWait.max < 30s", "scheduling.podWait.p99 < 30s",
                                 "count(leadershipChanges) == 1", "max(leadershipChanges.leaderlessSeconds) < 25",
                                 "scheduling.attemptLatency.p50 < 20s", "scheduling.pendingPeak < 2000"})
            QVERIFY2(holds(gate, run), qPrintable(verdictOn(gate, run)));
    }

    void aSlowApiServerIsNoLaggingWatch()
    {
        for (const auto& [name, run] : m_runs)
            QVERIFY2(matching(summaryOf(*run)["gaps"], {{"cause", "lagging"}}).isEmpty(), qPrintable(name));
    }

    void aRangeEndsAtTheNearestSampleAndSaysHowFarThatIs()
    {
        const auto summary = summaryOf(*m_runs.at("raised-limit"), between("raised-limit", "3x", "drained"));
        QCOMPARE(summary["scheduling"]["pendingLast"], 0);
        VERIFY_NEAR(numberIn(summary["range"]["nearestSamples"]["pods"]["toSeconds"]), 0.11, 0.01);
    }

    void theLastScrapeIsNotRepeatedToTheEnd()
    {
        const auto& run = *m_runs.at("raised-limit");
        const report::Csv csv(run, run.whole());
        const auto column = csv.header().split(',').indexOf("api_call_p99.single objects (seconds)");
        QVERIFY(column > 0);
        QVERIFY(!csv.rows(60, 1).split(',').at(column).isEmpty());
        for (qint64 row = 61; row < csv.rowCount(); ++row)
            QCOMPARE(csv.rows(row, 1).split(',').at(column), "");
    }

    void theMeanThroughputHardlyMovesWithTheRange()
    {
        const auto& run = *m_runs.at("client-limit");
        std::vector<double> means;
        for (int second = 32; second < 37; ++second)
            means.push_back(numberIn(
                summaryOf(run, Span{Story::instant(second), run.end}).value("scheduling")["throughput"]["mean"]));
        const auto [least, most] = std::ranges::minmax(means);
        QVERIFY2(most < 1.04 * least, qPrintable(QString("%1 to %2").arg(least).arg(most)));
    }
};

LEASELINE_SUITE(RealRunsTest)
#include "tst_realruns.moc"
