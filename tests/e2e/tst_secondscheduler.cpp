#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

#include <QRegularExpression>

using namespace leaseline;
using namespace leaseline::test;

/// Two real schedulers at work side by side, and a failover of the second.
class SecondSchedulerTest : public QObject {
    Q_OBJECT

    /// By that process's own counter.
    static int bindsOf(const Lab& lab, const QString& process)
    {
        static const QRegularExpression counter(
            R"(scheduler_schedule_attempts_total\{[^}]*result="scheduled"\} (\d+))");
        return counter.match(lab.run({"metrics", process})).captured(1).toInt();
    }

    static QJsonObject secondIn(const Run& run) { return run.summary().value("otherSchedulers")[0].toObject(); }
    static double attemptsIn(const QJsonObject& figures)
    {
        return numberIn(figures["scheduling"]["attemptLatency"]["count"]);
    }

    /// The released manifest allows no port-forward to its pods, and a token is not theirs to see.
    static void verifyOutOfReachIsCalm(const Lab& lab)
    {
        const auto failing = [&](const char* kubeconfig, const QStringList& more = {}) {
            const auto json =
                Leaseline(QStringList{"check", "--json", "--kubeconfig", lab.file(kubeconfig)} + more).json();
            return matching(json["sources"], {{"source", "scheduler"}, {"ok", false}});
        };
        const auto withToken = failing("kubeconfig-token");
        QCOMPARE(withToken.size(), 1);
        VERIFY_CONTAINS(withToken[0]["detail"].toString(), "--trust-scheduler-pods");
        QCOMPARE(failing("kubeconfig-token", {"--trust-scheduler-pods"}).size(), 0);

        lab.apply(readFile(LEASELINE_SOURCE_DIR "/resources/rbac.yaml"));
        const auto asGuest = failing("kubeconfig-guest");
        QCOMPARE(asGuest.size(), 1);
        VERIFY_CONTAINS(asGuest[0]["detail"].toString(), "pods/portforward");
        const auto access = kube::loadAccess(lab.file("kubeconfig-guest"));
        VERIFY_OK(access);
        const Run guest(*access, {});
        QCOMPARE(secondIn(guest)["lease"], "kube-system/second-scheduler");
        QCOMPARE(guest.gaps(), QStringList());
    }

private slots:
    void eachAgreesWithItsOwnCounters_data()
    {
        QTest::addColumn<bool>("isDeployment");
        QTest::newRow("static pods with the same labels") << false;
        QTest::newRow("a Deployment") << true;
    }

    void eachAgreesWithItsOwnCounters()
    {
        QFETCH(const bool, isDeployment);
        const Lab lab({"--schedulers", "2", "--election", "4,3,1"});
        REQUIRE_LAB(lab);
        const Run run(lab.access(), {});
        lab.run(QStringList{"second-scheduler", "--replicas", "2"}
                + (isDeployment ? QStringList("--as-deployment") : QStringList()));
        QVERIFY(eventually([&] {
            return matching(run.summary().value("components"),
                            {{"scheduler", "second-scheduler"}, {"version", run.timeline().version}})
                       .size()
                   == 2;
        }));
        if (isDeployment)
            verifyOutOfReachIsCalm(lab);

        lab.run({"pods", "25"});
        lab.run({"pods", "40", "--scheduler-name", "second-scheduler"});
        QVERIFY(eventually([&] { return attemptsIn(secondIn(run)) == 40; }));
        QCOMPARE(bindsOf(lab, "second-scheduler-cp-1"), 40);
        const auto firstLeader = secondIn(run)["leader"].toString();

        lab.run({"kill", "second-scheduler-cp-1"});
        lab.run({"pods", "12", "--scheduler-name", "second-scheduler"});
        lab.run({"pods", "10"});
        lab.run({"wait-bound", "87"});
        QVERIFY(eventually([&] {
            const auto second = secondIn(run);
            return attemptsIn(second) >= 52 && second["scheduling"]["podsBound"] == 52;
        }));

        const auto summary = run.summary();
        const auto second = secondIn(run);
        QCOMPARE(matching(summary["otherSchedulers"]).size(), 1);
        QCOMPARE(attemptsIn(second), 40 + bindsOf(lab, "second-scheduler-cp-2"));
        QCOMPARE(attemptsIn(summary), bindsOf(lab, "cp-1"));
        QCOMPARE(attemptsIn(summary), 35);
        QCOMPARE(second["lease"], "kube-system/second-scheduler");
        QCOMPARE(second["leaseEvidence"], isDeployment ? "holder" : "name");
        QVERIFY(numberIn(second["scheduling"]["podWait"]["max"]) > numberIn(summary["scheduling"]["podWait"]["max"]));

        const auto changes = matching(summary["leadershipChanges"]);
        QCOMPARE(changes.size(), 1);
        QCOMPARE(changes[0]["from"], firstLeader);
        QCOMPARE(changes[0]["to"], second["leader"]);
        QCOMPARE(changes[0]["backlogPeak"], 12);
        const auto witnessed = matching(lab.json({"witness"}).value("secondSchedulerLeases"));
        QCOMPARE(hostOfHolder(witnessed.last()["holderIdentity"].toString()), second["leader"].toString());
        QCOMPARE(summary["coverage"]["scheduler"], 1);
        QCOMPARE(matching(summary["findings"], {{"id", "dual-leader"}}).size(), 0);
    }
};

LEASELINE_SUITE(SecondSchedulerTest)
#include "tst_secondscheduler.moc"
