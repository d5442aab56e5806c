#include "model/kube/limits.h"
#include "tests/support/imported.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

namespace {

const FakeStore::Labels apiServer{{"job", "apiserver"}, {"instance", "192.0.2.1:6443"}, {"node", "cp-1"}};

/// It gets 10 requests a second.
void tellApiServer(FakeStore& store, int from = -270, int to = 600)
{
    for (int time = from; time <= to; time += 30)
        store.scrapeApiServer(apiServer, past(time), 10 * (time + 400));
}

/// cp-1 dies at 200 s, and cp-2 leads from 217 s.
void tellControllerFailover(FakeStore& store)
{
    const auto on = [](const QString& host) {
        return FakeStore::Labels{{"job", "kube-controller-manager"}, {"instance", host + ":10257"}};
    };
    for (int time = -270; time <= 600; time += 30) {
        time < 200 ? store.scrapeControllerManager(on("cp-1"), past(time), true)
                   : store.add("up", on("cp-1"), past(time), 0);
        store.scrapeControllerManager(on("cp-2"), past(time + 10), time + 10 > 217);
    }
}

void tellLease(FakeStore& store, const QString& lease, int changesAt)
{
    for (int time = -295; time <= 600; time += 15) {
        const QString holder = time < changesAt ? "cp-1" : "cp-2";
        store.add("kube_lease_owner", {{"lease", lease}, {"namespace", "kube-system"}, {"lease_holder", holder}},
                  past(time), 1);
    }
}

/// An import has no `/readyz`, which is a gap of the same source.
QStringList apiGapsOf(const Imported& run)
{
    return run.gaps("api-server").filter("cp-1");
}

} // namespace

/// Imports of the components other than the scheduler.
class StoreComponentsTest : public QObject {
    Q_OBJECT

private slots:
    void componentsThatTheStoreLacksChangeNothing()
    {
        FakeStore store;
        tellCoarseFailover(store);
        // So it is on kubeadm, where etcd listens only on loopback.
        for (int time = -270; time <= 600; time += 30)
            store.add("up", {{"job", "kube-etcd"}, {"instance", "192.0.2.1:2381"}}, past(time), 0);
        const Imported all({store.url()});
        const Imported alone({store.url()}, 600, {Source::Etcd, Source::ApiServer, Source::ControllerManager});
        QCOMPARE(answersOf(all), answersOf(alone));
        QCOMPARE(toText(all.summary["gaps"]), toText(alone.summary["gaps"]));
        QCOMPARE(all.analyzer.timeline().run.components.size(), 4);
        QCOMPARE(alone.analyzer.timeline().run.components, std::vector{Source::Scheduler});
    }

    void aStoreWithoutSchedulersGivesTheRest()
    {
        FakeStore store;
        tellApiServer(store);
        tellLease(store, "kube-scheduler", 217);
        const Imported run({store.url()});
        QCOMPARE(run.error, "");
        QCOMPARE(run.podCreations().value("count"), 6000);
        QCOMPARE(run.gaps("scheduler"), QStringList("kube-scheduler empty 00:00-open"));
        QCOMPARE(matching(run.summary["leadershipChanges"], {{"to", "cp-2"}}).size(), 1);
    }

    void theCommandReadsOnlyTheComponentsThatItIsGiven()
    {
        const QTemporaryDir folder;
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        tellApiServer(store);
        const auto command = [&](const QString& components) {
            return QStringList{"import",
                               "--prometheus=" + store.url(),
                               "--from=" + formatRfc3339(past(0)),
                               "--to=" + formatRfc3339(past(600)),
                               "--output=" + folder.filePath(components),
                               "--components=" + components};
        };
        QCOMPARE(Leaseline(command("api-server")).wait(), 0);
        const QJsonValue summary = summaryOf(folder.filePath("api-server"));
        QCOMPARE(matching(summary["components"]).size(), 1);
        QCOMPARE(matching(summary["gaps"], {{"source", "scheduler"}}).size(), 0);
        for (const auto& call : store.calls())
            QVERIFY2(!queryOf(call).contains("scheduler_"), qPrintable(queryOf(call)));

        Leaseline absent(command("etcd"));
        QCOMPARE(absent.wait(), 1);
        VERIFY_CONTAINS(absent.errors(), "has no samples of an etcd member in this range");
        QCOMPARE(Leaseline(command("kubelet")).wait(), 2);
    }

