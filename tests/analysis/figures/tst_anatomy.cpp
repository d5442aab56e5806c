#include "model/analysis/figures/failover.h"
#include "model/report/wording/failovertext.h"
#include "model/report/wording/reasontext.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// The recovery figures of a failover.
class AnatomyTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Story> m_story;

    /// The old leader's last renewal and last bind are at 10 s. Then pods pile up until 27 s, unless told not to.
    void stall(int podsASecond = 30)
    {
        for (int second = 11; second <= 27; ++second)
            m_story->at(second).alive(Source::Leases).pods(0, {podsASecond * (second - 10), 7});
    }

    QString recovery() const
    {
        const auto change = m_story->summary().value("leadershipChanges")[0];
        QStringList figures;
        for (const char* key : {"firstBindSeconds", "bindStallSeconds", "backlogPeak", "drainSeconds"})
            figures << toText(change[key]);
        return figures.join(' ');
    }

private slots:
    void init()
    {
        m_story = std::make_unique<Story>();
        m_story->listLease(m_story->leaseOf("a")).alive(Source::Pods);
        for (int second = 1; second <= 10; ++second)
            m_story->at(second).lease("a").pods(30, {second == 4 ? 5 : 0, 7});
    }

    void showsLiveFromTheExpiryToTheDrain()
    {
        stall();
        const auto& timeline = m_story->timeline();
        const auto open = analysis::openFailover(timeline).value();
        QCOMPARE(report::storyOf(open), "a stopped renewing; nobody has taken over yet.");
        QCOMPARE(report::figuresOf(open, timeline).at(1).second, "17 s so far");
        QCOMPARE(report::figuresOf(open, timeline).at(3).second, "517 pods so far");

        m_story->at(27.5).lease("b").at(28).pods(0, {540, 7}).at(29).pods(300, {270, 7}, 1, 0.3);
        QVERIFY(!analysis::openFailover(timeline));
        QCOMPARE(analysis::failoverOf(timeline, 0).phase, analysis::Failover::Phase::Draining);
        QCOMPARE(recovery(), "1.2 18.7 547 null");

        m_story->at(30).pods(294, {6, 7}).at(31).pods(31, {5, 7}).at(32).pods(0, {900, 7});
        QCOMPARE(analysis::failoverOf(timeline, 0).phase, analysis::Failover::Phase::Over);
        QCOMPARE(recovery(), "1.2 18.7 547 3.5");
    }

    void aBindThatIsSeenJustBeforeTheLeaseCountsAsZero()
    {
        stall();
        m_story->at(28).pods(540, {0, 7}, 1, 0.1).at(28.01).lease("b").at(29).pods(30, {0, 7});
        QCOMPARE(recovery().section(' ', 0, 1), "0 17.9");
    }

    void aSmallBacklogWaitsForItsFirstBind()
    {
        for (int second = 11; second <= 27; ++second)
            m_story->at(second).alive(Source::Leases).pods(0, {2});
        m_story->at(27.5).lease("b").at(28).pods(0, {2}).at(29).pods(2, {}, 1, 0.1);
        QCOMPARE(recovery(), "1.4 18.9 2 1.5");
    }

    void withNoPodWaitingThereAreNoFigures()
    {
        stall(0);
        m_story->at(27.5).lease("b").at(28).pods(0, {0, 7}).at(29).pods(30, {0, 7});
        QCOMPARE(recovery(), "null null null null");
        QCOMPARE(report::textOf(analysis::Reason{analysis::failoverOf(m_story->timeline(), 0).whyNoRecovery.value()}),
                 "no schedulable pod was waiting");
    }

    void anotherSchedulersBindsAreNotTheNewLeaders()
    {
        stall();
        m_story->at(27.5).lease("b").at(28);
        const BindBurst burst{Story::instant(27.6), Story::instant(27.9), 9};
        m_story->add(PodsCounted{Story::instant(27),
                                 547,
                                 {{"default-scheduler", {540, 7}, 540}, {.schedulerName = "other", .binds = {burst}}}});
        m_story->at(29).pods(540, {0, 7}, 1, 0.5);
        QCOMPARE(recovery(), "1 18.5 547 1.5");
    }

    void aGapInThePodWatchLeavesThemUnknown()
    {
        m_story->at(11).pods(0, {30}).at(12).fail(Target::only(Source::Pods), GapCause::Unreachable).at(27).lease("b");
        m_story->at(40).alive(Source::Pods).at(41).pods(30);
        QCOMPARE(recovery(), "null null null null");
    }

    void anUnobservedChangeHasNone()
    {
        stall();
        m_story->listLease(m_story->leaseOf("b")).at(28).pods(540);
        QCOMPARE(recovery(), "null null null null");
    }
};

LEASELINE_SUITE(AnatomyTest)
#include "tst_anatomy.moc"
