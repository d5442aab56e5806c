#include "model/report/formats/summarydocument.h"
#include "model/report/formats/summarytext.h"
#include "model/report/status/events.h"
#include "tests/support/json.h"
#include "tests/support/stories/etcdstory.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Who leads etcd, from scrapes alone.
class EtcdLeadersTest : public QObject {
    Q_OBJECT

    /// `2`, `at least 2` or `unknown`.
    static QString countOf(const Story& story, std::optional<Span> range = {})
    {
        const auto etcd = story.summary(range).value("etcd");
        const auto count = QString::number(etcd["leaderChanges"].toArray().size());
        return !etcd["leaderChanges"].isArray()                          ? "unknown"
               : etcd["lowerBounds"].toArray().contains("leaderChanges") ? "at least " + count
                                                                         : count;
    }

    static QJsonValue leaderOf(const Story& story) { return story.summary().value("etcd")["leader"]; }

private slots:
    void aSteadyLeaderIsNoChangeWhoeverAnswersFirst()
    {
        for (const int leader : {1, 3}) {
            EtcdStory story;
            story.elect(leader).scrapeUntil(20);
            QCOMPARE(countOf(story), "0");
            QCOMPARE(leaderOf(story), story.member(leader).host);
            QCOMPARE(story.timeline().etcd.leadership.terms.size(), 1);
            QVERIFY(holds("etcd.leaderlessSeconds == 0", story.timeline()));
        }
    }

    void aKilledLeadersChangeIsBoundedByTheWinnersScrapes()
    {
        EtcdStory story;
        story.scrapeUntil(10).member(1).silence = GapCause::Unreachable;
        story.elect(3).scrapeUntil(20);
        QCOMPARE(story.changes(), QStringList("cp-1>cp-3 8.3-10.3"));
        const auto summary = story.summary();
        QCOMPARE(
            toText(summary["etcd"]["leaderChanges"]),
            toText(QJsonArray{QJsonObject{
                {"at", "2030-01-01T10:00:10.300Z"}, {"from", "cp-1"}, {"to", "cp-3"}, {"uncertaintySeconds", 2.01}}}));
        QVERIFY(summary["leadershipChanges"].toArray().isEmpty());
        QVERIFY(holds("count(etcd.leaderChanges[to=cp-3]) == 1", story.timeline()));
        QVERIFY(!holds("etcd.leaderlessSeconds < 5", story.timeline()));

        story.restart(1).scrapeUntil(30);
        QCOMPARE(countOf(story), "1");
        QCOMPARE(countOf(story, Span{Instant(), Instant(8s)}), "0");
        QCOMPARE(countOf(story, Span{Instant(), Instant(9s)}), "at least 0");
        QCOMPARE(countOf(story, Span{Instant(11s), Instant(30s)}), "0");
    }

    void aChangeIsInTheEventsAndInEachSummary()
    {
        EtcdStory story;
        const auto& timeline = story.scrapeUntil(10).elect(2).scrapeUntil(20).timeline();
        const auto events = report::eventsIn(timeline, timeline.end);
        QCOMPARE(events.size(), 1);
        QCOMPARE(events.front().headline, "etcd: cp-1 → cp-2");
        const auto summary = analysis::summarize(timeline, timeline.whole());
        for (const auto& text :
             {report::toText(summary, timeline), report::toMarkdown(report::documentOf(summary, timeline))}) {
            VERIFY_CONTAINS(text, "cp-2 at the end; 1 change");
            VERIFY_CONTAINS(text, "cp-1 → cp-2");
            VERIFY_CONTAINS(text, "elected within the 2 s before");
        }
    }

    void aThawedLeadersOldClaimIsNoChange()
    {
        EtcdStory story;
        auto& old = story.scrapeUntil(10).member(1);
        old.silence = GapCause::Timeout;
        story.elect(2).scrapeUntil(20);
        old.silence.reset();
        story.scrapeUntil(22);
        QCOMPARE(leaderOf(story), "cp-2");
        old.leads = false;
        ++old.leadersSeen;
        story.scrapeUntil(30);
        QCOMPARE(story.changes(), QStringList("cp-1>cp-2 8.2-10.2"));
        QCOMPARE(countOf(story), "1");
    }

    void norIsThatOfOneFrozenBeforeTheRun()
    {
        EtcdStory story;
        auto& old = story.member(1);
        old.silence = GapCause::Timeout;
        story.elect(2).scrapeUntil(10);
        old.silence.reset();
        story.scrapeUntil(12);
        old.leads = false;
        ++old.leadersSeen;
        story.scrapeUntil(20);
        QCOMPARE(story.changes(), QStringList());
        QCOMPARE(leaderOf(story), "cp-2");
    }

    void aLeaderOutOfOurReachLeadsOnWhileItsFollowersKeepIt()
    {
        EtcdStory story;
        story.scrapeUntil(10).member(1).silence = GapCause::Denied;
        story.scrapeUntil(30);
        QCOMPARE(countOf(story), "0");
        QCOMPARE(leaderOf(story), "cp-1");
    }

    void aWinnerOutOfOurReachIsNamedWhenItAnswers()
    {
        EtcdStory story;
        story.scrapeUntil(4).member(3).silence = GapCause::Denied;
        story.scrapeUntil(10).member(1).silence = GapCause::Unreachable;
        story.elect(3).scrapeUntil(20);
        QCOMPARE(story.changes(), QStringList("cp-1>? 8.2-10.2"));
        QVERIFY(!holds("count(etcd.leaderChanges[to=cp-3]) == 0", story.timeline()));
        story.member(3).silence.reset();
        story.scrapeUntil(30);
        QCOMPARE(story.changes(), QStringList("cp-1>cp-3 8.2-10.2"));
        QCOMPARE(countOf(story), "1");
    }

