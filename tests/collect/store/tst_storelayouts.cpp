#include "tests/support/imported.h"
#include "tests/support/json.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

namespace {

using Labels = FakeStore::Labels;

/// The labels of each component's targets, as `name=value` with spaces between. `#` stands for the host's number.
struct Layout {
    QString scheduler;
    QString controllerManager;
    QString apiServer;
    QString etcd;
};

Labels labelsOf(QString text, int host = 1)
{
    Labels labels;
    for (const auto& label : text.replace('#', QString::number(host)).split(' '))
        labels[label.section('=', 0, 0)] = label.section('=', 1);
    return labels;
}

const Layout stack{"job=kube-scheduler instance=192.0.2.#:10259 namespace=kube-system pod=kube-scheduler-cp-#",
                   "job=kube-controller-manager instance=192.0.2.#:10257 namespace=kube-system "
                   "pod=kube-controller-manager-cp-#",
                   "job=apiserver instance=192.0.2.#:6443 namespace=default service=kubernetes",
                   "job=kube-etcd instance=192.0.2.#:2381 namespace=kube-system pod=etcd-cp-#"};

/// Two hosts, scraped every 30 s. cp-1 leads both elections, each API server gets 10 requests a second, and each etcd
/// member has as many pending proposals as its number. A component without labels is left out.
void tellPlane(FakeStore& store, const Layout& layout, bool isOneProcess = false)
{
    for (int time = -270; time <= 600; time += 30) {
        for (const int host : {1, 2}) {
            const auto startOf = [&](int process) { return 1e9 + 100 * host + (isOneProcess ? 0 : 10 * process); };
            const int count = 10 * (time + 400);
            if (!layout.scheduler.isEmpty())
                store.scrape(labelsOf(layout.scheduler, host), past(time), host == 1, host == 1 ? count : 0,
                             startOf(0));
            if (!layout.controllerManager.isEmpty())
                store.scrapeControllerManager(labelsOf(layout.controllerManager, host), past(time), host == 1,
                                              startOf(1));
            if (!layout.apiServer.isEmpty())
                store.scrapeApiServer(labelsOf(layout.apiServer, host), past(time), count, startOf(2));
            if (!layout.etcd.isEmpty())
                store.scrapeEtcd(labelsOf(layout.etcd, host), past(time), host, startOf(3));
        }
    }
}

void verifyPlane(const Imported& run, const QString& first = "cp-1", const QString& second = "cp-2")
{
    const auto& timeline = run.analyzer.timeline();
    QCOMPARE(run.error, "");
    for (const auto& component : catalog::components()) {
        QCOMPARE(component.id + (": " + run.replicas(component.source)), component.id + (": " + first + ' ' + second));
        QCOMPARE(run.gaps(component.id).filter("api-server not-exposed").size(), run.gaps(component.id).size());
    }
    QCOMPARE(run.gaps("leases") + run.gaps("prometheus"), QStringList());
    QCOMPARE(toText(run.summary["findings"]), "[]");
    QCOMPARE(run.attempts(), 6000);
    QCOMPARE(run.podCreations().value("count"), 12000);
    QCOMPARE(timeline.component(Source::ControllerManager).leaderRoute, first);
    QCOMPARE(timeline.series({"controller_queue"}, "deployment").valueAt(timeline.end), 4);
    QCOMPARE(timeline.series({"etcd_proposals_pending"}, second).valueAt(timeline.end), 2);
    QCOMPARE(run.notes.size(), 1);
}

void tellEtcd(FakeStore& store, const QString& labels)
{
    for (int time = -270; time <= 600; time += 30) {
        for (const int member : {1, 2, 3})
            store.scrapeEtcd(labelsOf(labels, member), past(time), 77, 2e8 + member);
    }
}

} // namespace

Q_DECLARE_METATYPE(Layout)

