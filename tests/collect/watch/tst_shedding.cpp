#include "model/collect/watch/podledger.h"
#include "model/collect/watch/podrows.h"
#include "model/collect/watch/startledger.h"
#include "model/kube/watch/pacecheck.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::collect;

namespace {

using RowChange = PodRows::Change;

std::optional<SeenPod> readRow(PodRows& rows, RowChange change, const QString& name, const QString& status,
                               const QString& node = "<none>", bool isCompleted = false)
{
    QJsonObject row{{"cells", QJsonArray{name, "0/1", status, "0", "1s", "<none>", node, "<none>", "<none>"}}};
    if (isCompleted)
        row["conditions"] = QJsonArray{QJsonObject{{"type", "Completed"}}};
    kube::JsonParser parser;
    return rows.read(change, *parser.parse(QJsonDocument(QJsonObject{{"rows", QJsonArray{row}}}).toJson()), "a");
}

/// The events of a watch, of which each is made at one time and arrives at another. A light watch brings a revision
/// each second, without delay. Gives when the watch is found overrun.
std::optional<double> overrunAt(const std::function<double(double made)>& arrival, qsizetype bytes,
                                quint64 offsetOfYardstick = 0, Duration roundTrip = 150ms)
{
    kube::PaceCheck check;
    for (int event = 100; event < 1000; ++event) {
        const double now = arrival(event / 100.0);
        if (check.add(quint64(event) + 1, quint64(now) * 100 + offsetOfYardstick, bytes, Instant(fromSeconds(now)),
                      roundTrip))
            return now;
    }
    return std::nullopt;
}

} // namespace

/// How the pod watch notices that its link is too narrow, and what it makes of table rows.
class SheddingTest : public QObject {
    Q_OBJECT

private slots:
    void onlyAWatchThatFillsItsLinkIsOverrun()
    {
        const auto atHalfSpeed = [](double made) { return made < 3 ? made : 3 + 2 * (made - 3); };
        QVERIFY(overrunAt(atHalfSpeed, 8000) > 3);
        QVERIFY(overrunAt(atHalfSpeed, 8000) < 6);
        // The watch is behind from its first event.
        QVERIFY(overrunAt([](double made) { return 1 + 2 * made; }, 8000));
        QVERIFY(!overrunAt([](double made) { return made + 0.3; }, 8000));
        // The link stands still for 3 s, and then passes on all that it held.
        QVERIFY(!overrunAt([](double made) { return made > 3 && made < 6 ? 6 + made / 100 : made; }, 8000));
        // Something else holds the events up.
        QVERIFY(!overrunAt(atHalfSpeed, 100));
        // The Leases are in another etcd.
        QVERIFY(!overrunAt([](double made) { return made; }, 8000, 50000));
    }

    void aNearServerMayBeBehindForLonger()
    {
        const auto secondBehindInABurst = [](double made) {
            return made < 3 ? made : std::max(made, std::min(3 + 3 * (made - 3), 4.5 + 0.7 * (made - 3.5)));
        };
        QVERIFY(!overrunAt(secondBehindInABurst, 8000, 0, 1ms));
        QVERIFY(overrunAt(secondBehindInABurst, 8000, 0, 20ms));
        QVERIFY(overrunAt(secondBehindInABurst, 8000, 0, Duration::max()));
        // A local link can be too narrow as well.
        QVERIFY(overrunAt([](double made) { return made < 3 ? made : 3 + 2 * (made - 3); }, 8000, 0, 1ms));
    }

    void aRowGivesThePodsState_data()
    {
        using enum SeenPod::State;
        using enum SeenPod::End;
        QTest::addColumn<QString>("node");
        QTest::addColumn<bool>("isCompleted");
        QTest::addColumn<int>("state");
        QTest::addColumn<int>("end");
        QTest::newRow("Pending") << "<none>" << false << int(Unschedulable) << int(Deleted);
        QTest::newRow("SchedulingGated") << "<none>" << false << int(Gated) << int(Deleted);
        QTest::newRow("ContainerCreating") << "w-1" << false << int(Waiting) << int(Deleted);
        QTest::newRow("Init:Error") << "w-1" << false << int(Waiting) << int(Deleted);
        QTest::newRow("Terminating") << "w-1" << false << int(Over) << int(Deleted);
        QTest::newRow("Error") << "w-1" << true << int(Over) << int(Ran);
        QTest::newRow("OutOfpods") << "w-1" << true << int(Over) << int(Failed);
    }

