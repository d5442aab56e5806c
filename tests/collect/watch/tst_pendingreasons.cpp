#include "model/collect/watch/pendingreasons.h"
#include "model/collect/watch/podledger.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::collect;

/// Why pods fit on no node, in the words of several releases.
class PendingReasonsTest : public QObject {
    Q_OBJECT

private slots:
    void groupsTheSchedulersWords_data()
    {
        QTest::addColumn<QString>("message");
        QTest::addColumn<QString>("reasons");
        const QString usual = "Insufficient cpu|node(s) had untolerated taint(s)";
        QTest::newRow("1.17")
            << "0/9 nodes are available: 3 node(s) had taints that the pod didn't tolerate, 6 Insufficient cpu."
            << usual;
        QTest::newRow("1.20") << "0/9 nodes are available: 3 node(s) had taint {a.test/b: c, d}, that the pod didn't "
                                 "tolerate, 6 Insufficient cpu."
                              << usual;
        QTest::newRow("1.26") << "0/9 nodes are available: 2 node(s) had untolerated taint {a: }, 1 node(s) had "
                                 "untolerated taint {b: }, 6 Insufficient cpu. preemption: 0/9 nodes are available: 9 "
                                 "No preemption victims found for incoming pod.."
                              << usual;
        QTest::newRow("1.34")
            << "0/9 nodes are available: 6 Insufficient cpu, 3 node(s) had untolerated taint(s). no new claims to "
               "deallocate, preemption: 0/9 nodes are available: 9 Preemption is not helpful for scheduling."
            << usual;
        QTest::newRow("an old selector") << "0/2 nodes are available: 2 node(s) didn't match node selector."
                                         << "node(s) didn't match Pod's node affinity/selector";
        QTest::newRow("a claim's name")
            << "0/2 nodes are available: persistentvolumeclaim \"data-7\" not found. preemption: 0/2 nodes are "
               "available: 2 Preemption is not helpful for scheduling."
            << "persistentvolumeclaim not found";
        QTest::newRow("no nodes") << "no nodes available to schedule pods"
                                  << "no nodes available to schedule pods";
        QTest::newRow("no words") << ""
                                  << "no reason given";
    }

    void groupsTheSchedulersWords()
    {
        QFETCH(QString, message);
        QTEST(reasonsIn(message).join('|'), "reasons");
    }

    void countsEachPodUntilItIsBound()
    {
        const auto unfit = [](int number, const QStringList& reasons) {
            return SeenPod{
                .uid = PodKey(std::to_string(number)), .state = SeenPod::State::Unschedulable, .reasons = reasons};
        };
        PodLedger ledger;
        const auto counts = [&] {
            QStringList all;
            for (const auto& each : ledger.cut({}).reasons)
                all << QString("%1 %2").arg(each.reason).arg(each.pods);
            return all;
        };
        ledger.replace({unfit(1, {"cpu", "taint"}), unfit(2, {"cpu"})}, {});
        QCOMPARE(counts(), (QStringList{"cpu 2", "taint 1"}));
        ledger.update(unfit(2, {"taint"}), {}, false);
        ledger.remove(unfit(1, {}), {}, false);
        QCOMPARE(counts(), QStringList("taint 1"));

        for (int number = 10; number < 1010; ++number)
            ledger.update(unfit(number, {QString("reason %1").arg(number)}), {}, false);
        QCOMPARE(counts().size(), 65);
        QVERIFY(counts().contains("(others) 937"));
    }
};

LEASELINE_SUITE(PendingReasonsTest)
#include "tst_pendingreasons.moc"
