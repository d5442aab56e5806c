#include "model/analysis/causes/incidents/incidents.h"
#include "model/analysis/fold/analyzer.h"
#include "model/recording/reader.h"
#include "model/report/causes/causenews.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QDir>

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// LEASELINE_DRILLS names another seed's folder, to try a changed analysis on recordings that were kept.
QString folderOfDrills()
{
    return qEnvironmentVariable("LEASELINE_DRILLS", fixture("drills")) + '/';
}

/// A drill's recording, folded one observation at a time as in a live run.
class Replay {
public:
    explicit Replay(const QString& drill, const QString& home = folderOfDrills())
    {
        const QTemporaryDir folder;
        const QString path = home + drill + ".leaseline";
        if (!QFile::copy(path, folder.filePath("copy")))
            qFatal("Can't copy %s", qPrintable(path));
        const auto reader = recording::Reader::open(folder.filePath("copy"));
        if (!reader)
            qFatal("%s", qPrintable(reader.error().message));
        for (auto batch = (*reader)->read(); batch && !batch->empty(); batch = (*reader)->read()) {
            for (const auto& observation : *batch) {
                m_analyzer.add(observation);
                if (std::holds_alternative<Tick>(observation.fact))
                    look();
            }
        }
        look();
    }

    const Timeline& timeline() const { return m_analyzer.timeline(); }

    /// When `record` would have printed each id first.
    std::map<QString, WallTime> told;
    /// The causes that the list of incidents had at some time, and then no longer.
    QStringList withdrawn;

private:
    void look()
    {
        for (const auto& [time, line] : m_news.take(timeline()))
            told.try_emplace(line.section(' ', 1, 1).chopped(1), timeline().clock.at(timeline().end));
        QStringList causes;
        for (const auto& incident : analysis::incidentsIn(timeline(), {Instant(), timeline().end}))
            causes << analysis::causeIds.at(size_t(incident.cause));
        for (const auto& before : std::exchange(m_causes, causes))
            withdrawn += causes.contains(before) ? QStringList() : QStringList(before);
    }

    analysis::Analyzer m_analyzer;
    report::CauseNews m_news;
    QStringList m_causes;
};

/// `process-exited on cp-2`, sorted.
QStringList idsAndTargets(const QList<QJsonObject>& causes)
{
    QStringList all;
    for (const auto& each : causes)
        all << each["id"].toString() + " on " + each["target"].toString();
    all.sort();
    return all;
}

} // namespace

/// The diagnosis of real faults, from the recordings that `tests/drills/diagnosis` keeps.
class DrillsTest : public QObject {
    Q_OBJECT

private slots:
    void namesWhatTheDrillCausedAndNothingElse_data()
    {
        QTest::addColumn<QJsonObject>("truth");
        for (const QString group : {"bottlenecks", "incidents", "pairs", "controls"}) {
            const auto truths = QJsonDocument::fromJson(readFile(folderOfDrills() + group + ".json")).object();
            QVERIFY(!truths.isEmpty());
            for (const auto& name : truths.keys())
                QTest::newRow(qPrintable(group + '/' + name)) << truths[name].toObject();
        }
    }

    void namesWhatTheDrillCausedAndNothingElse()
    {
        QFETCH(QJsonObject, truth);
        const Replay replay(QTest::currentDataTag());
        const auto summary = summaryOf(replay.timeline());
        const auto caused = matching(truth["causes"]);
        auto answers = matching(summary["bottlenecks"]);
        qsizetype changesExplained = 0;
        for (const auto& incident : matching(summary["incidents"])) {
            answers << incident["cause"].toObject();
            changesExplained += matching(incident["steps"], {{"kind", "leadership-change"}}).size();
        }
        QCOMPARE(idsAndTargets(answers).join(", "), idsAndTargets(caused).join(", "));
        QCOMPARE(changesExplained, summary["leadershipChanges"].toArray().size());

        auto passing =
            truth["parts"].toVariant().toStringList() + (caused.isEmpty() ? QStringList() : QStringList("unknown"));
        for (const auto& id : replay.withdrawn)
            QVERIFY2(passing.contains(id), qPrintable(id + " flickered"));
        for (const auto& cause : caused) {
            const auto id = cause["id"].toString();
            passing << id;
            QVERIFY2(replay.told.contains(id), qPrintable(id));
            const double delay = toSeconds(replay.told.at(id).time_since_epoch()) - cause["shows_at"].toDouble();
            QVERIFY2(delay <= 20, qPrintable(QString("%1 showed after %2 s").arg(id).arg(delay)));
            if (const double rate = cause["rate"].toDouble(); rate > 0)
                VERIFY_NEAR(numberIn(matching(summary["bottlenecks"], {{"id", id}}).first()["ratePerSecond"]), rate,
                            rate / 10);
        }
        for (const auto& [id, time] : replay.told)
            QVERIFY2(passing.contains(id), qPrintable(id + " was printed"));
    }

