#include "model/collect/scrape/componentpods.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace leaseline;
using namespace leaseline::test;

/// Which pods are taken for another scheduler's, and which are left alone.
class SchedulerSearchTest : public QObject {
    Q_OBJECT

    std::unique_ptr<FakeCluster> m_cluster;
    QList<QJsonObject> m_pods;

    static QByteArray podText(const QString& podNamespace, const QString& name, const QString& container,
                              bool isOnNode = false)
    {
        return QString(
                   R"({"metadata": {"namespace": "%1", "name": "%2", "labels": {"app": "%3", "pod-template-hash": "7c"},
                           "ownerReferences": [{"kind": "ReplicaSet", "name": "%3-7c"}]},
                           "spec": {"nodeName": "w-1", "hostNetwork": %5, "containers": [{%4}]}})")
            .arg(podNamespace, name, name.section('-', 0, -2), container, isOnNode ? "true" : "false")
            .toUtf8();
    }

    void addPod(const QString& podNamespace, const QString& name, const char* program, bool isOnNode = false)
    {
        m_pods << QJsonDocument::fromJson(
                      podText(podNamespace, name, QString(R"("command": ["%1"])").arg(program), isOnNode))
                      .object();
    }

    void addLease(const QString& name, const QString& host)
    {
        m_cluster->leases.put({{"metadata", QJsonObject{{"name", name}, {"namespace", "kube-system"}}},
                               {"spec", QJsonObject{{"holderIdentity", host + "_5f0c1d2e-0000-4000-8000-000000000001"},
                                                    {"leaseTransitions", 0}}}});
    }

    void servePods(const Call& call, const QString& podNamespace) const
    {
        if (call.isWatch()) {
            call.beginStream();
            return;
        }
        const auto label = call.query.queryItemValue("labelSelector", QUrl::FullyDecoded);
        const auto field = call.query.queryItemValue("fieldSelector", QUrl::FullyDecoded);
        QJsonArray items;
        for (const auto& pod : m_pods) {
            const auto metadata = pod["metadata"];
            if ((podNamespace.isEmpty() || metadata["namespace"] == podNamespace)
                && (label == "app=" + metadata["labels"]["app"].toString() || field == u"spec.nodeName=w-1"
                    || field == "metadata.name=" + metadata["name"].toString()))
                items << pod;
        }
        call.answer(200,
                    QJsonDocument({{"metadata", QJsonObject{{"resourceVersion", "1"}}}, {"items", items}}).toJson());
    }

    QStringList podsConnectedTo() const
    {
        QStringList pods;
        for (const auto& call : m_cluster->calls()) {
            if (call.path.endsWith(u"/portforward"))
                pods << call.path.section('/', -2, -2);
        }
        pods.removeDuplicates();
        pods.sort();
        return pods;
    }

