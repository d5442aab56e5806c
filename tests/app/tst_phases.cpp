#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QStringEncoder>
#include <QXmlStreamReader>

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// The story runs from 10:00:00 to 10:02:00 UTC on 1 January 2030. `~` stands for a quote.
QByteArray withQuotes(QByteArray text)
{
    return text.replace('~', '"');
}

QByteArray clusterloaderLog(const QByteArray& dayAndHour = "0101 10")
{
    const auto line = [&](const char* time, const char* text) -> QByteArray {
        return withQuotes('I' + dayAndHour + time + "      42 simple_test_executor.go:162] " + text + '\n');
    };
    return line(":00:01.000000", "KubeConfig: token: Zq7xK2mP9vL4nR8sT1wY")
           + line(":00:10.000000", "Step ~[step: 01] create~ started")
           + line(":00:20.000000", "Pods: 3 out of 9 created") + line(":00:40.000000", "Step ~[step: 01] create~ ended")
           + line(":00:50.000000", "Step ~[step: 02] delete~ started")
           + line(":01:30.000000", "Step ~[step: 02] delete~ ended");
}

QByteArray kubeBurnerLog()
{
    const auto line = [](const char* time, const char* text) -> QByteArray {
        return withQuotes(QByteArray("time=~2030-01-01 10:") + time + "~ level=info msg=~" + text
                          + "~ file=~job.go:146~\n");
    };
    return line("00:10", "Triggering job: create") + line("00:40", "Job create took 30s")
           + line("00:50", "Triggering job: delete") + line("01:30", "Finished execution with UUID: 1");
}

QByteArray jobSummary()
{
    return withQuotes(
        "[\n{~timestamp~:~2030-01-01T10:00:10.0004Z~,~endTimestamp~:~2030-01-01T10:00:40Z~,~jobConfig~:{~name~:~create~"
        "}},\n"
        "{~timestamp~:~2030-01-01T10:00:50Z~,~endTimestamp~:~2030-01-01T10:01:30Z~,~jobConfig~:{~name~:~delete~}}]");
}

constexpr auto bothPhases = "create 00:10-00:40, delete 00:50-01:30";

} // namespace

/// Phases, limits and the gate on the objectives, through the real program.
class PhasesTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    Story m_story;
    QString m_path = m_folder.filePath("run.leaseline");
    QString m_errors;

    int run(const QString& command, const QStringList& arguments)
    {
        Leaseline program(QStringList{command, m_path} + arguments, {"TZ=UTC"});
        const int status = program.wait();
        m_errors = program.errors();
        return status;
    }

    int import(const QByteArray& log, const QStringList& more = {})
    {
        return run("mark", QStringList{"--import", writeFile(m_folder.filePath("log"), log)} + more);
    }

    QString phases() const
    {
        QStringList all;
        for (const auto& phase : matching(summaryOf(m_path)["phases"]))
            all << phase["name"].toString() + ' ' + phase["from"].toString().mid(14, 5) + '-'
                       + phase["to"].toString().mid(14, 5);
        return all.join(", ");
    }

