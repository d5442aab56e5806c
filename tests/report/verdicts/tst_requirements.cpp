#include "model/report/verdicts/requirement.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

class RequirementsTest : public QObject {
    Q_OBJECT

    std::map<QString, Story> m_stories;

private slots:
    void initTestCase()
    {
        tellFailover(m_stories["failover"]);
        auto& calm = m_stories["calm"];
        calm.listLease(calm.leaseOf("cp-1")).routes({"cp-1"}).scrape({"cp-1", -1000, true, {1, 0, 0}});
        calm.at(1).lease("cp-1").scrape({"cp-1", -1000, true, {91, 0, 10}});
        m_stories["blind"].fail({Source::Leases, "kube-system"}, GapCause::Denied).at(30);
        auto& lost = m_stories["lost"];
        lost.listLease(lost.leaseOf("cp-1")).at(5).fail({Source::Leases, "kube-system"}, GapCause::Timeout).at(60);
        auto& dead = m_stories["dead"];
        dead.listLease(dead.leaseOf("cp-1")).at(5).lease("cp-1").at(65).alive(Source::Leases);
    }

    void judges_data()
    {
        QTest::addColumn<QString>("story");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("verdict");
        const auto row = [](const char* story, const char* text, const char* verdict) {
            QTest::addRow("%s: %s", story, text) << story << text << verdict;
        };
        row("failover", "scheduling.attemptLatency.p99 < 0.1", "PASS it is 0.01925");
        row("failover", "scheduling.attemptLatency.p99<10ms", "FAIL ; coverage: scheduler 86.6%");
        row("failover", "count(leadershipChanges) == 1", "PASS it is 1; coverage: leases 100%");
        row("failover", "max(leadershipChanges.leaderlessSeconds) <= 17", "PASS it is 17;");
        row("failover", "max(leadershipChanges.leaderlessSeconds) < 17", "FAIL it is 17;");
        row("failover", "sum(leadershipChanges.drainSeconds) > 20", "PASS coverage: leases 100%, pods 100%");
        row("failover", "count(gaps[source=metrics-server]) != 1", "FAIL it is 1");
        row("failover", "count(leadershipChanges[lease=kube-system/other]) == 0", "FAIL no Lease has that");
        row("failover", "count(leadershipChanges[lease=kube-system/kube-scheduler]) == 1", "PASS it is 1");
        row("lost", "count(leadershipChanges) == 0", "FAIL at least 0, as the Leases were out of sight at the end");
        row("failover", "leadershipChanges[0].kind == 'expired'", "PASS it is expired");
        row("failover", "leadershipChanges[0].byOurClock == false", "PASS it is false");
        row("failover", "leadershipChanges[1].backlogPeak < 9", "FAIL it is unknown");
        row("failover", "coverage.metrics-server >= 0.9", "FAIL it is 0.875");
        row("failover", "scheduling.podsBound == 3600", "PASS pods 100%");

        row("calm", "max(leadershipChanges.leaderlessSeconds) < 1", "PASS it is 0;");
        row("calm", "min(leadershipChanges.leaderlessSeconds) < 1", "FAIL the list is empty");
        row("calm", "scheduling.attemptLatency.p50 < 5", "PASS it is 0.005");
        row("calm", "scheduling.attemptLatency.p99 < 5", "FAIL at least 0.02, as it lies above the top bucket");
        row("calm", "scheduling.attemptLatency.p99 == 0.02", "FAIL at least 0.02");
        row("calm", "scheduling.attemptLatency.p99 > 0.01", "PASS at least 0.02");
        row("calm", "scheduling.podWait.p99 < 5", "FAIL it is unknown");
        row("calm", "scheduling.podWait.p99 != 5", "FAIL it is unknown");
        row("calm", "count(nodes.withoutUsage) == 0", "FAIL it is unknown");

        row("blind", "count(leadershipChanges) == 0", "FAIL the Leases were not in sight; coverage: leases 0%");
        row("blind", "max(leadershipChanges.leaderlessSeconds) < 20", "FAIL it is unknown");
        row("blind", "count(findings) == 0", "FAIL the pods were never in sight");
        row("dead", "max(leadershipChanges.leaderlessSeconds) < 20",
            "FAIL at least 60, as the range ends with no scheduler leading");
        row("dead", "max(leadershipChanges.drainSeconds) < 20", "FAIL it is unknown");
    }

