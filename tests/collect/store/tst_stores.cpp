#include "model/catalog/recordedseries.h"
#include "model/collect/store/scrapes/namesinuse.h"
#include "model/metrics/exposition.h"
#include "tests/support/imported.h"
#include "tests/support/json.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

#include <cmath>

using namespace leaseline;
using namespace leaseline::test;

namespace {

QString answersOfATidyStore()
{
    FakeStore store;
    tellCoarseFailover(store);
    const Imported run({store.url()});
    return run.attempts() == coarseAttempts ? answersOf(run) : "The tidy store is misread.";
}

} // namespace

/// Stores as they are deployed. However one is set up, it must give the answers of a tidy Prometheus.
class StoresTest : public QObject {
    Q_OBJECT

private slots:
    void aSecondEndpointChangesNothing_data()
    {
        QTest::addColumn<int>("interval");
        QTest::addColumn<int>("phase");
        QTest::addColumn<bool>("works");
        QTest::addColumn<QString>("path");
        QTest::newRow("kube-prometheus's slis") << 5 << 2 << true << "";
        QTest::newRow("slis, in step with the scrapes") << 5 << 0 << true << "";
        QTest::newRow("slis, which the store may not read") << 5 << 2 << false << "";
        QTest::newRow("slis, with a label of its own") << 5 << 0 << true << "/metrics/slis";
        QTest::newRow("OpenShift's resources") << 30 << 1 << true << "";
        QTest::newRow("a slower one") << 60 << 17 << true << "";
    }

    void aSecondEndpointChangesNothing()
    {
        QFETCH(int, interval);
        QFETCH(int, phase);
        QFETCH(bool, works);
        QFETCH(QString, path);
        FakeStore store;
        const auto labels = path.isEmpty() ? FakeStore::Labels() : FakeStore::Labels{{"metrics_path", path}};
        for (int time = phase - 300; time <= 600; time += interval) {
            for (const char* host : {"cp-1", "cp-2"}) {
                const bool isUp = works && (time < 200 || host == QLatin1String("cp-2"));
                store.add("up", FakeStore::targetOn(host, labels), past(time), isUp ? 1 : 0);
                if (isUp)
                    store.add("process_start_time_seconds", FakeStore::targetOn(host, labels), past(time), 1e9);
            }
        }
        tellCoarseFailover(store);
        QCOMPARE(answersOf(Imported({store.url()})), answersOfATidyStore());
    }

    /// Whatever the intervals and phases, and wherever the import's windows end.
    void anyFailuresShowAsTheyWouldWithOneEndpoint()
    {
        for (quint32 seed = 1; seed <= 40; ++seed) {
            QRandomGenerator random(seed);
            const double interval = std::array{2, 4, 15, 30}[random.bounded(4)];
            const double otherInterval = std::array{1, 5, 30}[random.bounded(3)];
            const double phase = random.bounded(interval);
            const double death = 30 + random.bounded(400.0);
            const double rebirth = death + interval + random.bounded(80.0);
            const auto isUp = [&](double time) { return time < death || time > rebirth; };
            const auto target = FakeStore::targetOn("cp-1");

            FakeStore tidy;
            FakeStore untidy;
            for (double time = random.bounded(otherInterval) - 300; time < 600; time += otherInterval)
                untidy.add("up", target, past(time), isUp(time) ? 1 : 0);
            for (double due = phase - 300; due < 600; due += interval) {
                const double time = due + random.bounded(0.005);
                for (auto* store : {&tidy, &untidy}) {
                    isUp(time) ? store->scrape(target, past(time), true, int(10 * (time + 400)))
                               : store->add("up", target, past(time), 0);
                }
            }
            const Imported expected({tidy.url()});
            const Imported run({untidy.url()});
            QCOMPARE(matching(expected.summary["gaps"], {{"source", "scheduler"}}).size(), 1);
            QVERIFY2(answersOf(run) == answersOf(expected),
                     qPrintable(QString("Seed %1: %2, not %3").arg(seed).arg(answersOf(run), answersOf(expected))));
        }
    }