private slots:
    void initTestCase() { tellFailover(m_story); }

    void init()
    {
        QFile::remove(m_path);
        m_story.writeTo(m_path);
    }

    void aLogAsPeopleKeepItGivesTheSamePhases_data()
    {
        QTest::addColumn<QByteArray>("log");
        for (const auto& [name, log] : {std::pair("clusterloader2", clusterloaderLog()),
                                        {"kube-burner", kubeBurnerLog()},
                                        {"jobSummary", jobSummary()}}) {
            const auto row = [tool = name](const char* how, const QByteArray& bytes) {
                QTest::addRow("%s, %s", tool, how) << bytes;
            };
            row("clean", log);
            row("Windows line ends", QByteArray(log).replace("\n", "\r\n"));
            row("with a BOM", "\xef\xbb\xbf" + log);
            row("UTF-16",
                QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString::fromUtf8(log)));
            row("no last line end", log.trimmed());
            if (log.startsWith('['))
                continue;
            row("a CI prefix",
                "[2029-05-05T01:02:03.000Z] " + QByteArray(log).replace("\n", "\n[2029-05-05T01:02:03.000Z] "));
            row("colours", QByteArray(log)
                               .replace("\n", "\x1b[0m\n\x1b[1;32m")
                               .replace("level", "\x1b[36mlevel\x1b[0m")
                               .replace("] Step", "] \x1b[1mStep"));
            row("other output",
                QByteArray(log).replace("\n", "\n\xff\xfe" + QByteArray(3 << 20, 'x') + "\nStep \"x\" started\n"));
            row("a container's JSON log",
                "{\"log\":\"" + QByteArray(log).replace('"', "\\\"").replace("\n", "\\n\"}\n{\"log\":\""));
            row("twice", log + log);
        }
    }

    void aLogAsPeopleKeepItGivesTheSamePhases()
    {
        QFETCH(QByteArray, log);
        QVERIFY2(import(log) == 0, qPrintable(m_errors));
        QCOMPARE(phases(), bothPhases);
        QVERIFY(!readFile(m_path).contains("Zq7x") && !m_errors.contains("Zq7x"));
    }

    void importingTwiceAddsNothing()
    {
        const auto log = kubeBurnerLog();
        QCOMPARE(import(log.left(log.indexOf("Finished"))), 0);
        QCOMPARE(phases(), "create 00:10-00:40, delete 00:50-02:00");
        QCOMPARE(import(log), 0);
        const auto before = readFile(m_path);
        QCOMPARE(import(jobSummary()), 0);
        VERIFY_CONTAINS(m_errors, "Added 0 phases. The recording had 2 already.");
        QCOMPARE(readFile(m_path), before);
        QCOMPARE(phases(), bothPhases);
    }

    void twoShortStepsOfOneNameStayTwo()
    {
        const auto step = [](const char* time, const char* what) -> QByteArray {
            return withQuotes(QByteArray("I0101 10:00:") + time + "      42 simple_test_executor.go:162] Step ~sleep~ "
                              + what + '\n');
        };
        const QByteArray first = step("10.000000", "started") + step("10.300000", "ended");
        QCOMPARE(import(first), 0);
        QCOMPARE(import(first + step("10.400000", "started") + step("31.000000", "ended")), 0);
        QCOMPARE(phases(), "sleep 00:10-00:10, sleep 00:10-00:31");
    }

    void theWrongZoneIsNamedAsTheCause()
    {
        // In American Samoa it is still the old year.
        const auto log = clusterloaderLog("1231 23");
        QCOMPARE(import(log), 1);
        VERIFY_CONTAINS(m_errors, "name no time zone, and were read as UTC");
        VERIFY_CONTAINS(m_errors, "--time-zone UTC-11:00");
        QCOMPARE(import(log, {"--time-zone", "Asia/Kathmandu"}), 1);
        VERIFY_CONTAINS(m_errors, "--time-zone UTC-11:00");
        QCOMPARE(phases(), "");
        QCOMPARE(import(log, {"--time-zone", "UTC-11:00"}), 0);
        QCOMPARE(import(log, {"--time-zone", "Pacific/Pago_Pago"}), 0);
        QCOMPARE(phases(), bothPhases);
    }

    void whatIsNoLogIsRefusedWithoutBeingQuoted()
    {
        QCOMPARE(import("token: Zq7xK2mP9vL4nR8sT1wY\n"), 1);
        VERIFY_CONTAINS(m_errors, "--v=2");
        QVERIFY(!m_errors.contains("Zq7x"));
        QCOMPARE(run("mark", {"--import", m_folder.path()}), 1);
        VERIFY_CONTAINS(m_errors, "it is a folder");
        QByteArray many;
        for (int step = 0; step <= 1000; ++step)
            many += clusterloaderLog().replace("create", QByteArray::number(step));
        QCOMPARE(import(many), 1);
        VERIFY_CONTAINS(m_errors, "more than 1,000 phases");
    }

    void aPhaseEndsTheOneBeforeAndIsARange()
    {
        for (const auto& [name, at] : {std::pair("load", "10s"), {"drill", "30s"}, {"load", "70s"}})
            QCOMPARE(run("mark", {name, "--phase", "--at", at}), 0);
        QCOMPARE(phases(), "load 00:10-00:30, drill 00:30-01:10, load 01:10-02:00");
        const auto drill = Leaseline({"summary", m_path, "--json", "--phase", "dr"}).json();
        QCOMPARE(drill["leadershipChanges"].toArray().size(), 1);
        QCOMPARE(drill["scheduling"], summaryOf(m_path).value("phases")[1]["scheduling"]);
        QCOMPARE(run("summary", {"--phase", "load"}), 2);
        VERIFY_CONTAINS(m_errors, "load#2");
        QCOMPARE(run("summary", {"--phase", "load#2", "--require", "count(leadershipChanges) == 0"}), 0);
        QCOMPARE(run("summary", {"--phase", "lod"}), 2);
        QCOMPARE(run("summary", {"--phase", "drill", "--to", "50s"}), 2);
        QCOMPARE(run("export", {"--output", m_path + ".csv"}), 0);
        QVERIFY(readFile(m_path + ".csv").split('\n').at(41).endsWith(",drill"));
        QCOMPARE(run("mark", {"drill", "--remove"}), 0);
        QCOMPARE(phases(), "load 00:10-01:10, load 01:10-02:00");
    }

    void aRecordingOfFormat1TakesPhasesAndHasUnknownVerdicts()
    {
        writeFile(m_path, readFile(fixture("format-1.leaseline")));
        QCOMPARE(run("mark", {"all", "--phase", "--at", "1s"}), 0);
        const auto summary = summaryOf(m_path);
        QVERIFY(summary["podStartup"].isNull());
        QCOMPARE(matching(summary["phases"][0]["objectives"], {{"verdict", "unknown"}}).size(), 3);
        QCOMPARE(run("summary", {"--require-objectives"}), 3);
        VERIFY_CONTAINS(m_errors, "pod-startup is unknown. This recording is from a release that did not measure it.");
        VERIFY_CONTAINS(m_errors, "--require 'objectives[id=ID].verdict == met'");
    }

    void aLimitMustNameAnObjectiveAndATime()
    {
        for (const char* wrong :
             {"pod-startup", "startup=2s", "pod-startup=0", "pod-startup=-1s", "pod-startup=nan", "pod-startup=1,5"})
            QCOMPARE(run("summary", {"--limit", wrong}), 2);
        const auto json =
            Leaseline({"summary", m_path, "--json", "--limit", "pod-startup=1500ms", "--limit", "api-lists=5"}).json();
        QCOMPARE(toText(QJsonArray{json["objectives"][0]["limit"], json["objectives"][1]["limit"],
                                   json["objectives"][2]["limit"]}),
                 "[1.5,1,5]");
    }

    void junitHasACaseForEachObjectiveAndRequirement()
    {
        const auto path = m_folder.filePath("junit.xml");
        const auto cases = [&] {
            QStringList all;
            QXmlStreamReader xml(readFile(path));
            while (!xml.atEnd()) {
                if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"testcase")
                    all << xml.attributes().value("name").toString();
                else if (xml.isStartElement() && xml.attributes().hasAttribute("message"))
                    all.last() += ": " + xml.name().toString();
            }
            return xml.hasError() ? xml.errorString() : all.join('\n');
        };
        QCOMPARE(run("summary", {"--junit", path, "--require", "scheduling.podsBound > 1", "--require",
                                 "scheduling.podsBound < 1"}),
                 3);
        QCOMPARE(cases(), "pod-startup: skipped\napi-single-object: skipped\napi-lists: skipped\nscheduling.podsBound "
                          "> 1\nscheduling.podsBound < 1: failure");
        QCOMPARE(run("summary", {"--junit", path, "--require-objectives"}), 3);
        QCOMPARE(cases(), "pod-startup: failure\napi-single-object: failure\napi-lists: failure");
        QCOMPARE(run("summary", {"--junit", m_path}), 2);
        QCOMPARE(run("summary", {"--junit", m_folder.filePath("none/junit.xml")}), 1);
    }
};

LEASELINE_SUITE(PhasesTest)
#include "tst_phases.moc"
