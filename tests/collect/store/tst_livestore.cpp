#include "model/collect/common/sequencer.h"
#include "model/report/status/sources.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/fakes/fakestore.h"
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

    /// Adds an API server on cp-1 that the store scrapes as often, and that gets 50 requests a second.
    void addApiServer()
    {
        const auto start = wallNow();
        for (int step = -20; step < 300; ++step)
            store.scrapeApiServer({{"job", "apiserver"}, {"instance", "192.0.2.1:6443"}}, start + step * 200ms,
                                  1000 + 10 * step);
    }

    collect::Settings settings() const
    {
        auto quick = Run::quick();
        quick.prometheus = *prometheus::Address::from({store.url()});
        quick.prometheusDelay = 100ms;
        quick.apiInterval = 600ms;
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

/// `cp-1 prometheus ok`, as `check` and Sources have it.
QString apiServerRouteOf(const Run& run)
{
    for (const auto& source : report::sourcesOf(run.timeline())) {
        if (source.target.source == Source::ApiServer && source.target.scrapedComponent() != nullptr)
            return source.target.name + ' ' + source.route + ' ' + source.stateName;
    }
    return {};
}

constexpr auto frontDoorMetrics = "apiserver_request_total{code=\"200\"} 1\n";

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

    void whatTheStoreHasIsNotScrapedToo()
    {
        Stored stored;
        stored.addApiServer();
        stored.cluster.on("/metrics", 200, frontDoorMetrics);
        auto settings = stored.settings();
        // On k3s they share the API server's `/metrics`, so the search for a route to them asks for that.
        settings.leftOut = {Source::ControllerManager};
        const Run run(stored.cluster.access(), settings);
        QCOMPARE(apiServerRouteOf(run), "cp-1 prometheus ok");
        const auto& rates = [&]() -> const auto&
        {
            return run.timeline().series(metric::apiRequests, "cp-1 requests").points();
        };
        QVERIFY(eventually([&] { return !rates().empty() && rates().back().time > Instant(3s); }));
        VERIFY_NEAR(rates().back().value, 50, 1);
        // Only every third of the store's scrapes is read.
        QCOMPARE(run.timeline().scrapeInterval(Source::ApiServer), 600ms);
        QCOMPARE(run.gaps(), QStringList());
        QVERIFY(stored.cluster.calls("/metrics").isEmpty());
        for (const auto& call : stored.store.calls())
            QVERIFY2(!queryOf(call).contains("workqueue"), qPrintable(queryOf(call)));
    }

    void whatTheStoreLacksComesByOurOwnRoutes_data()
    {
        QTest::addColumn<QString>("state");
        for (const char* state : {"has no job", "has a job that never works", "is down"})
            QTest::newRow(state) << state;
    }

    void whatTheStoreLacksComesByOurOwnRoutes()
    {
        QFETCH(QString, state);
        Stored stored;
        stored.cluster.on("/metrics", 200, frontDoorMetrics);
        for (int step = -20; step < 60 && state == u"has a job that never works"; ++step)
            stored.store.add("up", {{"job", "apiserver"}, {"instance", "192.0.2.1:6443"}}, wallNow() + step * 1s, 0);
        if (state == u"is down")
            stored.store.intercept = [](const Call& call) { call.answer(503, "busy"); };
        auto settings = stored.settings();
        settings.apiMetrics = true;
        const Run run(stored.cluster.access(), settings);
        QCOMPARE(apiServerRouteOf(run), "metrics get ok");
        QCOMPARE(run.gaps(Source::ApiServer) + run.gaps(Source::Etcd) + run.gaps(Source::ControllerManager),
                 QStringList());
    }

    void aStoreThatComesBackTakesOverWhatWeCannotReach()
    {
        Stored stored;
        stored.addApiServer();
        stored.cluster.on("/metrics", 403, "{}");
        stored.store.intercept = [](const Call& call) { call.answer(503, "busy"); };
        const Run run(stored.cluster.access(), stored.settings());
        QCOMPARE(apiServerRouteOf(run), "metrics get denied");
        stored.store.intercept = {};
        QVERIFY(eventually([&] { return apiServerRouteOf(run) == u"cp-1 prometheus ok"; }));
    }

    void anEtcdThatMayBeAnApplicationsIsSaid()
    {
        Stored stored;
        for (int step = -20; step < 60; ++step)
            stored.store.scrapeEtcd({{"job", "vault"}, {"instance", "198.51.100.1:2379"}}, wallNow() + step * 1s, 1);
        const Run run(stored.cluster.access(), stored.settings());
        const auto& failure = run.timeline().healthOf(Target::whole(Source::Etcd)).lastFailure();
        QVERIFY(failure);
        VERIFY_CONTAINS(failure->detail, "don't tell which etcd is the control plane's, if any: it has vault");
        VERIFY_CONTAINS(failure->nextStep, "--prometheus-selector");
        QCOMPARE(run.gaps(), QStringList());
    }

    void aHungQueryForOneComponentHoldsUpNoOther()
    {
        Stored stored;
        stored.addApiServer();
        auto settings = stored.settings();
        // The store counts binds that the cluster does not have, so a pod watch would be found to lag.
        settings.podWatch = false;
        const Run run(stored.cluster.access(), settings);
        stored.store.intercept = [&](const Call& call) {
            if (!queryOf(call).contains("apiserver_request"))
                stored.store.answer(call);
        };
        QVERIFY(eventually([&] { return !run.gaps(Source::ApiServer).isEmpty(); }));
        QCOMPARE(run.gaps(), QStringList("api-server cp-1 timeout open"));
        QVERIFY(run.firstGap(Source::ApiServer).upstream);
        QVERIFY(run.timeline().end - run.timeline().scheduling.scrapes.back().span.to < 2s);
        VERIFY_NEAR(surplusOf(run), 0, 11);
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
