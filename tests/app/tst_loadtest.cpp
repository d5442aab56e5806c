#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

/// The commands around a load test: wrapping it, marking it and judging it.
class LoadTestTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    FakeCluster m_cluster;
    QString m_kubeconfig = writeFile(m_folder.filePath("kubeconfig"), m_cluster.kubeconfig());

    QString file() const { return m_folder.filePath(QString(QTest::currentTestFunction()) + QTest::currentDataTag()); }
    QStringList wrap(const QString& script, const QStringList& options = {}) const
    {
        return QStringList{"record", "--kubeconfig", m_kubeconfig, "--output", file()} + options
               + QStringList{"--", "sh", "-c", script, LEASELINE_PROGRAM, "--token=hush"};
    }
    QStringList marks() const
    {
        QStringList texts;
        for (const auto& mark : matching(summaryOf(file())["marks"]))
            texts << mark["text"].toString();
        return texts;
    }

private slots:
    void initTestCase() { m_cluster.lead("cp-1"); }

    void recordWrapsACommandAndPassesOnItsStatus()
    {
        const auto before = std::chrono::system_clock::now();
        Leaseline recorder(
            wrap("echo out; echo err >&2; \"$0\" mark \"$LEASELINE_RECORDING\" 'half way'; sleep 1; exit 7"));
        QCOMPARE(recorder.wait(), 7);
        QCOMPARE(recorder.output(), "out\n");
        VERIFY_CONTAINS(recorder.errors(), "Ctrl+C ends it.\nerr\n");
        QCOMPARE(marks(), (QStringList{"start: sh", "half way", "end: sh, status 7"}));
        QVERIFY(!readFile(file()).contains("hush"));

        Leaseline summary({"summary", file(), "--from", "half way", "--to", "end", "--json"});
        const auto range = summary.json().value("range");
        const auto from = *parseRfc3339(range["from"].toString());
        QVERIFY(from > before && *parseRfc3339(range["to"].toString()) - from >= 1s);
        QVERIFY(*parseRfc3339(summaryOf(file()).value("range")["to"].toString())
                > *parseRfc3339(range["to"].toString()));
    }

    void theLastBindsLieBeforeTheEndMark()
    {
        const auto signal = m_folder.filePath("done");
        Leaseline recorder(wrap("echo up >&2; until [ -e '" + signal + "' ]; do sleep 0.01; done"));
        QVERIFY(recorder.waitForError("up\n"));
        m_cluster.pods.put(fakePod("last"));
        m_cluster.startPod("last");
        QTest::qWait(20);
        writeFile(signal, "");
        QCOMPARE(recorder.wait(), 0);
        Leaseline summary({"summary", file(), "--from", "start", "--to", "end", "--json"});
        QCOMPARE(summary.json().value("scheduling")["podsBound"], 1);
    }

    void anInterruptOrTheTimeLimitReachesTheCommand_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<int>("status");
        QTest::newRow("interrupt") << "trap 'exit 5' INT; echo up >&2; for i in $(seq 300); do sleep 0.1; done" << 5;
        QTest::newRow("limit") << "echo up >&2; exec sleep 60" << 128 + SIGTERM;
    }

    void anInterruptOrTheTimeLimitReachesTheCommand()
    {
        QFETCH(QString, script);
        QFETCH(int, status);
        Leaseline recorder(wrap(script, {"--duration", status == 5 ? "1m" : "4s"}));
        QVERIFY(recorder.waitForError("up\n"));
        if (status == 5)
            recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), status);
        QCOMPARE(marks().last(), "end: sh, status " + QString::number(status));
    }

    void marksFromManyProcessesAllArrive()
    {
        Leaseline recorder(
            wrap("for i in $(seq 12); do \"$0\" mark \"$LEASELINE_RECORDING\" \"mark $i\" & done; wait"));
        QCOMPARE(recorder.wait(), 0);
        QCOMPARE(marks().size(), 14);
        QVERIFY2(!recorder.errors().contains("Can't"), qPrintable(recorder.errors()));
    }

    void aRecordingThatIsOverTakesMarksAtAGivenTime()
    {
        Story story;
        tellFailover(story);
        story.writeTo(file());
        for (const char* at : {"30s", "2030-01-01T10:01:00Z"})
            QCOMPARE(Leaseline({"mark", file(), "step", "--at", at}).wait(), 0);
        Leaseline between({"summary", file(), "--from", "step", "--to", "step"});
        QCOMPARE(between.wait(), 0);
        VERIFY_CONTAINS(between.output(), "10:00:30 to 10:01:00 UTC");
        QCOMPARE(Leaseline({"mark", file(), "step", "--remove"}).wait(), 0);
        QCOMPARE(toText(summaryOf(file()).value("marks")), "[]");
    }

    void aRequirementThatFailsGivesThreeAndKeepsTheJsonWhole()
    {
        Story story;
        tellFailover(story);
        story.writeTo(file());
        Leaseline gate({"summary", file(), "--json", "--require", "count(leadershipChanges) == 0", "--require",
                        "nodes.ready > 0"});
        QCOMPARE(gate.wait(), 3);
        QCOMPARE(gate.errors(), "leaseline: FAIL  count(leadershipChanges) == 0  (it is 1; coverage: leases 100%)\n");
        QCOMPARE(matching(gate.json().value("requirements"), {{"holds", true}, {"value", 1}}).size(), 1);
    }
};

LEASELINE_SUITE(LoadTestTest)
#include "tst_loadtest.moc"