    void aSecondEndpointHidesNoFailure()
    {
        FakeStore store;
        tellSteadyLeader(store, -300, 600, 30);
        // `/metrics` alone fails twice. Later the store is down for two minutes, and then it drops the metrics.
        store.drop(".*", past(90), past(121));
        for (const int time : {90, 120})
            store.add("up", FakeStore::targetOn("cp-1"), past(time), 0);
        for (int time = -298; time <= 600; time += 5)
            store.add("up", FakeStore::targetOn("cp-1"), past(time), 1);
        store.drop(".*", past(250), past(370));
        store.drop("scheduler_.*", past(500));
        const Imported run({store.url()});
        QCOMPARE(run.gaps("scheduler"),
                 (QStringList{"cp-1 unreachable 01:30-02:30", "cp-1 empty 04:30-06:30", "cp-1 empty 08:30-open"}));
        const auto gaps = matching(run.summary["gaps"], {{"source", "scheduler"}});
        VERIFY_CONTAINS(gaps[1]["detail"].toString(), "has no sample of it, though it scrapes every 30");
        VERIFY_CONTAINS(gaps[2]["detail"].toString(), "has no scheduler metrics");
    }

    void aSchedulerThatIsNeverReachedHasOneGap_data()
    {
        QTest::addColumn<QString>("job");
        QTest::newRow("kube-prometheus") << "kube-scheduler";
        QTest::newRow("OpenShift") << "scheduler";
    }

    void aSchedulerThatIsNeverReachedHasOneGap()
    {
        QFETCH(QString, job);
        FakeStore store;
        for (int time = -300; time <= 600; time += 5)
            store.add("up", FakeStore::targetOn("cp-1", {{"job", job}}), past(time), time % 30 == 0 ? 0 : 1);
        QCOMPARE(Imported({store.url()}).gaps("scheduler"), QStringList("cp-1 unreachable 00:00-open"));
    }

    void aDeadJobHidesNoWorkingOne()
    {
        FakeStore store;
        tellCoarseFailover(store, {{"job", "control-plane"}});
        for (int time = -293; time <= 600; time += 30) {
            for (const char* host : {"cp-1", "cp-2"})
                store.add("up", FakeStore::targetOn(host), past(time), 0);
        }
        QCOMPARE(answersOf(Imported({store.url()})), answersOfATidyStore());
    }

    void aJobThatDiedJustBeforeTheRangeCostsOneScrape()
    {
        FakeStore store;
        tellSteadyLeader(store, -300, -200, 10);
        tellSteadyLeader(store, -300, 600, 10, {{"job", "control-plane"}});
        const Imported run({store.url()});
        QCOMPARE(run.gaps("scheduler"), QStringList("kube-scheduler empty 00:00-00:10"));
        QCOMPARE(run.attempts(), 5900);
    }

    void aSecondSchedulersJobDoesNotStandInForADeadScheduler()
    {
        FakeStore store;
        for (int time = -30; time <= 600; time += 2) {
            if (time <= 100)
                store.scrape(FakeStore::targetOn("cp-1", {{"profile", "default-scheduler"}}), past(time), true,
                             50 + time);
            else
                store.add("up", FakeStore::targetOn("cp-1"), past(time), 0);
            store.scrape(FakeStore::targetOn("w-5", {{"job", "batch-scheduler"}, {"profile", "batch"}}), past(time),
                         true, 50 + time);
        }
        const Imported run({store.url()});
        QCOMPARE(run.gaps("scheduler"), QStringList("cp-1 unreachable 01:42-open"));
        QCOMPARE(run.attempts(), 100);
        QCOMPARE(toText(run.summary["leadershipChanges"]), "[]");
    }

    void stalenessMarkersAreNoSamples()
    {
        FakeStore store;
        tellCoarseFailover(store);
        const auto target = FakeStore::targetOn("cp-1");
        auto election = target;
        election["name"] = "kube-scheduler";
        auto queue = target;
        queue["queue"] = "active";
        store.add("process_start_time_seconds", target, past(210.001), std::nan(""));
        store.add("leader_election_master_status", election, past(210.001), std::nan(""));
        store.add("scheduler_pending_pods", queue, past(210.001), std::nan(""));
        QCOMPARE(answersOf(Imported({store.url()})), answersOfATidyStore());
    }

    void thanosIsAskedNotToMixItsReplicas()
    {
        FakeStore store;
        store.product = FakeStore::Product::Thanos;
        tellCoarseFailover(store, {{"prometheus_replica", "a"}}, -3);
        tellCoarseFailover(store, {{"prometheus_replica", "b"}});
        store.extra = {{"warnings", QJsonArray{"No StoreAPIs matched for this query"}}};
        FakeStore single;
        tellCoarseFailover(single, {}, -3);
        QCOMPARE(answersOf(Imported({store.url()})), answersOf(Imported({single.url()})));
    }

