#include "model/feed/filefeed.h"
#include "tests/support/json.h"
#include "tests/support/stories/etcdstory.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// `process-exited cp-1`.
QStringList causesIn(const QJsonObject& summary)
{
    QStringList causes;
    for (const auto& incident : matching(summary["incidents"]))
        causes << incident["cause"]["id"].toString() + ' ' + incident["cause"]["target"].toString();
    return causes;
}

/// The scheduler on cp-1 leads. Each second it is scraped, or its scrape fails, and it renews every other.
void lead(Story& story, int until, std::optional<GapCause> scrapeFailure = {}, bool renews = true)
{
    while (story.now() < until) {
        story.at(std::floor(story.now()) + 1).add(ApiProbed{Story::instant(story.now())}).alive(Source::Leases);
        scrapeFailure ? story.fail({Source::Scheduler, "cp-1"}, *scrapeFailure)
                      : story.scrape({.host = "cp-1", .leads = true});
        if (renews && int(story.now()) % 2 == 0)
            story.lease("cp-1");
    }
}

QJsonObject summaryOfFixture(const QString& name)
{
    const QTemporaryDir folder;
    QFile::copy(fixture(name + ".leaseline"), folder.filePath(name));
    return summaryOf((*feed::loadRecording(folder.filePath(name)))->timeline());
}

} // namespace

/// Causes that the lab's drills can't show: look-alikes, hidden layers and old recordings.
class IncidentsTest : public QObject {
    Q_OBJECT

private slots:
    void aSilentLeaderThatRenewsIsNotHung()
    {
        for (const bool renews : {true, false}) {
            Story story;
            story.routes({"cp-1"}).listLease(story.leaseOf("cp-1"));
            lead(story, 10);
            lead(story, 40, GapCause::Timeout, renews);
            QCOMPARE(causesIn(story.summary()), renews ? QStringList() : QStringList("process-hung cp-1"));
        }
    }

    void aLeaseThatRunsOutOnAManagedClusterHasNoKnownCause()
    {
        Story story;
        story.listLease(story.leaseOf("cp-1"));
        for (int second = 1; second <= 60; ++second) {
            story.at(second).add(ApiProbed{Story::instant(second)}).alive(Source::Leases);
            if (second % 2 == 0 && (second <= 20 || second >= 38))
                story.lease(second <= 20 ? "cp-1" : "cp-2");
        }
        QCOMPARE(causesIn(story.summary()), QStringList("unknown cp-1"));
        const auto incident = story.summary().value("incidents")[0];
        QCOMPARE(toText(incident["ruledOut"]), R"(["api-server"])");
        QCOMPARE(toText(incident["notSeen"]), R"(["etcd","scheduler"])");
        // It may have been a crash.
        QVERIFY(!holds("count(incidents[cause=process-exited]) == 0", story.timeline()));
    }

    void anOrdinaryElectionOfEtcdIsNoIncident()
    {
        EtcdStory story;
        story.scrapeUntil(20).elect(2).scrapeUntil(60);
        QCOMPARE(story.changes().size(), 1);
        QCOMPARE(causesIn(story.summary()), QStringList());
    }

    void etcdIsFullOnlyAtItsQuota()
    {
        for (const double share : {0.95, 1.001}) {
            EtcdStory story;
            story.scrapeUntil(20);
            for (const int member : {1, 2, 3})
                story.member(member).bytes = share * story.member(member).quota;
            story.scrapeUntil(60);
            QVERIFY(!story.findings().isEmpty());
            QCOMPARE(causesIn(story.summary()), share > 1 ? QStringList("etcd-full etcd") : QStringList());
        }
    }

    void aSuspendedWorkstationIsOurOwnIncident()
    {
        Story story;
        story.routes({"cp-1"}).listLease(story.leaseOf("cp-1"));
        lead(story, 10);
        story.sleepUntil(70).listLease(story.leaseOf("cp-1"));
        lead(story, 90);
        QCOMPARE(causesIn(story.summary()), QStringList("observer-offline leaseline"));
    }

    void aRunWithNothingInSightProvesNoAbsence()
    {
        Story story;
        story.at(60);
        QVERIFY(!holds("count(incidents) == 0", story.timeline()));
        QVERIFY(!holds("count(bottlenecks) == 0", story.timeline()));
    }

    void aGateOnEtcdNeedsSightOfIt()
    {
        Story story;
        story.routes({"cp-1"}).listLease(story.leaseOf("cp-1"));
        lead(story, 60);
        VERIFY_CONTAINS(verdictOn("count(incidents) == 0", story.timeline()), "PASS");
        VERIFY_CONTAINS(verdictOn("count(incidents[cause=etcd-slow]) == 0", story.timeline()), "FAIL");
    }

    void onlyStopsOneAfterTheOtherAreARollout_data()
    {
        QTest::addColumn<QString>("secondHost");
        QTest::addColumn<int>("secondStop");
        QTest::addColumn<QString>("causes");
        QTest::newRow("one after the other") << "cp-2" << 30 << "process-stopped controller-manager";
        QTest::newRow("together") << "cp-2" << 11 << "process-stopped cp-1, process-stopped cp-2";
        QTest::newRow("one replica twice") << "cp-1" << 50 << "unknown cp-1, unknown cp-1";
    }

    void onlyStopsOneAfterTheOtherAreARollout()
    {
        QFETCH(QString, secondHost);
        QFETCH(int, secondStop);
        Story story(RunStarted{.components = {Source::ControllerManager}});
        std::map<QString, int> restarts;
        const auto describe = [&](const QString& host, double started, std::optional<ContainerExit> previous) {
            story.add(ReplicaDescribed{
                {Source::ControllerManager, host},
                {.restartCount = restarts[host]++, .started = Story::wall(started), .previousExit = previous}});
        };
        for (const char* host : {"cp-1", "cp-2"})
            describe(host, -100, {});
        for (const auto& [host, stop] : {std::pair(QString("cp-1"), 10), {secondHost, secondStop}}) {
            story.at(stop + 6);
            describe(host, stop + 5, ContainerExit{Story::wall(stop), "Error", 2});
        }
        story.at(90);
        QTEST(causesIn(story.summary()).join(", "), "causes");
    }

    void anOldRecordingShowsAClientLimitByItsFlatRate()
    {
        const auto limits = matching(summaryOfFixture("client-limit").value("bottlenecks"));
        QVERIFY(!limits.isEmpty());
        for (const auto& limit : limits) {
            QCOMPARE(limit["id"], "scheduler-client-limit");
            VERIFY_NEAR(numberIn(limit["ratePerSecond"]), 50, 1);
        }
        QCOMPARE(toText(summaryOfFixture("raised-limit").value("bottlenecks")), "[]");
    }

    void aKillStaysAKillThoughTheNextProcessLosesItsLease()
    {
        const auto summary = summaryOfFixture("short-lease");
        QCOMPARE(causesIn(summary).mid(0, 3), (QStringList{"process-exited cp-1", "unknown cp-3", "unknown cp-2"}));
        for (const int index : {0, 1, 2})
            QCOMPARE(matching(summary["incidents"][index]["steps"], {{"kind", "leadership-change"}}).size(), 1);
    }
};

LEASELINE_SUITE(IncidentsTest)
#include "tst_incidents.moc"