private slots:
    void init()
    {
        m_pods.clear();
        m_cluster = std::make_unique<FakeCluster>();
        m_cluster->lead("cp-1");
        m_cluster->on("/api/v1/pods", [this](const Call& call) { servePods(call, {}); });
        for (const QString name : {"kube-system", "plugins"})
            m_cluster->on("/api/v1/namespaces/" + name + "/pods",
                          [=, this](const Call& call) { servePods(call, name); });
    }

    void onlyABuildOfKubeSchedulerCounts_data()
    {
        QTest::addColumn<QString>("container");
        QTest::addColumn<bool>("counts");
        QTest::newRow("its program") << R"("command": ["/usr/local/bin/kube-scheduler"])" << true;
        QTest::newRow("its image") << R"("image": "r.test/scheduler-plugins/kube-scheduler:v0.31.8")" << true;
        QTest::newRow("its port") << R"("livenessProbe": {"httpGet": {"port": 10259, "scheme": "HTTPS"}})" << true;
        QTest::newRow("its operator") << R"("image": "r.test/cluster-kube-scheduler-operator:1")" << false;
        QTest::newRow("an argument") << R"("command": ["watch"], "args": ["kube-scheduler"])" << false;
        QTest::newRow("a job queue") << R"("name": "scheduler", "args": ["scheduler"])" << false;
        QTest::newRow("the descheduler") << R"("image": "r.test/descheduler/descheduler:1")" << false;
    }

    void onlyABuildOfKubeSchedulerCounts()
    {
        QFETCH(const QString, container);
        QFETCH(const bool, counts);
        kube::JsonParser parser;
        const auto pod = parser.parse(podText("kube-system", "some-x", container));
        VERIFY_OK(pod);
        QCOMPARE(collect::componentPodOf(*pod, catalog::component(Source::Scheduler)).scheduler.isOfOtherScheduler,
                 counts);
    }

    void itsFlagsMayNameItsLease()
    {
        kube::JsonParser parser;
        const auto pod = parser.parse(podText("plugins", "batch-x", R"("command": ["kube-scheduler",
            "--leader-elect-resource-name", "lock", "--leader-elect-resource-namespace=plugins"])"));
        VERIFY_OK(pod);
        const auto found = collect::componentPodOf(*pod, catalog::component(Source::Scheduler)).scheduler;
        QCOMPARE(found.lease, "plugins/lock");
        QCOMPARE(found.workload, "plugins/batch");
        QCOMPARE(found.siblingSelector, "app=batch");
    }

    void aLeaseLeadsToASchedulerAndItsSiblingsButNotToAnOperator()
    {
        addPod("plugins", "gang-scheduler-x", "/bin/kube-scheduler");
        addPod("plugins", "gang-scheduler-y", "/bin/kube-scheduler");
        addLease("gang-scheduler", "gang-scheduler-x");
        addPod("kube-system", "onnode-x", "kube-scheduler", true);
        addLease("onnode", "w-1");
        addPod("kube-system", "scheduler-operator-x", "/manager");
        addLease("scheduler-operator", "scheduler-operator-x");
        addPod("kube-system", "cloud-x", "cloud-controller-manager", true);
        addLease("cloud-controller-manager", "w-1");

        const Run run(m_cluster->access(), {.podWatch = false});
        QVERIFY(
            eventually([&] { return podsConnectedTo().size() >= 3 && run.timeline().otherSchedulers.size() == 2; }));
        QCOMPARE(podsConnectedTo(), QStringList({"gang-scheduler-x", "gang-scheduler-y", "onnode-x"}));
        const auto others = matching(run.summary().value("otherSchedulers"));
        QCOMPARE(others.size(), 2);
        QCOMPARE(others[0]["lease"], "kube-system/gang-scheduler");
        QCOMPARE(others[1]["lease"], "kube-system/onnode");
        for (const auto& route : run.timeline().otherSchedulers.at("plugins/gang-scheduler").state.routes)
            QVERIFY(route.tokenWithheld);
        // The port-forwards fail here, as they do without the right.
        QCOMPARE(run.gaps(Source::Scheduler), QStringList("scheduler kube-scheduler not-exposed open"));
    }

    void ofTwoPodsWithTheHoldersNameNeitherIsTaken()
    {
        addPod("plugins", "gang-scheduler-x", "kube-scheduler");
        addPod("tenant", "gang-scheduler-x", "kube-scheduler");
        addLease("gang-scheduler", "gang-scheduler-x");
        const Run run(m_cluster->access(), {.podWatch = false});
        QCOMPARE(m_cluster->calls("/api/v1/pods").size(), 1);
        QCOMPARE(m_cluster->calls("/api/v1/namespaces/plugins/pods").size(), 0);
        QCOMPARE(podsConnectedTo(), QStringList());
    }

    void manyOperatorsAreBoundedAndHideNoScheduler()
    {
        for (int number = 0; number < 100; ++number)
            addLease(QString("operator-%1").arg(number), QString("operator-%1-x").arg(number));
        const Run run(m_cluster->access(), {.podWatch = false});
        addPod("kube-system", "late-scheduler-x", "kube-scheduler");
        addLease("late-scheduler", "late-scheduler-x");
        QVERIFY(eventually([&] { return podsConnectedTo() == QStringList("late-scheduler-x"); }));
        const auto isOfOperator = [](const Call& call) { return call.query.toString().contains(u"operator-"); };
        QCOMPARE(std::ranges::count_if(m_cluster->calls(), isOfOperator), 32);
    }
};

LEASELINE_SUITE(SchedulerSearchTest)
#include "tst_schedulersearch.moc"