    void failuresAreGapsAsTheSchedulersAre()
    {
        FakeStore store;
        tellApiServer(store);
        store.drop(".*", past(90), past(91));
        store.add("up", apiServer, past(90), 0);
        store.drop(".*", past(210), past(241));
        store.drop("apiserver_.*", past(330), past(331));
        store.drop("apiserver_request_sli_duration_seconds_bucket", past(450), past(451));
        const Imported run({store.url()});
        QCOMPARE(apiGapsOf(run), (QStringList{"cp-1 unreachable 01:30-02:00", "cp-1 empty 03:30-04:30",
                                              "cp-1 empty 05:30-06:00", "cp-1 malformed 07:30-08:00"}));
        QCOMPARE(run.podCreations().value("count"), 6000);
    }

    /// Series that differ only in a label that is not kept are added up, so the loss of one makes the sum fall.
    void aSumThatLacksAPartIsNoRestart_data()
    {
        QTest::addColumn<int>("lackedUntil");
        QTest::addColumn<QString>("gap");
        QTest::addColumn<int>("requests");
        QTest::newRow("once") << 300 << "cp-1 malformed 05:00-05:30" << 6600;
        QTest::newRow("from then on") << 600 << "cp-1 malformed 05:00-06:30" << 2970 + 2100;
    }

    void aSumThatLacksAPartIsNoRestart()
    {
        QFETCH(int, lackedUntil);
        QFETCH(QString, gap);
        QFETCH(int, requests);
        FakeStore store;
        tellApiServer(store);
        auto older = apiServer;
        older.insert(
            {{"verb", "POST"}, {"resource", "pods"}, {"scope", "resource"}, {"code", "201"}, {"version", "v0"}});
        for (int time = -270; time <= 600; time += 30) {
            if (time < 300 || time > lackedUntil)
                store.add("apiserver_request_total", older, past(time), 90000 + time);
        }
        const Imported run({store.url()});
        QCOMPARE(apiGapsOf(run), QStringList(gap));
        QCOMPARE(run.podCreations().value("responses")[0]["count"], requests);
        QCOMPARE(toText(run.summary["components"][0]["restarts"]), "[]");
    }

    void aRestartStartsFromZero()
    {
        FakeStore store;
        tellApiServer(store, -270, 270);
        for (int time = 300; time <= 600; time += 30)
            store.scrapeApiServer(apiServer, past(time), 10 * (time - 290), toSeconds(past(290).time_since_epoch()));
        const Imported run({store.url()});
        QCOMPARE(apiGapsOf(run), QStringList());
        QCOMPARE(run.podCreations().value("count"), 2700 + 3100);
        QCOMPARE(run.summary["components"][0]["restarts"].toArray().size(), 1);
    }

    void onlyTheFirstHistogramThatHasBucketsIsFetched_data()
    {
        QTest::addColumn<QString>("dropped");
        QTest::addColumn<QString>("used");
        QTest::addColumn<double>("median");
        QTest::newRow("all are there") << ""
                                       << "apiserver_request_sli_duration_seconds_sum" << 0.3;
        QTest::newRow("two have lost their buckets") << "apiserver_request_sl._duration_seconds_bucket"
                                                     << "apiserver_request_duration_seconds_sum" << 0.75;
    }

    void onlyTheFirstHistogramThatHasBucketsIsFetched()
    {
        QFETCH(QString, dropped);
        QFETCH(QString, used);
        QFETCH(double, median);
        FakeStore store;
        tellApiServer(store);
        store.drop(dropped);
        const Imported run({store.url()});
        QCOMPARE(run.podCreations().value("count"), 6000);
        VERIFY_NEAR(numberIn(run.podCreations().value("p50")), median, 0.01);
        QStringList asked;
        for (const auto& call : store.calls()) {
            for (const auto& name :
                 QRegularExpression("apiserver_request_(sl._)?duration_seconds_sum").globalMatch(queryOf(call)))
                asked << name.captured();
        }
        asked.removeDuplicates();
        QCOMPARE(asked, QStringList(used));
    }

