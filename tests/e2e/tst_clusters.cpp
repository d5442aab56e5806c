#include "model/report/wording/wording.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

/// Real control planes laid out as the distributions lay theirs out, all found without flags.
class ClustersTest : public QObject {
    Q_OBJECT

    static bool isGone(const QJsonValue& pid)
    {
        const auto state = readFile(QString("/proc/%1/stat").arg(pid.toInt()));
        return state.isEmpty() || state.contains(") Z ");
    }

private slots:
    void followsAFailover_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("address");
        QTest::addColumn<QString>("lease");
        QTest::newRow("kops, at another port") << "--layout kops --scheduler-port 11259"
                                               << "kube-system/kube-scheduler-cp-1:11259"
                                               << "kube-system";
        QTest::newRow("OpenShift") << "--layout openshift --election 137,107,1"
                                   << "openshift-kube-scheduler/openshift-kube-scheduler-cp-1:10259"
                                   << "openshift-kube-scheduler";
        QTest::newRow("GKE or AKS") << "--layout managed --no-metrics-server"
                                    << ""
                                    << "kube-system";
        QTest::newRow("Kubernetes 1.17") << "--version 1.17.5"
                                         << "kube-system/kube-scheduler-cp-1:10259"
                                         << "kube-system";
    }

    void followsAFailover()
    {
        QFETCH(QString, options);
        QFETCH(QString, address);
        QFETCH(QString, lease);
        const Lab lab(QString("--schedulers 2 --election 5,3,1 " + options).split(' '));
        REQUIRE_LAB(lab);
        const Run run(lab.access());
        const auto& timeline = run.timeline();
        const auto counts = [&](int pods) {
            return eventually([&] {
                const auto figures = run.summary().value("scheduling");
                return figures["podsBound"] == pods && figures["podWait"]["count"] == pods
                       && (address.isEmpty() ? figures["attemptLatency"].isNull()
                                             : figures["attemptLatency"]["count"] == pods);
            });
        };
        QCOMPARE(timeline.scheduler().routes.empty() ? QString() : timeline.scheduler().routes.front().address,
                 address);
        lab.run({"pods", "20", "--rate", "20"});
        QVERIFY2(counts(20), qPrintable(toText(run.summary())));
        lab.run({"term", "leader"});
        lab.run({"wait-leader", "--other-than", "cp-1"});
        lab.run({"pods", "20", "--rate", "20"});
        QVERIFY2(counts(40), qPrintable(toText(run.summary())));

        const auto changes = matching(run.summary()["leadershipChanges"]);
        QCOMPARE(changes.size(), 1);
        QCOMPARE(changes[0]["lease"], lease + "/kube-scheduler");
        QCOMPARE(changes[0]["to"], "cp-2");
        QCOMPARE(toText(run.summary().value("findings")), "[]");
        if (address.isEmpty())
            QCOMPARE(run.gaps().join(", ").count("not-exposed open"), 2);
        QCOMPARE(run.gaps().filter(QRegularExpression("not-exposed|cp-1")), run.gaps());
    }

    void minikubeHasOneSchedulerAndNoLease()
    {
        const Lab lab({"--schedulers", "1", "--no-election"});
        REQUIRE_LAB(lab);
        auto settings = Run::quick();
        settings.podWatch = false;
        const Run run(lab.access(), settings);
        lab.run({"pods", "3", "--unfit"});
        lab.run({"pods", "10"});
        QVERIFY(eventually([&] {
            const auto figures = run.summary().value("scheduling");
            return figures["podsBound"] == 10 && figures["pendingLast"] == 3;
        }));
        QVERIFY(run.timeline().leadership.leases.empty());
        QCOMPARE(run.gaps(), QStringList());
    }

    void podsOfEveryClassAndLeasesElsewhere()
    {
        const Lab lab({"--schedulers", "1"});
        REQUIRE_LAB(lab);
        const auto hold = [&](const QByteArray& holder) {
            for (const QByteArray place :
                 {"namespace: default, name: mine", "namespace: kube-system, name: cluster-autoscaler",
                  "namespace: default, name: unasked"})
                lab.apply("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {" + place
                          + "}, spec: {holderIdentity: " + holder + "}}");
        };
        hold("a");
        auto settings = Run::quick();
        settings.leases = QStringList("default/mine");
        const Run run(lab.access(), settings);
        hold("b");
        for (const char* pods : {"pods 1 --unfit", "pods 2 --gated", "pods 3 --scheduler-name other", "pods 4"})
            lab.run(QString(pods).split(' '));
        QVERIFY(eventually([&] {
            const auto backlog = run.timeline().pods.intervals.back().backlog();
            return std::tuple(backlog.unschedulable, backlog.gated, backlog.waiting) == std::tuple(1, 2, 3);
        }));
        lab.run({"kubectl", "delete", "pods", "--field-selector", "spec.nodeName="});
        lab.run({"node-state", "not-ready", "w-1"});
        QVERIFY(eventually([&] {
            return run.summary().value("scheduling")["pendingLast"] == 0 && run.summary().value("nodes")["ready"] == 20;
        }));
        QCOMPARE(run.summary().value("scheduling")["podsBound"], 4);
        QStringList changes;
        for (const auto& change : run.timeline().leadership.changes)
            changes << report::headlineOf(change);
        QCOMPARE(changes, (QStringList{"default/mine: a → b", "Cluster-autoscaler: a → b"}));
    }

    void theLabLeavesNothingBehind_data()
    {
        QTest::addColumn<int>("number");
        QTest::newRow("interrupted") << SIGINT;
        QTest::newRow("killed") << SIGKILL;
    }

    void theLabLeavesNothingBehind()
    {
        QFETCH(int, number);
        Lab lab({"--schedulers", "1"});
        REQUIRE_LAB(lab);
        const auto pids = lab.json({"status"}).value("pids").toObject();
        QCOMPARE(std::ranges::count_if(pids, isGone), 0);
        lab.run({"stop", "cp-1"});
        lab.supervisor().signal(number);
        lab.supervisor().wait();
        QVERIFY(eventually([&] { return std::ranges::all_of(pids, isGone); }));
        QVERIFY(number == SIGKILL || !QFileInfo::exists(lab.file("")));
    }
};

LEASELINE_SUITE(ClustersTest)
#include "tst_clusters.moc"
