#include "model/collect/store/client/answer.h"
#include "tests/support/imported.h"
#include "tests/support/suite.h"

#include <cmath>

using namespace leaseline;
using namespace leaseline::test;

/// Native histograms, and the bounds of classic ones, as stores keep them.
class StoreHistogramsTest : public QObject {
    Q_OBJECT

    static constexpr auto attemptSeconds = "scheduler_scheduling_attempt_duration_seconds";
    static constexpr double noBound = std::numeric_limits<double>::infinity();

    static double attemptQuantile(const Imported& run, const char* name)
    {
        return run.summary["scheduling"]["attemptLatency"][name].toDouble(-1);
    }

private slots:
    void exponentialNativeHistogramsAreRead()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        store.drop(classicAttemptSeconds);
        // Nine in ten take 4 ms. From 100 s the tenth takes 250 ms, in a new bucket. At 300 s the resolution halves.
        for (int time = -270; time <= 600; time += 30) {
            const double width = std::exp2(time < 300 ? 1.0 / 8 : 1.0 / 4);
            const int slow = std::max(0, time - 100);
            store.addNative(attemptSeconds, FakeStore::targetOn("cp-1", {{"result", "scheduled"}}), past(time),
                            {{1.0 / 256, width / 256, 10 * (time + 400) - slow}, {0.25 / width, 0.25, slow}});
        }
        const Imported run({store.url()});
        verifySteadyLeader(run);
        VERIFY_NEAR(attemptQuantile(run, "p50"), 0.0043, 0.0004);
        VERIFY_NEAR(attemptQuantile(run, "p99"), 0.23, 0.02);
    }

    void nativeHistogramsWithCustomBoundsGiveTheClassicFigures_data()
    {
        QTest::addColumn<bool>("keepsClassic");
        QTest::newRow("alone") << false;
        QTest::newRow("beside the classic ones") << true;
    }

    void nativeHistogramsWithCustomBoundsGiveTheClassicFigures()
    {
        QFETCH(bool, keepsClassic);
        FakeStore classic;
        FakeStore native;
        for (auto* store : {&classic, &native}) {
            tellSteadyLeader(*store, -270, 600, 30);
            store->drop(classicAttemptSeconds);
        }
        for (int time = -270; time <= 600; time += 30) {
            const int slow = std::max(0, time - 100);
            const std::vector<FakeStore::Bucket> buckets{{-noBound, 0.001, 6 * (time + 400)},
                                                         {0.001, 0.002, 0},
                                                         {0.002, 0.004, 4 * (time + 400) - slow},
                                                         {0.004, noBound, slow}};
            native.addNative(attemptSeconds, FakeStore::targetOn("cp-1"), past(time), buckets);
            int below = 0;
            for (const auto& bucket : buckets) {
                const auto labels = FakeStore::targetOn("cp-1", {{"le", prometheus::spellBound(bucket.upper)}});
                classic.add(classicAttemptSeconds, labels, past(time), below += bucket.count);
                if (keepsClassic)
                    native.add(classicAttemptSeconds, labels, past(time), below);
            }
        }
        const Imported run({native.url()});
        verifySteadyLeader(run);
        QCOMPARE(answersOf(run), answersOf(Imported({classic.url()})));
    }

    void aChangeToNativeHistogramsCountsNothingTwice()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        store.drop(classicAttemptSeconds, past(300));
        for (int time = 300; time <= 600; time += 30)
            store.addNative(attemptSeconds, FakeStore::targetOn("cp-1"), past(time), {{0, 0.01, 10 * (time + 400)}});
        const Imported run({store.url()});
        QCOMPARE(run.gaps("scheduler"), QStringList("cp-1 malformed 05:00-06:30"));
        QCOMPARE(run.attempts(), 2700 + 2100);
    }

    void aBoundWithTwoSpellingsIsOneSeries()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        store.drop(classicAttemptSeconds);
        for (int time = -270; time <= 600; time += 30) {
            // At 300 s both spellings have a sample.
            for (const char* bound : {time <= 300 ? "1" : "1.0", time < 300 ? "1" : "1.0", "+Inf"})
                store.add(classicAttemptSeconds, FakeStore::targetOn("cp-1", {{"le", bound}}), past(time),
                          10 * (time + 400));
        }
        verifySteadyLeader(Imported({store.url()}));
    }
};

LEASELINE_SUITE(StoreHistogramsTest)
#include "tst_storehistograms.moc"
