#include "model/report/status/readings.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

using namespace leaseline;
using namespace leaseline::test;

/// The real scheduler, healthy, in each state that looks like a fault. tst_diagnosis.cpp has the true alarms.
class HealthyTest : public QObject {
    Q_OBJECT

    Lab m_lab{{"--schedulers", "2", "--scheduler-qps", "10", "--election", "8,6,1"}};

    static QByteArray podWith(const char* name, const char* spec, const char* metadata = "")
    {
        return QString("---\n{apiVersion: v1, kind: Pod, metadata: {name: %1, %3}, spec: {containers: [{name: a, "
                       "image: a}], %2}}\n")
            .arg(name, spec, metadata)
            .toUtf8();
    }

    /// Longer than any of these alarms takes.
    static QString findingsAfterAWhile(const Run& run, Duration wait = 25s)
    {
        const auto until = run.timeline().end + wait;
        return eventually([&] { return run.timeline().end > until; }, 60) ? toText(run.summary().value("findings"))
                                                                          : "it stopped";
    }

    static double latest(const Run& run, MetricId id, const QString& name)
    {
        return run.timeline().series(id, name).valueAt(run.timeline().end).value_or(-1);
    }

private slots:
    void initTestCase() { REQUIRE_LAB(m_lab); }

    void aLeaderThatDrainsAtItsRateLimitBesideHeartbeats()
    {
        m_lab.run({"heartbeats", "20"});
        const Run run(m_lab.access(), {});
        m_lab.run({"pods", "260"});
        m_lab.run({"heartbeats", "--drop", "w-1"});
        // The cache counts them all long before they are bound.
        QVERIFY(eventually([&] {
            return latest(run, metric::cachePods, "cp-1") - latest(run, metric::cacheBoundPods, "cp-1") > 200;
        }));
        m_lab.run({"wait-bound", "260"});
        QCOMPARE(findingsAfterAWhile(run, 2s), "[]");
        QCOMPARE(run.timeline().leadership.leases.size(), 2);
        QCOMPARE(run.gaps(), QStringList());
    }

    void eachStateOfAPodWithoutANodeAndEachNodeThatOnlyACacheHas()
    {
        const Run run(m_lab.access(), {});
        const Run byLeader(m_lab.access(), {.podWatch = false});
        for (const char* pods :
             {"pods 1 --claim gpu", "pods 7 --unfit", "pods 1 --gated", "pods 1 --scheduler-name other"})
            m_lab.run(QString(pods).split(' '));
        // Nothing provisions this volume, so its pod waits in PreBind with a node chosen.
        m_lab.apply(
            "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: slow}, provisioner: "
            "lab.test/none,"
            " volumeBindingMode: WaitForFirstConsumer}\n"
            "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: slow}, spec: {storageClassName: slow,"
            " accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n"
            + podWith("provisioning", "volumes: [{name: a, persistentVolumeClaim: {claimName: slow}}]")
            + podWith("no-claim", "volumes: [{name: a, persistentVolumeClaim: {claimName: absent}}]")
            + podWith("no-template", "resourceClaims: [{name: a, resourceClaimTemplateName: absent}]")
            + podWith("leaving", "nodeSelector: {any: where}", "finalizers: [lab.test/stay]")
            + podWith("failed", "nodeSelector: {any: where}") + podWith("made-up", "nodeName: nowhere")
            + podWith("orphan", "nodeName: w-20") + podWith("finished", "nodeName: w-2"));
        m_lab.run({"kubectl", "delete", "pod/leaving", "node/w-20", "--wait=false"});
        for (const auto& [pod, phase] : {std::pair("failed", "Failed"), {"finished", "Succeeded"}})
            m_lab.run({"kubectl", "patch", "pod", pod, "--subresource=status", "-p",
                       QString(R"({"status":{"phase":"%1"}})").arg(phase)});

        QCOMPARE(findingsAfterAWhile(run), "[]");
        QCOMPARE(toText(byLeader.summary().value("findings")), "[]");
        // Each look-alike was really there.
        const auto& leader = run.timeline().scheduling.scrapes.back();
        QCOMPARE(leader.held, 3);
        QCOMPARE(leader.assumed.value(), 1);
        QCOMPARE(run.timeline().podsOf(run.timeline().pods.intervals.back()).backlog.waiting, 3);
        QCOMPARE(latest(run, metric::cacheNodes, "cp-2"), double(run.timeline().nodes.current.size() + 2));
        m_lab.run({"kubectl", "patch", "pod", "leaving", "-p", R"({"metadata":{"finalizers":null}})"});
        m_lab.run({"kubectl", "delete", "pods", "--field-selector=spec.nodeName=", "--wait=false"});
    }

    void aSecondSchedulerWithTheSameLabel()
    {
        m_lab.run({"second-scheduler"});
        m_lab.run({"pods", "7", "--unfit"});
        const Run run(m_lab.access(), {.podWatch = false});
        m_lab.run({"pods", "15", "--scheduler-name", "second-scheduler"});
        m_lab.run({"pods", "5"});
        QCOMPARE(findingsAfterAWhile(run, 6s), "[]");
        QCOMPARE(run.timeline().scheduler().otherRoutes.size(), 1);
        QCOMPARE(run.summary().value("scheduling")["podsBound"], 5);
        QCOMPARE(latest(run, metric::queues, "unschedulable"), 7);
    }

    void anOldLeaseWithElectionsOff()
    {
        m_lab.run({"elections", "off"});
        const Run run(m_lab.access(), {});
        m_lab.run({"pods", "60", "--rate", "6"});
        QCOMPARE(findingsAfterAWhile(run, 2s), "[]");
        QCOMPARE(report::readingsOf(run.timeline()).at(0).value, "cp-1");
        QCOMPARE(toText(run.summary().value("openOutages")), "[]");
        QCOMPARE(run.summary().value("coverage")["scheduler"], 1);
        VERIFY_CONTAINS(verdictOn("count(leadershipChanges) == 0", run.timeline()), "FAIL");
    }
};

LEASELINE_SUITE(HealthyTest)
#include "tst_healthy.moc"