/// Finds each component in stores as people run them, and nothing that only looks like one.
class StoreLayoutsTest : public QObject {
    Q_OBJECT

private slots:
    void eachComponentIsFoundUnderItsHostsName_data()
    {
        QTest::addColumn<Layout>("layout");
        QTest::addColumn<QString>("prefix");
        QTest::newRow("kube-prometheus-stack") << stack << "cp-";
        QTest::newRow("kube-prometheus") << Layout{stack.scheduler, stack.controllerManager, stack.apiServer,
                                                   "job=etcd instance=192.0.2.#:2379 namespace=kube-system"}
                                         << "cp-";
        QTest::newRow("OpenShift")
            << Layout{"job=scheduler instance=192.0.2.#:10259 namespace=openshift-kube-scheduler "
                      "pod=openshift-kube-scheduler-cp-#",
                      "job=kube-controller-manager instance=192.0.2.#:10257 "
                      "namespace=openshift-kube-controller-manager pod=kube-controller-manager-cp-#",
                      stack.apiServer + " apiserver=kube-apiserver",
                      "job=etcd instance=192.0.2.#:9979 namespace=openshift-etcd pod=etcd-cp-#"}
            << "cp-";
        const QString master = "job=master namespace=monitoring instance=192.0.2.#:";
        QTest::newRow("clusterloader2") << Layout{master + "10259 endpoint=kube-scheduler",
                                                  master + "10257 endpoint=kube-controller-manager",
                                                  master + "443 endpoint=apiserver", master + "2382 endpoint=etcd-2382"}
                                        << "192.0.2.";
        const QString pods = "job=kubernetes-pods namespace=kube-system node=cp-# instance=192.0.2.#:";
        QTest::newRow("the Prometheus chart")
            << Layout{pods + "10259 pod=kube-scheduler-cp-# component=kube-scheduler",
                      pods + "10257 pod=kube-controller-manager-cp-# component=kube-controller-manager",
                      "job=kubernetes-apiservers instance=192.0.2.#:6443", pods + "2381 pod=etcd-cp-# component=etcd"}
            << "cp-";
        QTest::newRow("by hand, with odd names") << Layout{"job=a instance=cp-#:10259", "job=b instance=cp-#:10257",
                                                           "job=c instance=cp-#:6443", "job=d-# instance=cp-#:2379"}
                                                 << "cp-";
    }

    void eachComponentIsFoundUnderItsHostsName()
    {
        QFETCH(Layout, layout);
        QFETCH(QString, prefix);
        FakeStore store;
        tellPlane(store, layout);
        const Imported run({store.url()});
        verifyPlane(run, prefix + '1', prefix + '2');
        // The API server has work queues too.
        QVERIFY(run.analyzer.timeline().series({"controller_queue"}, "autoregister").points().empty());
        VERIFY_CONTAINS(run.notes.value(0),
                        "Found 2 schedulers, 2 controller-managers, 2 API servers and 2 etcd members.");
    }

    void aStoreThatWantsExactNamesGivesEachComponent()
    {
        FakeStore store;
        store.product = FakeStore::Product::Google;
        tellPlane(store, stack);
        verifyPlane(Imported({store.url()}));
    }

    void k3sCountsOnceUnderItsSeveralJobs()
    {
        FakeStore store;
        for (const QString& job : {stack.apiServer, QString("job=kubelet instance=192.0.2.#:10250 node=cp-#")})
            tellPlane(store, {job, job, job, job}, true);
        tellPlane(store, {.etcd = stack.etcd}, true);
        verifyPlane(Imported({store.url()}));
    }

    void aProcessThatTwoJobsReachByDifferentWaysCountsOnce()
    {
        FakeStore store;
        auto layout = stack;
        layout.apiServer = "job=kube-apiserver instance=192.0.2.#:6443";
        tellPlane(store, layout);
        tellPlane(store, {.apiServer = "job=kubernetes-apiservers instance=198.51.100.#:443"});
        verifyPlane(Imported({store.url()}));
    }

    void lookAlikesAreNoComponents()
    {
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        for (int time = -270; time <= 600; time += 30) {
            const auto serve = [&](const QString& target, const char* name, const QString& own) {
                store.scrapeProcess(labelsOf(target), past(time));
                store.add(name, labelsOf(target + ' ' + own), past(time), 1);
            };
            const QString extension = "job=custom-metrics-apiserver instance=198.51.100.1:6443";
            serve(extension, "apiserver_request_total", "group=metrics.k8s.io resource=nodes verb=LIST");
            serve(extension, "apiserver_request_total", "verb=GET subresource=/healthz");
            serve(extension, "apiserver_current_inflight_requests", "request_kind=readOnly");
            serve(extension, "etcd_request_duration_seconds_count", "operation=get");
            serve(extension, "etcd_server_has_leader", "team=a");
            const QString anOperator = "job=shop-controller-manager instance=198.51.100.2:8443";
            serve(anOperator, "workqueue_depth", "name=deployment");
            serve(anOperator, "leader_election_master_status", "name=shop.example.com");
            serve("job=kube-controller-manager-operator instance=198.51.100.3:8443", "kubernetes_build_info",
                  "major=1");
        }
        const Imported run({store.url()});
        verifySteadyLeader(run);
        VERIFY_CONTAINS(run.notes.value(0),
                        "Found 1 scheduler, no controller-manager, no API server and no etcd member.");
    }