    void judges()
    {
        QFETCH(QString, story);
        QFETCH(QString, text);
        QFETCH(QString, verdict);
        const auto requirement = report::Requirement::parse(text);
        VERIFY_OK(requirement);
        const auto& timeline = m_stories.at(story).timeline();
        const auto said = requirement->judge(analysis::summarize(timeline, timeline.whole()), timeline).toText();
        VERIFY_CONTAINS(said, verdict.left(4) + "  " + text);
        VERIFY_CONTAINS(said, verdict.mid(5));
    }

    void refusesWhatNoSummaryCanHave_data()
    {
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* text, const char* reason) { QTest::newRow(text) << reason; };
        row("scheduling.podsBound", "write a figure");
        row("scheduling.podsBound = 3", "write a figure");
        row("scheduling.podsBound > many", "must be a number");
        row("scheduling.podsBound > nan", "must be a number");
        row("scheduling.podsBound > 5s", "the units differ");
        row("scheduling.podWait.count > 5s", "the units differ");
        row("count(leadershipChanges.drainSeconds) < 1m", "the units differ");
        row("coverage.pods > 1ms", "the units differ");
        row("scheduling.latency.p99 < 1", "no key latency, only attemptLatency");
        row("max(leadershipChanges.leaderless) < 1", "no key leaderless");
        row("count(findings[kind=x]) == 0", "no key kind");
        row("count(findings[id=cold_standby]) == 0", "id is one of");
        row("scheduling.attemptLatency < 1", "holds several figures");
        row("leadershipChanges.drainSeconds < 1", "put it in count");
        row("count(scheduling.podsBound) < 1", "is no list");
        row("max(gaps.cause) < 1", "is no number");
        row("mean(leadershipChanges.drainSeconds) < 1", "the functions are");
        row("cluster.version < 3", "use == or !=");
        row("scheduling..podsBound < 3", "is named by its keys");
    }

    void refusesWhatNoSummaryCanHave()
    {
        QFETCH(QString, reason);
        const auto requirement = report::Requirement::parse(QTest::currentDataTag());
        QVERIFY(!requirement);
        VERIFY_CONTAINS(requirement.error().message, reason);
    }

    void everyFigureOfTheJsonCanBeRequired()
    {
        const auto& story = m_stories.at("failover");
        const auto summary = analysis::summarize(story.timeline(), story.timeline().whole());
        QList<std::pair<QString, QJsonValue>> todo{{{}, story.summary()}};
        int figures = 0;
        while (!todo.isEmpty()) {
            const auto [path, value] = todo.takeLast();
            for (const auto& key : value.toObject().keys())
                todo.append({path.isEmpty() ? key : path + '.' + key, value[key]});
            if (!value.toArray().isEmpty())
                todo.append({path + "[0]", value[0]});
            if (!value.isDouble())
                continue;
            const auto requirement =
                report::Requirement::parse(path + " == " + QString::number(value.toDouble(), 'g', 17));
            VERIFY_OK(requirement);
            // Only the replica that was killed has figures that are not exact.
            const auto verdict = requirement->judge(summary, story.timeline());
            QCOMPARE(verdict.figure.value, value);
            QVERIFY2(verdict.holds != path.contains(QRegularExpression("^components.0..(cpuCores|memoryBytes)")),
                     qPrintable(path));
            ++figures;
        }
        QVERIFY(figures > 30);
    }
};

LEASELINE_SUITE(RequirementsTest)
#include "tst_requirements.moc"
