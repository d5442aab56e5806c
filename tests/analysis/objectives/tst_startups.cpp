#include "model/collect/watch/startledger.h"
#include "tests/support/json.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;
using collect::PodKey;
using collect::SeenPod;

namespace {

/// Tells pods' events to the real ledger, and its intervals to the fold.
class StartStory : public Story {
public:
    explicit StartStory(const collect::PodList& listed = {})
        : Story(RunStarted{.components = {Source::Scheduler}, .podStartup = true})
    {
        list(listed);
    }

    void list(const collect::PodList& pods)
    {
        m_ledger.replace(pods, instant(now()));
        alive(Source::Pods);
        m_from = now();
        cut();
    }

    /// Time passes, and an interval ends each second.
    StartStory& until(double seconds)
    {
        while (std::floor(now()) + 1 <= seconds) {
            at(std::floor(now()) + 1);
            if (timeline().healthOf(Source::Pods).isGood())
                cut();
        }
        at(seconds);
        return *this;
    }

    void resume()
    {
        alive(Source::Pods);
        m_from = now();
    }

    void update(const SeenPod& pod) { m_ledger.update(pod, instant(now()), isReplaying); }
    void create(int pod) { update({.uid = PodKey(std::to_string(pod))}); }
    void bind(int pod) { update({.uid = PodKey(std::to_string(pod)), .hasNode = true}); }
    void run(int pod)
    {
        m_ledger.remove({.uid = PodKey(std::to_string(pod)), .hasNode = true}, instant(now()), isReplaying);
    }
    void end(int pod, SeenPod::End how)
    {
        update({.uid = PodKey(std::to_string(pod)), .state = SeenPod::State::Over, .end = how});
    }

    /// So many pods are created now, bound after a tenth of that time, and run after all of it.
    void batch(int count, double seconds)
    {
        const double start = now();
        const auto each = [&](void (StartStory::*step)(int)) {
            for (int pod = m_next; pod < m_next + count; ++pod)
                (this->*step)(pod);
        };
        each(&StartStory::create);
        until(start + seconds / 10);
        each(&StartStory::bind);
        until(start + seconds);
        each(&StartStory::run);
        m_next += count;
        until(std::floor(now()) + 1);
    }

    QJsonValue startup(std::optional<Span> range = {}) const { return summary(range).value("podStartup"); }
    QJsonValue objective(std::optional<Span> range = {}) const { return summary(range).value("objectives")[0]; }

    bool isReplaying = false;

private:
    void cut()
    {
        // A real interval begins a moment before the last one is observed.
        add(PodsCounted{.from = instant(std::exchange(m_from, now() - 1e-5)), .starts = m_ledger.cut(instant(now()))});
    }

    collect::StartLedger m_ledger;
    double m_from = 0;
    int m_next = 1000;
};

SeenPod seenIn(const QByteArray& json)
{
    kube::JsonParser parser;
    return SeenPod::of(*parser.parse(QByteArray(json).replace('~', '"')));
}

} // namespace

/// From pods' events to the figures and the verdict of pod start-up.
class StartupsTest : public QObject {
    Q_OBJECT

private slots:
    void aStartupIsSplitAtTheBind()
    {
        StartStory story;
        story.batch(100, 2);
        const auto startup = story.startup();
        QCOMPARE(startup["count"], 100);
        VERIFY_NEAR(numberIn(startup["p99"]), 2, 0.02);
        VERIFY_NEAR(numberIn(startup["createToSchedule"]["p50"]), 0.2, 0.002);
        VERIFY_NEAR(numberIn(startup["scheduleToRun"]["p99"]), 1.8, 0.02);
        QCOMPARE(toText(startup["lowerBounds"]), "[]");
        QCOMPARE(story.objective()["verdict"], "met");
        QCOMPARE(story.objective()["restsOn"], "100 pods started");
    }