    void thousandsOfSeriesComeInAnswersOfBoundedSize()
    {
        FakeStore store;
        auto labels = apiServer;
        labels.insert({{"verb", "GET"}, {"code", "200"}});
        // Read at once, these 120 scrapes would be 25 MB.
        for (int time = 0; time <= 3600; time += 30) {
            store.scrapeApiServer(apiServer, past(time), 10 * time);
            for (int resource = 0; resource < 8000; ++resource) {
                labels["resource"] = QString::number(resource);
                store.add("apiserver_request_total", labels, past(time), 123456789);
            }
        }
        for (int time = -270; time < 0; time += 30)
            store.scrapeApiServer(apiServer, past(time), 0);
        const Imported run({store.url()}, 3600);
        QCOMPARE(run.podCreations().value("count"), 36000);
        QCOMPARE(apiGapsOf(run), QStringList());
        QVERIFY2(store.mostBytes > 8 * kube::limits::mebibyte && store.mostBytes < 16 * kube::limits::mebibyte,
                 qPrintable(QString::number(store.mostBytes)));
    }

    void aComponentThatTheStoreFailsToGiveCostsNoOther()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        tellApiServer(store);
        store.intercept = [&](const Call& call) {
            const bool isLate = call.query.queryItemValue("time").toDouble() > toSeconds(past(300).time_since_epoch());
            isLate&& queryOf(call).contains("apiserver_flowcontrol") ? call.answer(422, "too many samples")
                                                                     : store.answer(call);
        };
        const Imported run({store.url()});
        verifySteadyLeader(run);
        QCOMPARE(run.gaps("prometheus"), QStringList());
        QCOMPARE(apiGapsOf(run), QStringList("cp-1 http-error 05:00-open"));
        QCOMPARE(run.podCreations().value("count"), 3000);
        VERIFY_CONTAINS(run.notes.value(1), "Some metrics of kube-apiserver are missing: 422 too many samples");
    }

    void theControllerManagersLeaderIsInferredAsTheSchedulersIs_data()
    {
        QTest::addColumn<QStringList>("leases");
        QTest::addColumn<bool>("hasScheduler");
        QTest::addColumn<int>("uncertainty");
        QTest::newRow("from its gauge") << QStringList() << true << 30;
        QTest::newRow("from its gauge, alone") << QStringList() << false << 30;
        QTest::newRow("from its gauge, beside the scheduler's Lease") << QStringList{"kube-scheduler"} << true << 30;
        QTest::newRow("from its Lease") << QStringList{"kube-scheduler", "kube-controller-manager"} << true << 15;
        QTest::newRow("from its Lease, alone") << QStringList{"kube-controller-manager"} << false << 15;
    }

    void theControllerManagersLeaderIsInferredAsTheSchedulersIs()
    {
        QFETCH(QStringList, leases);
        QFETCH(bool, hasScheduler);
        QFETCH(int, uncertainty);
        FakeStore store;
        tellControllerFailover(store);
        if (hasScheduler)
            tellSteadyLeader(store, -270, 600, 30);
        for (const auto& lease : leases)
            tellLease(store, lease, lease == u"kube-scheduler" ? 9999 : 217);
        const Imported run({store.url()});
        QCOMPARE(matching(run.summary["leadershipChanges"]).size(), 1);
        const auto changes =
            matching(run.summary["leadershipChanges"],
                     {{"lease", controllerManagerLease}, {"kind", "unobserved"}, {"from", "cp-1"}, {"to", "cp-2"}});
        QCOMPARE(changes.value(0).value("uncertaintySeconds"), uncertainty);
        QCOMPARE(run.gaps("controller-manager"), QStringList("cp-1 unreachable 03:30-open"));
        const auto& timeline = run.analyzer.timeline();
        QCOMPARE(timeline.series({"controller_queue"}, "deployment").valueAt(Instant(400s)), 4);
        if (hasScheduler)
            QCOMPARE(timeline.leaderAt(Instant(215s)), "cp-1");
    }
};

LEASELINE_SUITE(StoreComponentsTest)
#include "tst_storecomponents.moc"