    void aStandbyWithoutItsGaugeIsFoundByItsJob()
    {
        FakeStore store;
        tellPlane(store, stack);
        store.drop("leader_election_master_status");
        const Imported run({store.url()});
        QCOMPARE(run.replicas(Source::ControllerManager), "cp-1 cp-2");
        QCOMPARE(run.gaps("leases"), QStringList());
    }

    void aSharedJobsReplicaThatIsNeverReachedIsItsComponentsGap()
    {
        FakeStore store;
        const QString job = "job=master instance=192.0.2.#:";
        tellPlane(store, {job + "10259", job + "10257", job + "443", job + "2382"});
        for (int time = -270; time <= 600; time += 30) {
            store.add("up", labelsOf(job + "10257", 3), past(time), 0);
            store.add("up", labelsOf(job + "9100", 3), past(time), 0);
            store.scrapeProcess(labelsOf(job + "10250", 3), past(time));
        }
        const Imported run({store.url()});
        QCOMPARE(run.replicas(Source::ControllerManager), "192.0.2.1 192.0.2.2 192.0.2.3:10257");
        for (const auto source : {Source::Scheduler, Source::ApiServer, Source::Etcd})
            QCOMPARE(run.replicas(source), "192.0.2.1 192.0.2.2");
    }

    void anotherEtcdIsLeftOut_data()
    {
        QTest::addColumn<QString>("ours");
        QTest::addColumn<QString>("other");
        const QString plain = "job=etcd instance=192.0.2.#:2379";
        QTest::newRow("an application's, in a job of the same name")
            << plain + " namespace=kube-system"
            << "job=etcd instance=198.51.100.#:2379 namespace=milvus pod=etcd-#";
        QTest::newRow("an application's, with only an address") << "job=k8s instance=192.0.2.#:2379"
                                                                << "job=etcd instance=198.51.100.#:2379";
        QTest::newRow("Cilium's") << plain
                                  << "job=etcd instance=198.51.100.#:2379 namespace=kube-system pod=cilium-etcd-#";
        QTest::newRow("the one for Events") << plain << "job=etcd-events instance=192.0.2.#:4002";
    }

    void anotherEtcdIsLeftOut()
    {
        QFETCH(QString, ours);
        QFETCH(QString, other);
        FakeStore store;
        auto layout = stack;
        layout.etcd = ours;
        tellPlane(store, layout);
        tellEtcd(store, other);
        verifyPlane(Imported({store.url()}));
    }

    void anEtcdThatMayBeAnApplicationsNeedsASelector_data()
    {
        QTest::addColumn<QStringList>("jobs");
        QTest::addColumn<QString>("doubt");
        QTest::newRow("in an application's namespace")
            << QStringList{"job=db instance=198.51.100.#:2379 namespace=milvus pod=etcd-#"}
            << "does not seem to be the control plane's: db";
        QTest::newRow("with no hint") << QStringList{"job=db instance=198.51.100.#:2379"} << "if any: it has db";
        QTest::newRow("two, in kube-system") << QStringList{"job=db instance=198.51.100.#:2379 namespace=kube-system",
                                                            "job=kv instance=203.0.113.#:2379 namespace=kube-system"}
                                             << "if any: it has db and kv";
    }

    void anEtcdThatMayBeAnApplicationsNeedsASelector()
    {
        QFETCH(QStringList, jobs);
        QFETCH(QString, doubt);
        FakeStore store;
        tellSteadyLeader(store, -270, 600, 30);
        for (const auto& job : jobs)
            tellEtcd(store, job);
        const Imported run({store.url()});
        QCOMPARE(run.replicas(Source::Etcd), "");
        QCOMPARE(run.gaps("etcd"), QStringList());
        VERIFY_CONTAINS(run.notes.value(1), doubt);
        VERIFY_CONTAINS(run.notes.value(1), "--prometheus-selector");

        const Imported chosen({.location = store.url(), .selector = "job=~\"kube-scheduler|db\""});
        QCOMPARE(chosen.analyzer.timeline().component(Source::Etcd).routes.size(), 3);
        verifySteadyLeader(chosen);
    }

    void componentsOfTwoClustersAreNotMixed()
    {
        FakeStore store;
        tellPlane(store,
                  {.scheduler = stack.scheduler + " cluster=perf", .apiServer = stack.apiServer + " cluster=prod"});
        const Imported run({store.url()});
        QCOMPARE(run.attempts(), 6000);
        QCOMPARE(run.replicas(Source::ApiServer), "");
        VERIFY_CONTAINS(run.notes.value(1), "several clusters: perf and prod");
    }
};

LEASELINE_SUITE(StoreLayoutsTest)
#include "tst_storelayouts.moc"
