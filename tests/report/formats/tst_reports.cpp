#include "model/report/formats/clusterloader.h"
#include "model/report/formats/csv.h"
#include "model/report/formats/summarydocument.h"
#include "model/report/formats/summarytext.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QTextDocument>

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// For rows without a comma in a cell.
QString cellOf(const report::Csv& csv, qint64 row, const QString& column)
{
    const auto place = QString(csv.header()).trimmed().split(',').indexOf(column);
    return place < 0 ? "no such column" : QString(csv.rows(row, 1)).chopped(1).section(',', place, place);
}

} // namespace

class ReportsTest : public QObject {
    Q_OBJECT

    Story m_story;

private slots:
    void initTestCase() { tellFailover(m_story); }

    void csvHasUnitsAndLeavesGapsEmpty()
    {
        const report::Csv csv(m_story.timeline(), m_story.timeline().whole());
        QCOMPARE(csv.rowCount(), 121);
        QCOMPARE(csv.rows(0, 50) + csv.rows(50, 500), csv.rows(0, 121));
        QCOMPARE(cellOf(csv, 20, "time (UTC)"), "2030-01-01T10:00:20.000Z");
        QCOMPARE(cellOf(csv, 20, "leader"), "cp-1");
        QCOMPARE(cellOf(csv, 20, "scheduler_memory.cp-3 (bytes)"), "134217728");
        for (qint64 second = 1; second <= 120; ++second) {
            QCOMPARE(cellOf(csv, second, "attempt_latency.p99 (seconds)").isEmpty(), second > 40 && second < 57);
            QCOMPARE(cellOf(csv, second, "node_cpu.cp-1 (share of allocatable)"),
                     second >= 15 && second < 30 ? "" : "0.25");
        }
        QCOMPARE(cellOf(csv, 50, "throughput.bound (pods/s)"), "0");
        QCOMPARE(cellOf(csv, 50, "backlog.pending (pods)"), "307");
        QCOMPARE(cellOf(csv, 50, "leader"), "");
        QCOMPARE(cellOf(csv, 50, "gaps"), "\"cp-1: unreachable\"");

        qsizetype series = 0;
        for (const auto& [metric, family] : m_story.timeline().families)
            series += std::ssize(family.series);
        auto names = QString(csv.header()).split(',');
        names.removeDuplicates();
        QCOMPARE(names.size(), series + 7);
    }

    void csvOfAShortRangeHasARowAndTheMarkThatStartsIt()
    {
        Story story;
        story.at(20).mark(10.2, "start");
        const report::Csv csv(story.timeline(), {Story::instant(10.2), Story::instant(10.8)});
        QCOMPARE(csv.rowCount(), 1);
        QCOMPARE(cellOf(csv, 0, "marks"), "start");
    }

    void csvSaysWhichValuesAreOnlyBounds()
    {
        Story story;
        story.routes({"a"}).scrape({"a", -1000, true, {1, 0, 0}}).at(1).scrape({"a", -1000, true, {96, 0, 5}});
        const report::Csv csv(story.timeline(), story.timeline().whole());
        QCOMPARE(cellOf(csv, 1, "above_top_bucket"), "attempt_latency.p99");
    }

    void noCellIsAFormula()
    {
        Story story;
        story.listLease(story.leaseOf("=cmd")).at(4).mark(1, "+1").mark(2, "@x;-2").mark(3, "\"=a\"");
        const report::Csv csv(story.timeline(), story.timeline().whole());
        QCOMPARE(cellOf(csv, 1, "leader"), "'=cmd");
        QCOMPARE(cellOf(csv, 1, "marks"), "'+1");
        QCOMPARE(cellOf(csv, 2, "marks"), "\"'@x;'-2\"");
        QCOMPARE(cellOf(csv, 3, "marks"), "\"'\"\"=a\"\"\"");
    }