    /// In these, port-forwards or watches were failing before the fault, or all through it.
    void aFaultThatBeganUnseenGetsNoWrongCause_data()
    {
        QTest::addColumn<QString>("causes");
        QTest::addColumn<QString>("toldLive");
        QTest::newRow("lost-host") << "host-down on cp-3"
                                   << "etcd-member-down, host-down";
        QTest::newRow("frozen-controller-manager") << "unknown on cp-2"
                                                   << "unknown";
        QTest::newRow("frozen-etcd") << "etcd-member-down on cp-3, unknown on etcd"
                                     << "etcd-member-down, unknown";
        QTest::newRow("lost-quorum") << "etcd-unavailable on etcd"
                                     << "etcd-unavailable";
        QTest::newRow("slow-tunnels") << "api-server-down on cp-1"
                                      << "api-server-down";
        QTest::newRow("host-boots") << "host-down on cp-3"
                                    << "host-down";
        QTest::newRow("lease-given-up") << "host-down on cp-1, unknown on etcd"
                                        << "host-down, unknown";
    }

    void aFaultThatBeganUnseenGetsNoWrongCause()
    {
        const Replay replay(QTest::currentDataTag(), fixture("half-blind/"));
        QList<QJsonObject> causes;
        for (const auto& incident : matching(summaryOf(replay.timeline())["incidents"]))
            causes << incident["cause"].toObject();
        QTEST(idsAndTargets(causes).join(", "), "causes");
        QTEST(QMap(replay.told).keys().join(", "), "toldLive");
    }

    void theStagesOfAPodsTimeAddUp()
    {
        const auto time = summaryOf(Replay("bottlenecks/scheduler-limit-default").timeline()).value("podTime");
        const auto of = [&](const char* stage) { return numberIn(time[stage + QString("Seconds")]); };
        VERIFY_NEAR(of("queue") + of("choosingNode") + of("binding") + of("startingOnNode") + of("unaccounted"),
                    of("total"), of("total") / 20);
        VERIFY_NEAR(of("clientLimit") + of("apiCall"), of("binding"), 0.001);
        QVERIFY2(of("clientLimit") > of("total") / 2, qPrintable(toText(time)));
    }

    void aCostlyConstraintNamesItsPlugin()
    {
        const auto summary = summaryOf(Replay("bottlenecks/costly-constraint").timeline());
        VERIFY_CONTAINS(summary["bottlenecks"][0]["message"].toString(), "in PreScore, by the plugin InterPodAffinity");
        QVERIFY2(numberIn(summary["podTime"]["queueSeconds"]) > numberIn(summary["podTime"]["totalSeconds"]) / 2,
                 qPrintable(toText(summary["podTime"])));
    }

    void aFullClusterNamesItsReasonAndItsOldestPods()
    {
        const auto summary = summaryOf(Replay("bottlenecks/full-cluster").timeline());
        VERIFY_CONTAINS(summary["bottlenecks"][0]["message"].toString(), "Insufficient cpu");
        QCOMPARE(summary["pendingReasons"][0]["reason"], "Insufficient cpu");
        QCOMPARE(summary["pendingReasons"][0]["pods"], summary["podStartup"]["apart"]["notStarted"]);
        VERIFY_CONTAINS(summary["oldestPods"][0]["name"].toString(), "default/load-");
    }

    void aRangeHasItsOwnPartOfABottleneck()
    {
        const Replay replay("bottlenecks/slow-starts");
        const Span range{replay.timeline().end - 8s, replay.timeline().end - 2s};
        const auto whole = summaryOf(replay.timeline()).value("bottlenecks")[0];
        const auto part = summaryOf(replay.timeline(), range).value("bottlenecks")[0];
        QCOMPARE(part["id"], "node-start");
        QVERIFY(timeOf(part["from"]) > timeOf(whole["from"]) && timeOf(part["to"]) < timeOf(whole["to"]));
    }

    void aGateOnCausesHoldsOnlyInAHealthyRun()
    {
        const Replay healthy("controls/steady-load");
        const Replay stalled("incidents/frozen-etcd-cluster");
        for (const char* gate : {"count(incidents) == 0", "count(incidents[cause=etcd-unavailable]) == 0"}) {
            VERIFY_CONTAINS(verdictOn(gate, healthy.timeline()), "PASS");
            VERIFY_CONTAINS(verdictOn(gate, stalled.timeline()), "FAIL");
        }
        VERIFY_CONTAINS(verdictOn("count(bottlenecks) == 0", healthy.timeline()), "PASS");
        // What happened while our link was cut is unknown.
        VERIFY_CONTAINS(verdictOn("count(incidents[cause=etcd-slow]) == 0", Replay("incidents/cut-link").timeline()),
                        "FAIL");
    }
};

LEASELINE_SUITE(DrillsTest)
#include "tst_drills.moc"
