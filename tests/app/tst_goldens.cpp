#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

using namespace leaseline::test;

namespace {

const QStringList goldenRecordings{"client-limit",  "failovers",    "format-1",
                                   "kubeadm-drill", "raised-limit", "short-lease"};

/// One requirement of each kind, so that the goldens hold the grounds of each kind of verdict.
QStringList goldenRequirements()
{
    QStringList arguments;
    for (const char* requirement :
         {"scheduling.podsBound > 100", "scheduling.pendingLast == 0", "scheduling.throughput.mean > 30",
          "scheduling.attemptLatency.p99 < 100ms", "scheduling.podWait.max < 20s", "nodes.ready > 0",
          "count(nodes.withoutUsage) == 0", "max(leadershipChanges.leaderlessSeconds) < 20",
          "max(leadershipChanges.firstBindSeconds) < 1", "count(leadershipChanges[kind=expired]) == 0",
          "count(openOutages) == 0", "count(findings) == 0", "count(findings[id=node-usage-missing]) == 0",
          "count(gaps[source=pods]) == 0", "coverage.scheduler > 0.8"})
        arguments << "--require" << requirement;
    return arguments;
}

/// Pictures depend on the machine's fonts, and the footer on the release.
QString withoutWhatVaries(QString text)
{
    return withoutCharts(text).replace(LEASELINE_VERSION "</footer>", "</footer>");
}

QString firstDifference(const QString& actual, const QString& golden)
{
    const auto actualLines = actual.split('\n');
    const auto goldenLines = golden.split('\n');
    const auto line = std::ranges::mismatch(actualLines, goldenLines).in1 - actualLines.begin();
    return QString("line %1 differs\n  golden: %2\n  actual: %3")
        .arg(QString::number(line + 1), goldenLines.value(line, "(end)"), actualLines.value(line, "(end)"));
}

} // namespace

/// Pins every text output of the real program, byte for byte, on recordings of real control planes.
/// With LEASELINE_UPDATE_GOLDENS=1 it writes tests/goldens anew.
class GoldensTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QString recording(const QString& name) const { return m_folder.filePath(name + ".leaseline"); }

private slots:
    void initTestCase()
    {
        for (const auto& name : goldenRecordings)
            writeFile(recording(name), readFile(fixture(name + ".leaseline")));
    }

    void outputIsUnchanged_data()
    {
        QTest::addColumn<QStringList>("arguments");
        const auto add = [](const QString& golden, const QStringList& arguments) {
            QTest::newRow(qPrintable(golden)) << arguments;
        };
        const auto addFile = [&](const QString& golden, const QStringList& arguments) {
            add(golden, arguments + QStringList{"--output", m_folder.filePath(QString(golden).replace('/', '-'))});
        };
        for (const auto& name : goldenRecordings) {
            const QStringList summary{"summary", recording(name)};
            const auto judgedPart = summary + QStringList{"--from", "30s", "--to", "70s"} + goldenRequirements();
            for (const auto& [extension, flag] :
                 {std::pair(".txt", QStringList()), {".json", {"--json"}}, {".md", {"--markdown"}}}) {
                add(name + "/summary" + extension, summary + goldenRequirements() + flag);
                add(name + "/part" + extension, judgedPart + flag);
            }
            addFile(name + "/report.html", {"export", recording(name)});
            addFile(name + "/report.md", {"export", recording(name), "--format", "report"});
            addFile(name + "/series.csv", {"export", recording(name)});
        }
        for (const auto& [first, second] : {std::pair<QString, QString>("client-limit", "raised-limit"),
                                            {"short-lease", "kubeadm-drill"},
                                            {"failovers", "format-1"}}) {
            const QStringList compare{"compare", recording(first), recording(second)};
            add(first + "/compare.txt", compare);
            add(first + "/compare.json", compare + QStringList("--json"));
            add(first + "/compare-start.txt", compare + QStringList{"--to", "15s"});
            addFile(first + "/compare.md", compare);
        }
    }

    void outputIsUnchanged()
    {
        QFETCH(const QStringList, arguments);
        Leaseline program(arguments);
        const int status = program.wait();
        QVERIFY2(status == 0 || status == 3, qPrintable(program.errors()));
        const auto actual =
            withoutWhatVaries(arguments.contains("--output") ? readFile(arguments.last()) : program.output());

        const QString path = LEASELINE_SOURCE_DIR "/tests/goldens/" + QString(QTest::currentDataTag());
        if (qEnvironmentVariableIsSet("LEASELINE_UPDATE_GOLDENS"))
            writeFile(path, actual.toUtf8());
        const auto golden = QString::fromUtf8(readFile(path));
        QVERIFY2(actual == golden, qPrintable(firstDifference(actual, golden)));
    }
};

LEASELINE_SUITE(GoldensTest)
#include "tst_goldens.moc"