    void markdownKeepsForeignTextAsText()
    {
        const QString hostile = "a|b *c* <img src=x> [d](e) `f` \\ @all #1 https://example.com";
        Story story;
        tellFailover(story);
        story.mark(3, hostile);
        const auto markdown = toMarkdown(
            report::documentOf(analysis::summarize(story.timeline(), story.timeline().whole()), story.timeline()));
        for (const char* text :
             {"# Control plane of story\n", "- Changes of leader: **1** (it left 17 s without a leader)",
              "| 10:00:40.0 | 17 s |", "| scheduler | 86.6% |",
              "| 10:00:15 | 10:00:30 | metrics-server unavailable for 15 s |"})
            VERIFY_CONTAINS(markdown, text);

        QTextDocument rendered;
        rendered.setMarkdown(markdown);
        VERIFY_CONTAINS(rendered.toPlainText().remove(QChar(0x2060)), hostile);
        QVERIFY(!rendered.toHtml().contains("<a ") && !rendered.toHtml().contains("<img"));
    }

    void timesHaveADateOnceTheyCouldBeOfEitherDay()
    {
        Story story;
        const auto text = [&] {
            return report::toText(analysis::summarize(story.timeline(), story.timeline().whole()), story.timeline());
        };
        story.at(1).mark(1, "begin").sleepUntil(86000).at(86399);
        VERIFY_CONTAINS(text(), "\n  10:00:01  begin\n");
        story.at(86402).mark(86401, "again");
        VERIFY_CONTAINS(text(), "\n  01 Jan 10:00:01  begin\n  02 Jan 10:00:01  again\n");
        VERIFY_CONTAINS(text(), "2030-01-01 10:00:00 to 2030-01-02 10:00:02 UTC");
    }

    void clusterloaderFilesCoverBothLeaders()
    {
        const auto made = report::clusterloaderFilesOf(m_story.timeline(), m_story.timeline().whole(), "load");
        VERIFY_OK(made);
        const auto json = [&](const char* kind) {
            return QJsonValue(
                QJsonDocument::fromJson(made->files.at(kind + QString("_load_2030-01-01T10:02:00Z.json"))).object());
        };
        const auto latencies = json("SchedulingMetrics");
        // 3,120 of the 3,600 attempts took up to 10 ms, and the story's phases take a tenth of that, or ten times.
        QCOMPARE(latencies["schedulingLatency"]["Perc50"], std::llround(1e6 * 1800 / 3120));
        QCOMPARE(latencies["e2eSchedulingLatency"]["Perc99"], std::llround(1e8 * (1 + (3564.0 - 3120) / 480)));
        QCOMPARE(toText(latencies["preemptionEvaluationLatency"]), "{\"Perc50\":0,\"Perc90\":0,\"Perc99\":0}");
        const auto points = latencies["frameworkExtensionPointDuration"];
        QCOMPARE(points.toObject().size(), 11);
        QCOMPARE(points["Bind"], latencies["schedulingLatency"]);
        QCOMPARE(points["PostFilter"]["Perc99"], 0);
        QCOMPARE(toText(json("SchedulingThroughput")), "{\"max\":50,\"perc50\":30,\"perc90\":50,\"perc99\":50}");
        const QString isOld = " is left out, as this recording is from a release that did not measure it.";
        QCOMPARE(made->warnings, (QStringList{"The leader's metrics cover 86.6% of the range.",
                                              "PodStartupLatency" + isOld, "APIResponsivenessPrometheus" + isOld}));
    }

    void clusterloaderFailsOnWhatIsUnknown()
    {
        const auto errorOf = [](const Story& story, double from, double to) {
            const auto made =
                report::clusterloaderFilesOf(story.timeline(), {Story::instant(from), Story::instant(to)}, "load");
            return made ? QString() : made.error().message;
        };
        VERIFY_CONTAINS(errorOf(m_story, 42, 55), "the leader's metrics were never read");
        VERIFY_CONTAINS(errorOf(m_story, 1, 3), "Throughput is unknown");
        Story story;
        Scheduler leader{.host = "a", .leads = true, .attempts = {1, 0, 0}, .timesPhases = false};
        story.routes({"a"}).scrape(leader).at(1).scrape(leader).at(2);
        VERIFY_CONTAINS(errorOf(story, 0, 1), "not seen to schedule a pod");
        leader.attempts[0] = 9;
        VERIFY_CONTAINS(errorOf(story.scrape(leader), 0, 2), "lack the algorithm histogram");
    }
};

LEASELINE_SUITE(ReportsTest)
#include "tst_reports.moc"