    void oneCopyCountsWhateverTellsThemApart_data()
    {
        QTest::addColumn<QString>("label");
        QTest::addColumn<int>("phase");
        QTest::newRow("receivers with the very same samples") << "receiver" << 0;
        QTest::newRow("a pair of agents") << "agent" << 7;
        QTest::newRow("a replica label that has cluster in its name") << "cluster_replica" << 20;
        QTest::newRow("two services before one pod") << "service" << 11;
    }

    void oneCopyCountsWhateverTellsThemApart()
    {
        QFETCH(QString, label);
        QFETCH(int, phase);
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30, {{label, "a"}});
        tellSteadyLeader(store, phase - 270, 600, 30, {{label, "b"}});
        verifySteadyLeader(Imported({store.url()}));
    }

    void aJobWithoutPodLabelsIsACopyToo()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        tellSteadyLeader(store, -263, 600, 30, {{"job", "kube-scheduler-static"}, {"pod", ""}});
        verifySteadyLeader(Imported({store.url()}));
    }

    void theOtherReplicaFillsAnOutage()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 120, 30, {{"prometheus_replica", "a"}});
        tellSteadyLeader(store, 300, 600, 30, {{"prometheus_replica", "a"}});
        tellSteadyLeader(store, -250, 410, 30, {{"prometheus_replica", "b"}});
        for (int time = 440; time <= 600; time += 30)
            store.add("up", FakeStore::targetOn("cp-1", {{"prometheus_replica", "b"}}), past(time), 0);
        verifySteadyLeader(Imported({store.url()}));
    }

    void twoAgentsMayWriteToTheSameSeries()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        tellSteadyLeader(store, -263, 600, 30);
        verifySteadyLeader(Imported({store.url()}));
    }

    void aLabelThatTheStoreAddsMidwayIsNoGap()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 270, 30);
        tellSteadyLeader(store, 300, 600, 30, {{"team", "perf"}});
        verifySteadyLeader(Imported({store.url()}));
    }

    void aLabelThatAReleaseAddsIsSummedOver()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        store.drop("scheduler_schedule_attempts_total|scheduler_scheduling_attempt.*");
        for (int time = -270; time <= 600; time += 30) {
            for (const char* kind : {"single", "gang"}) {
                for (const char* bound : {"0.01", "+Inf"})
                    store.add(classicAttemptSeconds, FakeStore::targetOn("cp-1", {{"le", bound}, {"kind", kind}}),
                              past(time), 5 * (time + 400));
            }
        }
        QCOMPARE(Imported({store.url()}).attempts(), 6000);
    }

    void theIntervalMayChangeWithinTheRange()
    {
        FakeStore store;
        tellSteadyLeader(store, -300, 120, 30);
        tellSteadyLeader(store, 120, 240, 5);
        tellSteadyLeader(store, 240, 600, 30);
        verifySteadyLeader(Imported({store.url()}));
    }

    void aSecondSchedulerOnTheHostIsNoCopyAndNoLeader()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30, {{"node", "cp-1"}, {"profile", "default-scheduler"}});
        // It starts within the range. Its gauge bears the same name as the first one's.
        const auto second = FakeStore::targetOn(
            "cp-1", {{"node", "cp-1"}, {"pod", "batch-cp-1"}, {"instance", "192.0.2.1:10260"}, {"profile", "batch"}});
        for (int time = 110; time <= 600; time += 30)
            store.scrape(second, past(time), true, time, toSeconds(past(100).time_since_epoch()));
        const Imported run({store.url()});
        const auto& timeline = run.analyzer.timeline();
        QCOMPARE(timeline.scheduler().routes.size(), 1);
        QCOMPARE(timeline.scheduler().otherRoutes.at(0).name, "batch-cp-1");
        QCOMPARE(run.summary["otherSchedulers"][0]["name"], "batch");
        QVERIFY(numberIn(run.summary["otherSchedulers"][0]["scheduling"]["attemptLatency"]["count"]) > 0);
        QCOMPARE(run.summary["scheduling"]["throughput"]["max"], 10);
        QCOMPARE(toText(run.summary["leadershipChanges"]), "[]");
        QCOMPARE(run.gaps("scheduler"), QStringList());
    }

    void aStoreThatRefusesPatternsIsAskedByExactNames_data()
    {
        QTest::addColumn<int>("product");
        QTest::newRow("Google") << int(FakeStore::Product::Google);
        QTest::newRow("Azure") << int(FakeStore::Product::Azure);
    }

    void aStoreThatRefusesPatternsIsAskedByExactNames()
    {
        QFETCH(int, product);
        FakeStore store;
        tellCoarseFailover(store);
        for (int time = -295; time <= 600; time += 15) {
            const QString holder = time < 217 ? "cp-1" : "cp-2";
            store.add("kube_lease_owner",
                      {{"lease", "kube-scheduler"}, {"namespace", "kube-system"}, {"lease_holder", holder}}, past(time),
                      1);
        }
        const auto expected = answersOf(Imported({store.url()}));
        const auto before = store.calls().size();
        store.product = FakeStore::Product(product);
        const Imported run({store.url()});
        QCOMPARE(answersOf(run), expected);
        QCOMPARE(run.attempts(), coarseAttempts);
        QCOMPARE(run.summary["leadershipChanges"][0]["uncertaintySeconds"], 15);
        const auto hasPattern = [](const Call& call) {
            return call.query.queryItemValue("query", QUrl::FullyDecoded).contains("__name__=~");
        };
        // The scheduler and the Leases each have a connection, which asks once. Google also refuses the extra
        // parameters
        // that come with the Leases' first query.
        QCOMPARE(std::ranges::count_if(store.calls().mid(before), hasPattern),
                 store.product == FakeStore::Product::Google ? 3 : 2);
    }

    void everyRecordedSeriesIsAskedForByName()
    {
        const auto scrape = catalog::RecordedSeries::of(Source::Scheduler)
                                .parser()
                                .parse(metrics::viewOf(readFile(fixture("scheduler-1.34.prom"))));
        VERIFY_OK(scrape);
        QVERIFY(!scrape->layout->empty());
        const prometheus::ComponentSeries series(catalog::component(Source::Scheduler));
        const auto asked = prometheus::NamesInUse(series).toAskFor();
        for (const auto& key : *scrape->layout)
            QVERIFY2(asked.contains(QString::fromUtf8(key.name)), key.name);
    }

    void aRefusalThatIsNotOursToMendIsSaid()
    {
        FakeStore store;
        store.intercept = [](const Call& call) { call.answer(400, "no org id"); };
        VERIFY_CONTAINS(Imported({store.url()}).error, "400 no org id. See the store's log.");
        VERIFY_CONTAINS(Imported({.location = store.url(), .selector = "a=b"}).error, "Check --prometheus-selector.");
        store.intercept = [](const Call& call) { call.answer(403, "{\"message\":\"Missing Authentication Token\"}"); };
        VERIFY_CONTAINS(Imported({store.url()}).error, "signed with SigV4. Run aws-sigv4-proxy");
    }

    void aRestartShowsInAStoreWithoutStartTimes()
    {
        FakeStore store;
        for (int time = -270; time <= 600; time += 30) {
            const int attempts = time < 100 ? 1000 + time : time < 200 ? 0 : time;
            store.scrape(FakeStore::targetOn("cp-1"), past(time), true, attempts);
            store.add("scheduler_scheduling_algorithm_duration_seconds_count", FakeStore::targetOn("cp-1"), past(time),
                      attempts);
        }
        store.drop("process_start_time_seconds");
        const Imported run({store.url()});
        QCOMPARE(run.gaps("scheduler"), QStringList());
        QCOMPARE(run.attempts(), 90 + 600);
    }

    void seriesThatShowLateMakeNoSpike()
    {
        FakeStore store;
        for (int time = -10; time <= 60; ++time) {
            const int attempts = 10 * std::max(0, time - 20);
            store.scrape(FakeStore::targetOn("cp-1"), past(time), true, time < 25 ? 0 : attempts);
            store.add("scheduler_scheduling_algorithm_duration_seconds_count", FakeStore::targetOn("cp-1"), past(time),
                      attempts);
        }
        const Imported run({store.url()}, 60);
        QCOMPARE(run.gaps("scheduler"), QStringList("cp-1 malformed 00:21-00:25"));
        QCOMPARE(run.attempts(), 400);
        QCOMPARE(run.summary["scheduling"]["throughput"]["max"], 10);
    }

    void oneClusterNameInTwoOfGooglesLocationsIsTwoClusters()
    {
        FakeStore store;
        for (const char* location : {"east", "west"})
            tellCoarseFailover(store, {{"cluster", "perf"}, {"location", location}});
        VERIFY_CONTAINS(Imported({store.url()}).error, "several clusters: the label location is east and west");
    }
};

LEASELINE_SUITE(StoresTest)
#include "tst_stores.moc"
