#include "model/collect/common/sequencer.h"
#include "tests/support/fakecluster.h"
#include "tests/support/fakestore.h"
#include "tests/support/program.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// A cluster, and a store that scrapes its leader five times a second, at 10 attempts each.
struct Stored {
    explicit Stored(Duration clockAhead = 0s)
    {
        cluster.lead("cp-1");
        store.clockAhead = clockAhead;
        const auto start = wallNow() + clockAhead;
        // It has no way to be late, however busy the machine is.
        for (int step = -20; step < 600; ++step)
            store.scrape(FakeStore::targetOn("cp-1"), start + step * 200ms, true, 1000 + 10 * step);
    }

    collect::Settings settings() const
    {
        auto quick = Run::quick();
        quick.prometheus = *prometheus::Address::from({store.url()});
        quick.prometheusDelay = 100ms;
        return quick;
    }

    FakeCluster cluster;
    FakeStore store;
};

/// Attempts counted beyond those of the run. The first interval, of ten, begins before it.
double surplusOf(const Run& run)
{
    return run.summary().value("scheduling")["attemptLatency"]["count"].toDouble()
           - 50 * toSeconds(run.timeline().scheduling.scrapes.back().span.to.time_since_epoch());
}

} // namespace

/// The live route through a store that misbehaves.
class LiveStoreTest : public QObject {
    Q_OBJECT

private slots:
    void samplesLandOnOurClockWhateverTheStoresSays()
    {
        Stored stored(-1h);
        const Run run(stored.cluster.access(), stored.settings());
        const auto& rates = [&]() -> const auto&
        {
            return run.timeline().series(metric::leaderThroughput, "bound").points();
        };
        const auto hasRate = [](const ScrapeInterval& interval) { return interval.timed && interval.hasRate; };
        QVERIFY(eventually([&] { return std::ranges::count_if(run.timeline().scheduling.scrapes, hasRate) > 9; }));
        QVERIFY(!rates().empty());
        QCOMPARE(run.gaps(Source::Scheduler), QStringList());
        QCOMPARE(run.timeline().scrapeInterval(), 200ms);
        VERIFY_NEAR(rates().back().value, 50, 1);
        QVERIFY(run.timeline().end - rates().back().time < 3s);
    }

    void aStoreThatWantsExactNamesIsReadLive()
    {
        Stored stored;
        stored.store.product = FakeStore::Product::Google;
        const Run run(stored.cluster.access(), stored.settings());
        const auto& scrapes = run.timeline().scheduling.scrapes;
        QVERIFY(eventually([&] { return !scrapes.empty() && scrapes.back().span.to > Instant(1s); }));
        QCOMPARE(run.gaps(Source::Prometheus) + run.gaps(Source::Scheduler), QStringList());
        VERIFY_NEAR(surplusOf(run), 0, 11);
    }

    void theDelayBringsInNoAttemptsFromBeforeTheRun()
    {
        Stored stored;
        auto settings = stored.settings();
        settings.prometheusDelay = 1500ms;
        const Run run(stored.cluster.access(), settings);
        const auto& scrapes = run.timeline().scheduling.scrapes;
        QVERIFY(eventually([&] { return !scrapes.empty() && scrapes.back().span.to > Instant(1s); }));
        VERIFY_NEAR(surplusOf(run), 0, 11);
    }

    void aStoreThatFailsIsNotTheScheduler_data()
    {
        QTest::addColumn<QString>("cause");
        for (const char* cause : {"http-error", "timeout", "unreachable"})
            QTest::newRow(cause) << cause;
    }