    void aRowGivesThePodsState()
    {
        QFETCH(QString, node);
        QFETCH(bool, isCompleted);
        PodRows rows;
        const auto added = readRow(rows, RowChange::Added, "a", "Pending").value();
        QCOMPARE(added.state, SeenPod::State::Waiting);
        const auto pod = readRow(rows, RowChange::Updated, "a", QTest::currentDataTag(), node, isCompleted).value();
        QCOMPARE(pod.uid, added.uid);
        QCOMPARE(pod.hasNode, node != "<none>");
        QTEST(int(pod.state), "state");
        QTEST(int(pod.end), "end");
    }

    void aPodKeepsItsKeyBetweenRowsAndWholeObjects()
    {
        PodRows rows;
        rows.expect(PodKey("uid-1"), "team/before", "");
        const auto before = readRow(rows, RowChange::Deleted, "before", "Pending", "w-1").value();
        QCOMPARE(before.uid, PodKey("uid-1"));
        QCOMPARE(before.name, "team/before");
        QVERIFY(!readRow(rows, RowChange::Deleted, "unknown", "Pending", "w-1"));

        const auto key = readRow(rows, RowChange::Added, "during", "Pending").value().uid;
        for (const auto& [change, uid, expected] : {std::tuple(RowChange::Added, "uid-3", PodKey("uid-3")),
                                                    {RowChange::Updated, "uid-2", key},
                                                    {RowChange::Updated, "uid-4", PodKey("uid-4")},
                                                    {RowChange::Deleted, "uid-2", key}}) {
            SeenPod whole{.uid = PodKey(uid), .name = "team/during"};
            rows.recognize(change, whole);
            QCOMPARE(whole.uid, expected);
        }
        QVERIFY(rows.isEmpty());
    }

    void namesakesThatWereSeenWholeAreConfusedByTheirFirstRow()
    {
        PodRows rows;
        rows.expect(PodKey("uid-1"), "red/web-0", "w-1");
        rows.expect(PodKey("uid-2"), "blue/web-0", "w-1");
        QVERIFY(readRow(rows, RowChange::Updated, "web-0", "ContainerCreating", "w-1"));
        QCOMPARE(rows.namesakes(), (std::vector{PodKey("uid-1"), PodKey("uid-2")}));
        rows.forget({.uid = PodKey("uid-3"), .name = "green/web-0"});
        rows.forget({.uid = PodKey("uid-1"), .name = "red/web-0"});
        QCOMPARE(readRow(rows, RowChange::Deleted, "web-0", "Pending", "w-1").value().uid, PodKey("uid-2"));
        QVERIFY(rows.isEmpty());
    }

    /// Pods of a few names, in many namespaces, are created, bound and started in any order.
    void namesakesAreAllCountedAndTheirTimesOnlyBounded()
    {
        struct Truth {
            QString name;
            QString node;
            Instant created;
        };
        for (quint32 seed = 0; seed < 50; ++seed) {
            QRandomGenerator random(seed);
            PodRows rows;
            PodLedger binds;
            StartLedger starts;
            starts.replace({}, {});
            std::vector<Truth> inFlight;
            Duration longest = 0s;
            int created = 0;
            for (Instant now(1s); created < 60 || !inFlight.empty(); now += 100ms) {
                const std::ptrdiff_t drawn = random.bounded(int(inFlight.size()) + (created < 60 ? 2 : 0));
                if (const auto place = inFlight.begin() + std::min(drawn, std::ssize(inFlight));
                    place == inFlight.end()) {
                    ++created;
                    inFlight.push_back({QString::number(random.bounded(6)), {}, now});
                    const auto pod = readRow(rows, RowChange::Added, inFlight.back().name, "Pending").value();
                    starts.update(pod, now, false);
                    binds.update(pod, now, false);
                    starts.confuse(rows.namesakes());
                } else if (place->node.isEmpty()) {
                    place->node = QString("w-%1").arg(random.bounded(2));
                    const auto pod = readRow(rows, RowChange::Updated, place->name, "Pending", place->node).value();
                    starts.update(pod, now, false);
                    binds.remove(pod, now, false);
                } else {
                    starts.remove(readRow(rows, RowChange::Deleted, place->name, "Pending", place->node).value(), now,
                                  false);
                    longest = std::max(longest, now - place->created);
                    inFlight.erase(place);
                }
            }
            const auto counts = starts.cut(Instant(1h));
            QCOMPARE(counts.timed.count() + counts.untimedAtLeast.count(), 60);
            QVERIFY(std::max(counts.timed.longest, counts.untimedAtLeast.longest) <= longest);
            QVERIFY(std::max(counts.timed.longest, counts.untimedAtMost.longest) >= longest);
            QCOMPARE(binds.cut(Instant(1h)).schedulers.at(0).backlog.total(), 0);
            QVERIFY(rows.isEmpty());
        }
    }
};

LEASELINE_SUITE(SheddingTest)
#include "tst_shedding.moc"
