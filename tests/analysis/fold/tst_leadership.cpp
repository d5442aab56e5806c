#include "model/report/status/events.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;
using State = LeaseTrack::State;

namespace {

/// `a>b expired 17 17`: the leaderless time, then the time since the last renewal.
QStringList changesOf(const Story& story)
{
    QStringList lines;
    for (const auto& change : matching(story.summary()["leadershipChanges"]))
        lines << QStringList{change["from"].toString() + '>' + change["to"].toString(), change["kind"].toString(),
                             toText(change["leaderlessSeconds"]), toText(change["sinceLastRenewalSeconds"])}
                         .join(' ')
                     + (change["byOurClock"].toBool() ? " ours" : "");
    return lines;
}

const LeaseTrack& leaseOf(const Story& story)
{
    return *story.timeline().schedulerLease();
}

const Target watch{Source::Leases, "kube-system"};

} // namespace

class LeadershipTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Story> m_story;

private slots:
    void init()
    {
        m_story = std::make_unique<Story>();
        m_story->listLease(m_story->leaseOf("a")).at(2).lease("a");
    }

    void aKilledLeaderExpires()
    {
        m_story->at(16).alive(Source::Leases);
        QCOMPARE(leaseOf(*m_story).state, State::Held);
        m_story->at(18).alive(Source::Leases);
        QCOMPARE(leaseOf(*m_story).state, State::Expired);
        QCOMPARE(report::eventsIn(m_story->timeline(), m_story->timeline().end).back().headline,
                 "No scheduler leader for 16 s");
        m_story->at(19.343).lease("b");
        QCOMPARE(changesOf(*m_story), QStringList("a>b expired 17.343 17.343"));
        const auto& leaderless = leaseOf(*m_story).leaderless;
        QCOMPARE(std::vector(leaderless.begin(), leaderless.end()),
                 std::vector<Span>({{Story::instant(2), Story::instant(19.343)}}));
        QCOMPARE(leaseOf(*m_story).terms.at(0).span.to, Story::instant(2));
    }

    void holderBlankHolderIsOneChange()
    {
        m_story->at(3).lease("").at(3.9).lease("b");
        QCOMPARE(changesOf(*m_story), QStringList("a>b released 0.9 1.9"));
    }

    void aReleaseAfterMissedRenewalsIsNoCleanHandover()
    {
        m_story->at(12).lease("").at(13).lease("b");
        QCOMPARE(changesOf(*m_story), QStringList("a>b released 11 11"));
    }

    void aNewProcessOnTheSameHostCounts()
    {
        m_story->at(18).lease("a/2");
        QCOMPARE(changesOf(*m_story), QStringList("a>a expired 16 16"));
    }

    void aLateRenewalIsALapseAndNoChange()
    {
        m_story->at(18).alive(Source::Leases).at(19).lease("a");
        QCOMPARE(changesOf(*m_story), QStringList());
        QCOMPARE(leaseOf(*m_story).leaderless.size(), 1);
        QCOMPARE(leaseOf(*m_story).state, State::Held);
    }

    void skewedClocksGiveOurOwnMeasure_data()
    {
        QTest::addColumn<double>("ahead");
        QTest::addColumn<QString>("change");
        QTest::newRow("within a second") << 0.4 << "a>b released 0.9 1.9";
        QTest::newRow("ahead") << 30.0 << "a>b released 0.5 1.5 ours";
        QTest::newRow("before the last renewal") << -30.0 << "a>b released 0.5 1.5 ours";
        QTest::newRow("it would be zero") << -0.5 << "a>b released 0.5 1 ours";
    }

    void skewedClocksGiveOurOwnMeasure()
    {
        QFETCH(double, ahead);
        QFETCH(QString, change);
        m_story->at(3).lease("").at(3.5).lease("b", ahead);
        QCOMPARE(changesOf(*m_story), QStringList(change));
    }

    void aLeaseWithoutTimesIsMeasuredByUs()
    {
        m_story->at(7).add(LeasesSeen{.watch = "kube-system", .leases = {{"kube-system/kube-scheduler", "b"}}});
        QCOMPARE(changesOf(*m_story), QStringList("a>b expired 5 5"));
    }

    void aChangeDuringARelistIsUnobserved()
    {
        m_story->at(5).fail(watch, GapCause::HttpError).at(30).listLease(m_story->leaseOf("b"));
        QCOMPARE(changesOf(*m_story), QStringList("a>b unobserved null null"));
        QVERIFY(leaseOf(*m_story).leaderless.empty());
    }

    void aReplayedChangeIsUnobservedButKeepsTheLeasesOwnTimes()
    {
        const auto renewal = m_story->at(4).fail(watch, GapCause::Unreachable).leaseOf("a");
        const auto takeover = m_story->at(20).leaseOf("b");
        m_story->at(60).alive(Source::Leases).replayLease(renewal).replayLease(takeover);
        QCOMPARE(changesOf(*m_story), QStringList("a>b unobserved 16 16"));
    }

    void aLostAndRegainedLeaseShowsInItsTransitions()
    {
        m_story->at(5).fail(watch, GapCause::HttpError).leaseOf("b");
        m_story->at(60).listLease(m_story->leaseOf("a"));
        QCOMPARE(changesOf(*m_story), QStringList("a>a unobserved null null"));
    }

    void aSilentWatchDeclaresNobodyDead()
    {
        const auto renewal = m_story->at(39).leaseOf("a");
        QCOMPARE(leaseOf(*m_story).state, State::Held);
        m_story->at(40)
            .fail(watch, GapCause::Timeout, 2)
            .alive(Source::Leases)
            .replayLease(renewal)
            .at(45)
            .alive(Source::Leases);
        QVERIFY(leaseOf(*m_story).leaderless.empty());
        QCOMPARE(m_story->gaps(), QStringList("leases kube-system timeout 2-40"));
    }

    void sleepDeclaresNobodyDead()
    {
        m_story->sleepUntil(600).alive(Source::Leases).replayLease(m_story->leaseOf("a")).at(602).lease("a");
        QVERIFY(leaseOf(*m_story).leaderless.empty());
        QCOMPARE(m_story->gaps(), QStringList("recorder recorder not-recording 2-600"));
    }

    void aStepOfOurClockChangesNoDuration()
    {
        m_story->at(5).stepClock(-3600).at(18).lease("b");
        QCOMPARE(changesOf(*m_story), QStringList("a>b expired 16 16"));
        QCOMPARE(m_story->summary().value("leadershipChanges")[0]["at"], "2030-01-01T09:00:18.000Z");
        QCOMPARE(m_story->gaps(), QStringList());
    }

    void anOldRecordIsUnconfirmedThenExpired()
    {
        Story story;
        story.listLease(story.leaseOf("a", -3600)).at(14).alive(Source::Leases);
        QCOMPARE(leaseOf(story).state, State::Unconfirmed);
        story.at(16).alive(Source::Leases);
        QCOMPARE(leaseOf(story).state, State::Expired);
    }

    void anApiServersLeaseIsNoElection()
    {
        m_story->add(LeasesSeen{.watch = "kube-system",
                                .leases = {{.name = "kube-system/apiserver-x", .holder = "x", .isIdentity = true}}});
        QCOMPARE(m_story->timeline().leadership.leases.size(), 1);
    }

    void holdersAreShownAsWritten()
    {
        const QString uuid = "_5f0c1d2e-0000-4000-8000-000000000001";
        QCOMPARE(hostOfHolder("my_host" + uuid), "my_host");
        QCOMPARE(hostOfHolder("my_host"), "my_host");
        QCOMPARE(hostOfHolder(uuid), uuid);
    }

    void aHostIsNeverMatchedByGuess()
    {
        using Kind = RouteKind;
        const std::vector<ScrapeRoute> routes{{"cp-1.a.test", Kind::PortForward, {}, true, {"first"}},
                                              {"cp-2.a.test", Kind::PortForward, {}, true},
                                              {"cp-2.b.test", Kind::PortForward, {}, true},
                                              {"cp-3", Kind::Url, {}, false}};
        for (const char* host : {"cp-1.a.test", "CP-1.A.test", "first", "cp-1"})
            QCOMPARE(routeToHost(routes, host), routes.data());
        for (const char* host : {"cp-2", "cp-3", "cp-1.b.test", "cp", "cp-1_x"})
            QVERIFY2(routeToHost(routes, host) == nullptr, host);
    }
};

LEASELINE_SUITE(LeadershipTest)
#include "tst_leadership.moc"
