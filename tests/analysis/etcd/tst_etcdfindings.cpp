#include "model/report/wording/findingtext.h"
#include "tests/support/json.h"
#include "tests/support/stories/etcdstory.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Each of etcd's findings, and the healthy cases that look most like it.
class EtcdFindingsTest : public QObject {
    Q_OBJECT

    static report::FindingText firstText(const Story& story)
    {
        const auto& findings = story.timeline().findings;
        return findings.empty() ? report::FindingText() : report::textWhenSeen(findings.front());
    }

private slots:
    void aDiskThatStaysSlow()
    {
        EtcdStory story;
        story.scrapeUntil(10).member(2).slowSyncs = 5;
        story.scrapeUntil(30);
        QCOMPARE(story.findings(), QStringList("etcd-slow-disk cp-2 10.2-open"));
        story.member(2).slowSyncs = 0;
        story.scrapeUntil(90);
        QCOMPARE(story.findings(), QStringList("etcd-slow-disk cp-2 10.2-28.2"));
        QCOMPARE(firstText(story).message, "For 18 s, the p99 on cp-2 was 1 s for a WAL fsync and 1 s for a backend "
                                           "commit. etcd advises under 10 ms and 25 ms.");
    }

    void aSlowSyncNowAndThenAmongFewIsNoSlowDisk()
    {
        EtcdStory story;
        story.member(1).quickSyncs = 1;
        for (int time = 10; time < 100; time += 10) {
            story.scrapeUntil(time).member(1).slowSyncs = 1;
            story.scrapeUntil(time + 2).member(1).slowSyncs = 0;
        }
        QCOMPARE(story.findings(), QStringList());
    }

    void norAreTheBurstsOfAStartAndOfASnapshot()
    {
        EtcdStory story;
        story.scrapeUntil(10).restart(2).member(2).slowSyncs = 20;
        story.scrapeUntil(20).member(2).slowSyncs = 0;
        story.member(3).slowSyncs = 20;
        story.member(3).more = "etcd_server_snapshot_apply_in_progress_total 1\n";
        story.scrapeUntil(60);
        QCOMPARE(story.findings(), QStringList());
    }

    void inAPrometheusOneBurstMayFallIntoTwoSamples()
    {
        EtcdStory story(3, 30);
        story.scrapeUntil(50);
        story.member(1).slowSyncs = story.member(2).slowSyncs = 5;
        story.scrapeUntil(110).member(1).slowSyncs = 0;
        story.scrapeUntil(140);
        QCOMPARE(story.findings(), QStringList("etcd-slow-disk cp-2 60.2-open"));
    }

    void aQuotaThatIsNearlyUsed_data()
    {
        QTest::addColumn<double>("quota");
        QTest::addColumn<double>("gibibytes");
        QTest::addColumn<double>("inUse");
        QTest::addColumn<QString>("words");
        QTest::newRow("fragmented") << 0x1p31 << 1.95 << 0.5 << "so defragmenting would free enough";
        QTest::newRow("in use") << 0x1p31 << 1.95 << 1.9 << "so defragmenting alone would not free enough";
        QTest::newRow("0 is the default") << 0.0 << 1.95 << 1.9 << "97% of its quota of 2 GiB";
        QTest::newRow("roomy by default") << 0.0 << 1.0 << 1.0 << "";
        QTest::newRow("roomy") << 0x1p31 << 1.8 << 1.8 << "";
        QTest::newRow("raised") << 0x1p33 << 3.0 << 3.0 << "";
        QTest::newRow("switched off") << -1.0 << 9.0 << 9.0 << "";
    }

    void aQuotaThatIsNearlyUsed()
    {
        QFETCH(const double, quota);
        QFETCH(const double, gibibytes);
        QFETCH(const double, inUse);
        QFETCH(const QString, words);
        EtcdStory story(1);
        auto& member = story.scrapeUntil(10).member(1);
        member.quota = quota;
        member.bytes = gibibytes * 0x1p30;
        member.bytesInUse = inUse * 0x1p30;
        story.scrapeUntil(20).member(1).bytes = 1e6;
        story.scrapeUntil(30);
        QCOMPARE(story.findings(), words.isEmpty() ? QStringList() : QStringList("etcd-quota cp-1 10.1-21"));
        VERIFY_CONTAINS(firstText(story).message, words);
    }

    void aMemberWithoutALeader()
    {
        for (const bool isCutOff : {true, false}) {
            EtcdStory story;
            story.scrapeUntil(10).member(3).hasLeader = false;
            if (!isCutOff)
                story.member(1).silence = story.member(2).silence = GapCause::Unreachable;
            story.scrapeUntil(20).member(3).hasLeader = true;
            ++story.member(3).leadersSeen;
            story.scrapeUntil(30);
            QCOMPARE(story.findings(), QStringList("etcd-no-leader cp-3 10.3-18.29"));
            VERIFY_CONTAINS(firstText(story).message,
                            isCutOff ? "while other members had one" : "no other member in sight had one");
        }
    }

    void anOrdinaryElectionIsNoFinding()
    {
        EtcdStory story;
        story.scrapeUntil(10).member(1).silence = GapCause::Unreachable;
        story.member(2).hasLeader = story.member(3).hasLeader = false;
        story.scrapeUntil(14).elect(2).scrapeUntil(30);
        QCOMPARE(story.changes(), QStringList("cp-1>cp-2 12.2-14.2"));
        QCOMPARE(story.findings(), QStringList());
    }

    void norAreTwoElectionsThatTwoSamplesHappenToMeet()
    {
        EtcdStory story(3, 30);
        story.scrapeUntil(50).member(2).hasLeader = false;
        ++story.scrapeUntil(80).member(2).leadersSeen;
        story.scrapeUntil(110);
        QCOMPARE(story.findings(), QStringList());
    }

    void aMemberThatStartsHasAMinute()
    {
        EtcdStory story;
        auto& member = story.scrapeUntil(10).restart(2).member(2);
        member.hasLeader = false;
        member.leadersSeen = 0;
        QCOMPARE(story.scrapeUntil(60).findings(), QStringList());
        QCOMPARE(story.scrapeUntil(80).findings(), QStringList("etcd-no-leader cp-2 10.2-open"));
    }

    void aHiddenEtcdLeavesTheCountOfAllFindingsExact()
    {
        Story story;
        tellFailover(story.alive(Source::Autoscalers));
        const Span calm{Instant(), Instant(14s)};
        VERIFY_CONTAINS(verdictOn("count(findings) < 10", story.timeline(), calm), "PASS");
        const auto verdict = verdictOn("count(findings[id=etcd-quota]) == 0", story.timeline(), calm);
        VERIFY_CONTAINS(verdict, "FAIL");
        VERIFY_CONTAINS(verdict, "etcd was never in sight");
    }

    void noFindingIsProvedOnlyWhileEachMemberCanBeAsked()
    {
        const QString none = "count(findings[id=etcd-slow-disk]) == 0";
        EtcdStory story;
        story.scrapeUntil(10).member(3).silence = GapCause::Unreachable;
        QVERIFY(holds(none, story.scrapeUntil(40).timeline()));
        story.member(2).silence = GapCause::Denied;
        VERIFY_CONTAINS(verdictOn(none, story.scrapeUntil(70).timeline()), "etcd member on cp-2 was out of sight");
    }
};

LEASELINE_SUITE(EtcdFindingsTest)
#include "tst_etcdfindings.moc"
