#include "model/collect/poll/usagecollector.h"
#include "model/collect/watch/podledger.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::collect;
using State = SeenPod::State;

namespace {

SeenPod pod(const char* uid, State state = State::Waiting, const char* scheduler = "default-scheduler")
{
    return {PodKey(uid), scheduler, state};
}

} // namespace

/// What the collectors keep of pods and of node usage.
class LedgerTest : public QObject {
    Q_OBJECT

private slots:
    void countsByClassAndScheduler()
    {
        PodLedger ledger;
        ledger.replace({pod("a"), pod("b", State::Gated), pod("c", State::Over), pod("d", State::Waiting, "other")},
                       {});
        ledger.update(pod("a", State::Unschedulable), Instant(1s), false);
        const auto interval = ledger.cut(Instant(2s));
        QCOMPARE(interval.peak, 3);
        const auto& backlog = interval.schedulers.at(0).backlog;
        QCOMPARE(std::tuple(backlog.waiting, backlog.unschedulable, backlog.gated), std::tuple(0, 1, 1));
        QCOMPARE(interval.schedulers.at(1).backlog.waiting, 1);
    }

    void aWaitStartsWhenAPodAppearsOrLosesItsGates()
    {
        PodLedger ledger;
        ledger.replace({pod("before"), pod("gated", State::Gated)}, {});
        ledger.update(pod("new"), Instant(1s), false);
        ledger.update(pod("new", State::Unschedulable), Instant(2s), false);
        ledger.update(pod("gated"), Instant(9s), false);
        for (const char* uid : {"before", "new", "gated"})
            ledger.remove(pod(uid), Instant(10s), false);
        const auto interval = ledger.cut(Instant(10s));
        QCOMPARE(interval.schedulers.at(0).binds.at(0).count, 3);
        QCOMPARE(interval.schedulers.at(0).waits.count(), 2);
        QCOMPARE(interval.schedulers.at(0).waits.longest, 9s);
        VERIFY_NEAR(interval.schedulers.at(0).waits.quantile(0.5).value(), 1, 0.01);
    }

    void aPodThatIsDeletedWhileItWaitsWasNotBound()
    {
        PodLedger ledger;
        ledger.replace({pod("a")}, {});
        ledger.remove(pod("a", State::Over), Instant(1s), false);
        const auto counts = ledger.cut(Instant(1s)).schedulers.at(0);
        QVERIFY(counts.binds.empty());
        QCOMPARE(counts.backlog.total(), 0);
    }

    void aReplayTimesNothing()
    {
        PodLedger ledger;
        ledger.update(pod("live"), Instant(1s), false);
        ledger.update(pod("replayed"), Instant(20s), true);
        ledger.remove(pod("live"), Instant(20s), true);
        ledger.remove(pod("replayed"), Instant(22s), false);
        const auto interval = ledger.cut(Instant(22s));
        QCOMPARE(interval.schedulers.at(0).replayedBinds, 1);
        QCOMPARE(interval.schedulers.at(0).binds.size(), 1);
        QCOMPARE(interval.schedulers.at(0).waits.count(), 0);
    }

    void waitsAreGoodToOnePercent()
    {
        QRandomGenerator random(1);
        WaitHistogram histogram;
        std::vector<double> waits;
        for (int count = 0; count < 1000; ++count) {
            const auto wait = fromSeconds(std::pow(10, random.bounded(7.0) - 3));
            histogram.add(wait);
            waits.push_back(toSeconds(wait));
        }
        std::ranges::sort(waits);
        for (size_t rank = 10; rank <= 1000; rank += 10)
            VERIFY_NEAR(histogram.quantile(double(rank) / 1000).value() / waits[rank - 1], 1, 0.01);
    }

    void aNodeWithoutUsageStaysOutOfTheTotals()
    {
        NodeTable nodes;
        for (const char* name : {"a", "b", "c", "down"})
            nodes[name] = {.name = name, .ready = QString(name) != "down", .controlPlane = QString(name) == "a"};
        const auto sample = condenseUsage({{"b", 0, 5}, {"a", 3, 5}}, &nodes);
        QCOMPARE(sample.missing, QStringList("c"));
        QCOMPARE(sample.zeroCpu, QStringList("b"));
        QCOMPARE(sample.reporting, 2);
        QCOMPARE(sample.totalCpuCores, 3);
        QCOMPARE(sample.controlPlane.size(), 1);
        QCOMPARE(sample.busiest.at(0).name, "a");
        QVERIFY(!condenseUsage({{"a", 3, 5}}, nullptr).missing);
    }
};

LEASELINE_SUITE(LedgerTest)
#include "tst_ledger.moc"