    void theVerdictFollowsTheLimit_data()
    {
        QTest::addColumn<double>("seconds");
        QTest::addColumn<QString>("verdict");
        QTest::newRow("below") << 4.8 << "met";
        QTest::newRow("too near to tell") << 5.0 << "unknown";
        QTest::newRow("above") << 5.2 << "missed";
    }

    void theVerdictFollowsTheLimit()
    {
        QFETCH(double, seconds);
        StartStory story;
        story.batch(10, seconds);
        QTEST(story.objective()["verdict"].toString(), "verdict");
    }

    void onlyDataCanMeetIt()
    {
        StartStory story;
        story.until(30);
        QCOMPARE(story.startup()["count"], 0);
        QVERIFY(story.startup()["p99"].isNull());
        QCOMPARE(story.objective()["reason"], "No pod started.");
        QVERIFY(!holds("count(objectives[verdict=missed]) == 0", story.timeline()));
    }

    void aPodThatNeverStartsMakesALowerBound()
    {
        StartStory story;
        story.create(1);
        story.batch(10, 1);
        QCOMPARE(story.objective()["verdict"], "unknown");
        VERIFY_CONTAINS(story.objective()["reason"].toString(), "1 pod had not started");
        story.until(20);
        QCOMPARE(story.startup()["notStarted"], 1);
        QCOMPARE(story.startup()["max"], 20);
        QCOMPARE(toText(story.startup()["lowerBounds"]), toText(QJsonArray{"p99", "max"}));
        QCOMPARE(story.objective()["verdict"], "missed");

        // Among enough others, it can't move the p99.
        story.batch(200, 1);
        QCOMPARE(toText(story.startup()["lowerBounds"]), toText(QJsonArray{"max"}));
        QCOMPARE(story.objective()["verdict"], "met");
    }

    void aRangeThatEndsInMidLoadLooksAtWhatBecameOfItsPods()
    {
        for (const auto& [seconds, verdict] : {std::pair(2.5, "met"), {9.5, "unknown"}}) {
            StartStory story;
            story.batch(20, 1);
            story.batch(20, seconds);
            const Span range{Instant(), Story::instant(3)};
            QCOMPARE(story.startup(range)["notStarted"], 20);
            QCOMPARE(story.objective(range)["verdict"], verdict);
        }
    }

    void unschedulableAndGatedPodsAreCountedApart()
    {
        StartStory story;
        story.update({.uid = PodKey("1"), .state = SeenPod::State::Gated});
        story.create(2);
        story.update({.uid = PodKey("2"), .state = SeenPod::State::Unschedulable});
        story.until(30).bind(2);
        story.run(2);
        story.batch(5, 1);
        QCOMPARE(story.startup()["count"], 5);
        QCOMPARE(story.startup()["notStarted"], 0);
        QCOMPARE(story.startup()["apart"]["count"], 1);
        QCOMPARE(story.startup()["apart"]["notStarted"], 1);
        QCOMPARE(story.objective()["verdict"], "met");
    }

    void aPodThatAPluginMayHoldMissesNothing()
    {
        StartStory story;
        story.update({.uid = PodKey("1"), .hasClaims = true});
        story.until(30).batch(5, 1);
        QCOMPARE(story.objective()["verdict"], "unknown");
        // Nor does it pass for started, when the verdict on a phase looks ahead.
        const Span phase{Instant(), Story::instant(story.now())};
        story.until(60);
        QCOMPARE(story.objective(phase)["verdict"], "unknown");
    }

    void aPodThatEndsWithoutHavingRunCountsOnlyIfItWaitedLong()
    {
        for (const auto& [seconds, verdict] : {std::pair(0.5, "met"), {3, "unknown"}, {20, "missed"}}) {
            StartStory story;
            story.create(1);
            story.create(2);
            story.until(seconds).end(1, SeenPod::End::Deleted);
            story.end(2, SeenPod::End::Failed);
            // The pod's later events say nothing new.
            story.end(1, SeenPod::End::Deleted);
            story.run(1);
            story.batch(20, 1);
            const auto startup = story.startup();
            QCOMPARE(toText(QJsonArray{startup["count"], startup["deleted"], startup["failed"]}), "[20,1,1]");
            QCOMPARE(story.objective()["verdict"], verdict);
        }
    }