    void followersAloneShowAnElection()
    {
        EtcdStory story;
        story.member(1).silence = GapCause::Denied;
        story.scrapeUntil(10);
        QCOMPARE(countOf(story), "0");
        QVERIFY(leaderOf(story).isNull());
        story.elect(1).scrapeUntil(20);
        QCOMPARE(story.changes(), QStringList("?>? 8.2-10.2"));
    }

    void aFollowerThatFindsTheSameLeaderAgainIsNoChange()
    {
        for (const bool isLeaderInSight : {true, false}) {
            EtcdStory story;
            story.member(1).silence = isLeaderInSight ? std::nullopt : std::optional(GapCause::Denied);
            story.scrapeUntil(10).member(2).hasLeader = false;
            story.scrapeUntil(14).member(2).hasLeader = true;
            ++story.member(2).leadersSeen;
            story.scrapeUntil(20);
            QCOMPARE(countOf(story), "0");
            QCOMPARE(story.timeline().etcd.leadership.terms.size(), 1);
        }
    }

    void norIsOneThatIsCutOffAtTheStart()
    {
        EtcdStory story;
        story.elect(2).member(1).hasLeader = false;
        story.scrapeUntil(10);
        QCOMPARE(countOf(story), "0");
        QCOMPARE(leaderOf(story), "cp-2");
    }

    void aLoneFollowersWordIsWithdrawnIfTheLeaderHasLedAllAlong()
    {
        EtcdStory story;
        story.member(3).silence = GapCause::Denied;
        story.scrapeUntil(10).member(1).silence = GapCause::Denied;
        ++story.member(2).leadersSeen;
        story.scrapeUntil(20).member(1).silence.reset();
        QCOMPARE(story.changes(), QStringList("cp-1>? 8.2-10.2"));
        story.scrapeUntil(30);
        QCOMPARE(countOf(story), "0");
        QCOMPARE(leaderOf(story), "cp-1");
    }

    void aReElectionAndAChangeBackAreCounted()
    {
        EtcdStory story;
        story.scrapeUntil(10).elect(1).scrapeUntil(20).elect(2).elect(1).scrapeUntil(30);
        QCOMPARE(story.changes(), (QStringList{"cp-1>cp-1 8.1-10.1", "cp-1>? 18.1-20.1", "?>cp-1 18.1-20.1"}));
        QCOMPARE(countOf(story), "3");
    }

    void aRestartedFollowerCountsItsFirstLeaderAndNoChange()
    {
        EtcdStory story;
        story.elect(1).scrapeUntil(10).restart(2).scrapeUntil(20).restart(3);
        story.member(3).hasLeader = false;
        story.member(3).leadersSeen = 0;
        story.member(1).silence = story.member(2).silence = GapCause::Denied;
        story.scrapeUntil(21).member(1).silence.reset();
        story.scrapeUntil(24).member(3).hasLeader = true;
        story.member(3).leadersSeen = 1;
        story.scrapeUntil(30);
        QCOMPARE(story.changes(), QStringList());
        QCOMPARE(leaderOf(story), "cp-1");
    }

    void aSingleMemberChangesOnlyByARestart()
    {
        EtcdStory story(1);
        story.scrapeUntil(10).member(1).silence = GapCause::Timeout;
        story.scrapeUntil(20);
        QCOMPARE(countOf(story), "at least 0");
        story.member(1).silence.reset();
        story.scrapeUntil(30);
        QCOMPARE(countOf(story), "0");

        story.member(1).silence = GapCause::Unreachable;
        story.scrapeUntil(39).restart(1).member(1).leads = true;
        story.scrapeUntil(50);
        // The process began at 38.6 s, which its metrics tell only to 1.5 s.
        QCOMPARE(story.changes(), QStringList("cp-1>cp-1 37.1-40.1"));
        QCOMPARE(countOf(story), "at least 1");
        QVERIFY(story.timeline().etcd.leadership.changes.back().isRestart);
    }

    void aLostQuorumIsAStretchWithoutALeader()
    {
        EtcdStory story;
        story.scrapeUntil(10).member(1).silence = story.member(2).silence = GapCause::Unreachable;
        story.member(3).hasLeader = false;
        story.scrapeUntil(20);
        QCOMPARE(countOf(story), "at least 0");
        QVERIFY(leaderOf(story).isNull());
        story.restart(2).member(2).leadersSeen = 0;
        story.elect(3).scrapeUntil(30);
        QCOMPARE(story.changes(), QStringList("cp-1>cp-3 18.3-20.3"));
        const auto* term = story.timeline().etcd.leadership.termAt(Instant(15s));
        QVERIFY(term != nullptr && !term->hasLeader);
        QCOMPARE(term->span, (Span{Story::instant(10.3), Story::instant(18.3)}));
        VERIFY_CONTAINS(verdictOn("etcd.leaderlessSeconds > 7", story.timeline()), "PASS");
    }

    void samplesOfAPrometheusBoundAChangeWidelyAndMayHideMore()
    {
        EtcdStory story(3, 30);
        story.scrapeUntil(100).elect(2).scrapeUntil(200);
        QCOMPARE(story.changes(), QStringList("cp-1>cp-2 90.2-120.2"));
        QCOMPARE(countOf(story), "1");
        story.elect(1).elect(3).scrapeUntil(300);
        QCOMPARE(story.changes().value(1), "cp-2>cp-3 180.3-210.3");
        QCOMPARE(countOf(story), "at least 2");
        QCOMPARE(countOf(story, Span{Instant(220s), Instant(300s)}), "0");
    }
};

LEASELINE_SUITE(EtcdLeadersTest)
#include "tst_etcdleaders.moc"