    void aStoreThatFailsIsNotTheScheduler()
    {
        QFETCH(QString, cause);
        Stored stored;
        const Run run(stored.cluster.access(), stored.settings());
        QVERIFY(eventually([&] { return run.isGood(Source::Scheduler); }));
        stored.store.intercept = [&](const Call& call) {
            if (cause == "http-error")
                call.answer(503, "busy");
            else if (cause == "unreachable")
                call.socket->abort();
        };
        QVERIFY(eventually([&] { return !run.isGood(Source::Scheduler) && !run.isGood(Source::Prometheus); }));
        QCOMPARE(run.gaps(Source::Prometheus), QStringList("prometheus prometheus " + cause + " open"));
        QVERIFY(run.firstGap(Source::Scheduler).upstream);
        VERIFY_CONTAINS(run.firstGap(Source::Scheduler).detail, "Prometheus can't be read");

        // What it scraped meanwhile goes into the total, and into no line.
        stored.store.intercept = {};
        QVERIFY(eventually([&] { return run.isGood(Source::Scheduler) && run.isGood(Source::Prometheus); }));
        const auto back = run.timeline().end;
        QVERIFY(eventually([&] { return run.timeline().scheduling.scrapes.back().span.to > back + 1s; }));
        VERIFY_NEAR(surplusOf(run), 0, 11);
        const auto gap = run.firstGap(Source::Scheduler).span;
        QVERIFY(!run.timeline().series(metric::attemptLatency, "p99").valueAt(gap.from + gap.length() / 2));
        QVERIFY(run.timeline().leadership.changes.empty());
    }

    void partialResultsAndSeveralClustersAreSaid()
    {
        Stored stored;
        stored.store.extra = {{"isPartial", true}};
        const Run partial(stored.cluster.access(), stored.settings());
        VERIFY_CONTAINS(partial.firstGap(Source::Prometheus).detail, "partial results");

        stored.store.extra = {};
        for (const char* cluster : {"a", "b"})
            stored.store.scrape(FakeStore::targetOn("cp-2", {{"k8s_cluster", cluster}}), wallNow() - 5s, true, 1);
        const Run mixed(stored.cluster.access(), stored.settings());
        VERIFY_CONTAINS(mixed.firstGap(Source::Scheduler).detail, "several clusters");
        QVERIFY(mixed.timeline().scheduling.scrapes.empty());
    }

    void aUrlNeverGetsTheClustersCredentials()
    {
        const QTemporaryDir folder;
        selfSign(folder.path(), "both");
        const auto file = folder.filePath("both").toUtf8();
        Stored stored;
        stored.cluster.useTls(file);
        stored.store.useTls(file);
        auto settings = stored.settings();
        settings.prometheus = *prometheus::Address::from({stored.store.url(), file + ".crt"});
        const Run run(
            stored.cluster.access("token: hush, client-certificate: " + file + ".crt, client-key: " + file + ".key",
                                  "certificate-authority: " + file + ".crt"),
            settings);
        QVERIFY(eventually([&] { return run.isGood(Source::Scheduler); }));
        QCOMPARE(stored.cluster.calls().last().header("Authorization"), "Bearer hush");
        for (const auto& call : stored.store.calls())
            QVERIFY(!call.head.contains("hush") && !call.hasClientCertificate);
    }

    void lateFactsNeverMakeTimeRunBackwards()
    {
        QRandomGenerator random(1);
        collect::Sequencer sequencer(3s);
        sequencer.add({}, {}, RunStarted{});
        auto all = sequencer.release({});
        for (Instant now; now < Instant(100s); now += 100ms) {
            const Instant made = now - std::chrono::milliseconds(random.bounded(6000));
            sequencer.add(made, {}, Scraped{.started = made});
            std::ranges::move(sequencer.release(now), std::back_inserter(all));
        }
        std::ranges::move(sequencer.releaseAll(), std::back_inserter(all));
        QCOMPARE(all.size(), 1001);
        QCOMPARE(all.back().sequence, 1001);
        QVERIFY(std::ranges::is_sorted(all, {}, &Observation::time));
        for (const auto& observation : std::span(all).subspan(1)) {
            const auto& scraped = std::get<Scraped>(observation.fact);
            QCOMPARE(observation.time - scraped.age, scraped.started);
        }
    }
};

LEASELINE_SUITE(LiveStoreTest)
#include "tst_livestore.moc"