    void aPodFromBeforeTheRunGivesNoExactTime()
    {
        StartStory story({{.uid = PodKey("1"), .hasNode = true, .hasBegun = true},
                          {.uid = PodKey("2"), .state = SeenPod::State::Over}});
        story.until(2).run(1);
        story.until(4);
        QCOMPARE(story.startup()["count"], 1);
        QCOMPARE(story.startup()["deleted"], 0);
        VERIFY_CONTAINS(toText(story.startup()["lowerBounds"]), "p50");
        QVERIFY(story.startup()["scheduleToRun"].isNull());
        QCOMPARE(story.objective()["verdict"], "unknown");
    }

    void aBreakThatTheWatchReplaysLosesNoCountAndBoundsTheTimes()
    {
        for (const auto& [length, verdict] : {std::pair(2, "met"), {20, "unknown"}}) {
            StartStory story;
            story.batch(20, 1);
            story.create(1);
            story.fail(Target::only(Source::Pods), GapCause::Unreachable);
            story.until(2 + length).resume();
            story.isReplaying = true;
            story.run(1);
            story.create(2);
            story.run(2);
            story.until(4 + length);
            QVERIFY(holds("podStartup.count == 22", story.timeline()));
            VERIFY_NEAR(numberIn(story.startup()["max"]), 1, 0.01);
            VERIFY_CONTAINS(toText(story.startup()["lowerBounds"]), "max");
            QCOMPARE(story.objective()["verdict"], verdict);
        }
    }

    void aNewListMayHaveLostPods()
    {
        StartStory story;
        story.batch(20, 1);
        story.create(1);
        story.fail(Target::only(Source::Pods), GapCause::HttpError);
        story.until(5).list({});
        story.batch(20, 1);
        QCOMPARE(story.startup()["count"], 40);
        VERIFY_CONTAINS(toText(story.startup()["lowerBounds"]), "count");
        VERIFY_CONTAINS(story.objective()["reason"].toString(), "had to list again");
    }

    void aWatchThatLagsMissesNothing()
    {
        StartStory story;
        story.batch(20, 1);
        story.create(1);
        story.until(12.5).run(1);
        story.until(13).fail(Target::only(Source::Pods), GapCause::Lagging, 3);
        story.until(14).resume();
        story.until(16);
        VERIFY_NEAR(numberIn(story.startup()["max"]), 1, 0.01);
        QCOMPARE(story.objective()["verdict"], "unknown");
    }

    void whatIsNoNewPod_data()
    {
        QTest::addColumn<QByteArray>("pod");
        QTest::addColumn<int>("created");
        QTest::addColumn<int>("notStarted");
        const auto row = [](const char* name, const QByteArray& metadata, const QByteArray& status, int count) {
            QTest::newRow(name) << QByteArray("{~metadata~:{~uid~:~1~" + metadata
                                              + "},~spec~:{~nodeName~:~w~},~status~:{" + status + "}}")
                                << count << count;
        };
        row("one that is created with a node is", "", "~phase~:~Pending~", 1);
        row("a mirror pod", ",~annotations~:{~kubernetes.io/config.mirror~:~x~}", "~phase~:~Pending~", 0);
        row("one that ran and fails", "", "~phase~:~Failed~", 0);
        row("one whose node has rebooted", "", "~phase~:~Pending~,~startTime~:~2030-01-01T00:00:00Z~", 0);
        row("one whose node is lost", "", "~phase~:~Unknown~", 0);
    }

    void whatIsNoNewPod()
    {
        QFETCH(QByteArray, pod);
        StartStory story;
        story.update(seenIn(pod));
        story.until(2);
        QTEST(story.summary().value("scheduling")["podsCreated"].toInt(-1), "created");
        QTEST(story.startup()["notStarted"].toInt(-1), "notStarted");
        QCOMPARE(story.startup()["failed"], 0);
    }

    void aPodThatFailsAtOnceHasStartedIfItsContainersRan()
    {
        const auto endOf = [](const QByteArray& reason) {
            return seenIn("{~status~:{~phase~:~Failed~,~containerStatuses~:[{~state~:{~terminated~:{~reason~:~" + reason
                          + "~}}}]}}")
                .end;
        };
        QCOMPARE(endOf("Error"), SeenPod::End::Ran);
        QCOMPARE(endOf("StartError"), SeenPod::End::Failed);
        QCOMPARE(endOf("ContainerStatusUnknown"), SeenPod::End::Failed);
    }

    void eachPhaseHasItsOwnVerdict()
    {
        StartStory story;
        story.mark(0, "calm", stillOpen).mark(3, "storm", stillOpen).mark(1, "a note");
        story.batch(300, 1);
        story.until(3).batch(2, 8);
        const auto phases = story.summary().value("phases");
        QCOMPARE(phases[0]["objectives"][0]["verdict"], "met");
        QCOMPARE(phases[0]["to"], phases[1]["from"]);
        QCOMPARE(phases[1]["objectives"][0]["verdict"], "missed");
        QCOMPARE(story.summary().value("marks").toArray().size(), 1);
        QVERIFY(holds("max(phases[name=calm].podStartup.p99) < 2s", story.timeline()));
        QVERIFY(!holds("max(phases.podStartup.p99) < 2s", story.timeline()));
        VERIFY_CONTAINS(verdictOn("max(phases[name=clam].podStartup.p99) < 2s", story.timeline()), "no such phase");
    }

    /// Whatever the range and whatever was replayed, no figure or verdict contradicts the true times.
    void theBoundsHoldTheTruth()
    {
        for (quint32 seed = 0; seed < 40; ++seed) {
            QRandomGenerator random(seed);
            const double slowest = 1 + random.bounded(9.0);
            std::multimap<double, std::pair<int, bool>> events;
            std::vector<std::pair<double, double>> pods;
            for (int pod = 0; pod < 200; ++pod) {
                const double created = 0.5 + random.bounded(30.0);
                pods.emplace_back(created, created + 0.3 + random.bounded(slowest));
                events.insert({{created, {pod, false}}, {pods.back().second, {pod, true}}});
            }
            const double breaksAt = 1 + random.bounded(30.0);
            const double resumesAt = breaksAt + (seed % 2 == 0 ? 0 : random.bounded(8.0));
            StartStory story;
            for (const auto& [time, event] : events) {
                story.isReplaying = time > breaksAt && time < resumesAt;
                story.until(story.isReplaying ? resumesAt : time);
                event.second ? story.run(event.first) : story.create(event.first);
            }
            story.until(60);
            const double end = std::ceil(resumesAt) + random.bounded(20);
            std::vector<double> truth;
            for (const auto& [created, ran] : pods) {
                if (created <= end)
                    truth.push_back(ran - created);
            }
            std::ranges::sort(truth);
            const Span range{Instant(), Story::instant(end)};
            const auto startup = story.startup(range);
            QCOMPARE(numberIn(startup["count"]) + numberIn(startup["notStarted"]), double(truth.size()));
            for (const auto& [name, share] : quantiles) {
                const double real = truth.at(size_t(std::ceil(share * double(truth.size()) - 1e-9)) - 1);
                const bool isBound = startup["lowerBounds"].toArray().contains(name);
                QVERIFY2(
                    numberIn(startup[name]) <= real * 1.011 && (isBound || numberIn(startup[name]) >= real / 1.061),
                    qPrintable(QString("seed %1, %2 is %3: %4").arg(seed).arg(name).arg(real).arg(toText(startup))));
                QVERIFY(share < 0.99 || story.objective(range)["verdict"] != (real > 5 ? "met" : "missed"));
            }
        }
    }
};

LEASELINE_SUITE(StartupsTest)
#include "tst_startups.moc"
