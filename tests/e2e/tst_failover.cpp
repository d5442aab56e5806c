#include "model/base/times.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

#include <QImage>

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

namespace {

constexpr int rate = 30;
constexpr int podCount = 1950;

/// For each new holder, by the Lease's own records: the time since the release, or else the last renewal.
QList<double> leaderlessTimes(const QJsonValue& records)
{
    QList<double> times;
    QJsonObject last;
    for (const auto& record : matching(records)) {
        const auto holder = record["holderIdentity"].toString();
        if (!last.isEmpty() && !holder.isEmpty() && holder != last["holderIdentity"].toString())
            times << toSeconds(timeOf(record["acquireTime"]) - timeOf(last["renewTime"]));
        last = record;
    }
    return times;
}

} // namespace

/// Leaseline's main job, once, on real Kubernetes 1.34 with its default election timings: a load of 30 pods a
/// second, a leader that is killed, and the next one terminated.
class FailoverTest : public QObject {
    Q_OBJECT

    // With this allowance the new leader begins with a burst of 200 binds, and is done before it is terminated.
    Lab m_lab{{"--scheduler-qps", "100"}};
    QString m_recording = m_lab.scratch("run.leaseline");
    QStringList m_leaders{"cp-1"};
    QJsonObject m_summary;
    QJsonObject m_witness;

    /// By the API server's log. Nothing else in the lab watches with Leaseline's selector.
    qsizetype droppedPodWatches() const
    {
        const QRegularExpression drop("Forcing pods watcher close.*fields: .status.phase!=Running");
        return QString(readFile(m_lab.file("api-server.log"))).count(drop);
    }

    QList<double> witnessed(const char* key) const
    {
        QList<double> times;
        for (const auto& time : m_witness[key].toArray())
            times << numberIn(time);
        return times;
    }

    static qsizetype countUpTo(const QList<double>& times, double time)
    {
        return std::ranges::upper_bound(times, time) - times.begin();
    }

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(m_lab);
        Leaseline recorder(
            {"record", "--kubeconfig", m_lab.kubeconfig(), "--output", m_recording, "--usage-interval", "1s"});
        QVERIFY2(recorder.waitForError("Recording"), qPrintable(recorder.errors()));
        const auto load = m_lab.start({"pods", QString::number(podCount), "--rate", QString::number(rate)});
        m_lab.run({"pods", "7", "--unfit"});
        m_lab.run({"metrics-server", "fail"});
        QVERIFY(recorder.waitForError("metrics-server: http-error"));
        m_lab.run({"metrics-server", "omit", "w-3"});

        m_lab.run({"wait-bound", "240"});
        QCOMPARE(m_lab.run({"kill", "leader"}), m_leaders.last());
        m_leaders << m_lab.run({"wait-leader", "--other-than", m_leaders.last()});
        m_lab.run({"wait-bound", "1350"});
        QCOMPARE(m_lab.run({"term", "leader"}), m_leaders.last());
        m_leaders << m_lab.run({"wait-leader", "--other-than", m_leaders.last()});
        QCOMPARE(load->wait(), 0);
        m_lab.run({"wait-bound", QString::number(podCount)});

        // The file can be read while it is written. The run goes on until it holds a scrape after the last bind.
        const auto done = std::chrono::system_clock::now();
        QVERIFY(eventually([&] { return timeOf(summaryOf(m_recording).value("range")["to"]) > done + 2s; }));
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        m_summary = summaryOf(m_recording);
        m_witness = m_lab.json({"witness"});
        qInfo("%s", qPrintable(toText(m_summary)));
    }

    void hasExactlyTheTwoChangesWithTheLeasesOwnTimes()
    {
        const auto changes = matching(m_summary["leadershipChanges"]);
        const auto expected = leaderlessTimes(m_witness["leases"]);
        QCOMPARE(changes.size(), 2);
        QCOMPARE(expected.size(), 2);
        for (const int index : {0, 1}) {
            QCOMPARE(changes[index]["kind"], index == 0 ? "expired" : "released");
            QCOMPARE(changes[index]["from"], m_leaders[index]);
            QCOMPARE(changes[index]["to"], m_leaders[index + 1]);
            VERIFY_NEAR(numberIn(changes[index]["leaderlessSeconds"]), expected[index], 0.1);
        }
    }

    void countsEveryBind()
    {
        qInfo("The API server dropped our pod watch %lld times", droppedPodWatches());
        QCOMPARE(m_witness["bound"].toArray().size(), podCount);
        QCOMPARE(m_summary.value("scheduling")["podsBound"], podCount);
        QCOMPARE(m_summary.value("coverage")["pods"], 1);
    }

    void doesNotAddTheStandbysPendingPods() { QCOMPARE(m_summary.value("scheduling")["pendingLast"], 7); }

    void missesAtMostOneIntervalsAttemptsForEachDeath()
    {
        const int count = m_summary.value("scheduling")["attemptLatency"]["count"].toInt();
        // The pod that is under way when an interval begins makes it one more.
        QVERIFY2(count <= podCount && count >= podCount - 2 * (rate + 1), qPrintable(QString::number(count)));
    }

    void theWaitsAndTheBacklogAgreeWithAnIndependentWatch()
    {
        const auto scheduling = m_summary.value("scheduling");
        const auto created = witnessed("created");
        const auto bound = witnessed("bound");
        qsizetype peak = 0;
        for (const double time : created)
            peak = std::max(peak, countUpTo(created, time) - countUpTo(bound, time));
        VERIFY_NEAR(numberIn(scheduling["pendingPeak"]), peak, 0.02 * double(peak));
        VERIFY_NEAR(numberIn(scheduling["podWait"]["max"]), numberIn(m_witness["longestWait"]), 0.25);
        QCOMPARE(toText(scheduling["podWait"]["lowerBounds"]), "[]");
    }

    /// The witness's binds, in the same steps.
    void theThroughputAgreesWithIt()
    {
        const auto created = witnessed("created");
        const auto bound = witnessed("bound");
        const double start = toSeconds(timeOf(m_summary.value("range")["from"]).time_since_epoch());
        const double end = toSeconds(timeOf(m_summary.value("range")["to"]).time_since_epoch());
        QList<double> rates;
        for (int step = 0; start + 5 * (step + 1) <= end; ++step) {
            const double from = start + 5 * step;
            if (from + 5 > created.first() && from < bound.last())
                rates << double(countUpTo(bound, from + 5) - countUpTo(bound, from)) / 5;
        }
        std::ranges::sort(rates);
        const auto throughput = m_summary.value("scheduling")["throughput"];
        VERIFY_NEAR(numberIn(throughput["p50"]), rates.at((rates.size() + 1) / 2 - 1), 1);
        VERIFY_NEAR(numberIn(throughput["mean"]), podCount / (bound.last() - created.first()), 1);
    }

    void aWellObservedRunPassesItsGates()
    {
        QStringList command{"summary", m_recording};
        for (const char* gate :
             {"scheduling.podWait.max < 30s", "scheduling.podWait.p99 < 30s", "scheduling.pendingPeak < 1000",
              "scheduling.attemptLatency.p50 < 10s", "scheduling.throughput.mean > 25", "count(findings) == 1",
              "count(findings[id=scheduling-stalled]) == 0", "count(leadershipChanges) == 2",
              "max(leadershipChanges.leaderlessSeconds) < 25"})
            command << "--require" << gate;
        Leaseline summary(command);
        QVERIFY2(summary.wait() == 0, qPrintable(summary.errors()));
    }

    void theRecoveryAgreesWithAnIndependentWatch()
    {
        const auto created = witnessed("created");
        const auto bound = witnessed("bound");
        const auto backlogAt = [&](double time) { return countUpTo(created, time) - countUpTo(bound, time); };
        for (const int index : {0, 1}) {
            const auto change = m_summary.value("leadershipChanges")[index];
            const auto records = matching(m_witness["leases"]);
            const double takeover = numberIn((*std::ranges::find_if(records, [&](const QJsonObject& record) {
                return record["holderIdentity"].toString().startsWith(m_leaders[index + 1]);
            }))["seenAt"]);
            const auto firstNew = countUpTo(bound, takeover - 0.1);
            const double firstBind = bound.at(firstNew) - takeover;
            qsizetype peak = 0;
            for (const double time : created.mid(countUpTo(created, takeover - 1), 5 * rate))
                peak = std::max(peak, backlogAt(time));
            qInfo("The witness saw the first bind after %.3f s, and a peak of %lld", firstBind, peak);
            if (numberIn(change["leaderlessSeconds"]) < 1)
                continue; // So short a stall is lost among the backlog's usual ups and downs.
            VERIFY_NEAR(numberIn(change["firstBindSeconds"]), std::max(firstBind, 0.0), 0.1);
            VERIFY_NEAR(numberIn(change["backlogPeak"]), peak, std::max(1.0, 0.02 * double(peak)));
            VERIFY_NEAR(numberIn(change["bindStallSeconds"]), bound.at(firstNew) - bound.at(firstNew - 1), 0.1);

            // The drain ends when the backlog is back to its highest level before the stall, and is good to a second.
            const double stall = bound.at(firstNew - 1);
            qsizetype calm = 0;
            for (const double time : created)
                calm = time > stall - 10 && time <= stall ? std::max(calm, backlogAt(time)) : calm;
            const auto drained = std::find_if(bound.begin() + firstNew, bound.end(),
                                              [&](double time) { return backlogAt(time) <= calm; });
            QVERIFY(numberIn(change["drainSeconds"]) >= numberIn(change["firstBindSeconds"]));
            VERIFY_NEAR(numberIn(change["drainSeconds"]), *drained - takeover + 0.5, 1);
            QCOMPARE(change["standby"], "warm");
        }
    }

    void findsOnlyTheNodeThatWasLeftOut()
    {
        QCOMPARE(matching(m_summary["findings"], {{"id", "node-usage-missing"}}), matching(m_summary["findings"]));
        QCOMPARE(toText(m_summary.value("findings")[0]["subjects"]), R"(["w-3"])");
    }

    void eachDeadSchedulerAndTheOutageHasItsGap()
    {
        for (const auto& dead : m_leaders.first(2)) {
            const auto gaps =
                matching(m_summary["gaps"], {{"source", "scheduler"}, {"target", dead}, {"to", QJsonValue()}});
            QCOMPARE(gaps.size(), 1);
            QCOMPARE(gaps[0]["cause"], "unreachable");
            VERIFY_CONTAINS(gaps[0]["detail"].toString(), "connection refused");
        }
        const auto outage = matching(m_summary["gaps"], {{"source", "metrics-server"}, {"cause", "http-error"}});
        QVERIFY(!outage.isEmpty() && outage.last()["to"].isString());
        QCOMPARE(matching(m_summary["gaps"], {{"target", m_leaders.last()}}).size(), 0);
        for (const char* source : {"leases", "nodes", "api-server"})
            QCOMPARE(m_summary.value("coverage")[source], 1);
    }

    void knowsTheNodes() { QCOMPARE(toText(m_summary["nodes"]), R"({"ready":23,"total":23,"withoutUsage":["w-3"]})"); }

    void exportsAPictureWithoutADisplay()
    {
        QCOMPARE(Leaseline({"export", m_recording, "--output", m_lab.scratch("run.png")}).wait(), 0);
        QCOMPARE(QImage(m_lab.scratch("run.png")).size(), QSize(1600, 1000));
    }

    /// Whether a burst overflows a watch is chance, unless the reader falls behind by more than the sockets hold.
    void countsEveryBindThoughTheApiServerDropsTheWatchInTheBurst()
    {
        // After a load like this suite's, the server itself buffers up to 170 events for a watch.
        constexpr int backlog = 250;
        m_lab.run({"term", "leader"});
        QVERIFY(eventually([&] { return m_lab.json({"status"}).value("pids")[m_leaders.last()].isNull(); }));
        m_lab.run({"pods", QString::number(backlog), "--padding", "200"});
        Relay relay(Relay::Kind::Plain, m_lab.access().api.base);
        const Run run(m_lab.accessThrough(relay));
        QVERIFY(eventually([&] { return run.timeline().pods.intervals.size() > 2; }));
        const auto dropsBefore = droppedPodWatches();

        relay.hold();
        m_lab.run({"restart", "cp-1"});
        QVERIFY(eventually([&] { return droppedPodWatches() > dropsBefore; }));
        relay.release();

        m_lab.run({"wait-bound", QString::number(podCount + backlog)});
        // While the watch is behind, the leader's count of pending pods stands in, and says nothing of the watch.
        QVERIFY2(eventually([&] {
                     return run.isGood(Source::Pods) && run.summary().value("scheduling")["pendingLast"] == 7
                            && run.summary().value("scheduling")["podsBound"] == backlog;
                 }),
                 qPrintable(toText(run.summary())));
        // The relay held the watch back, and lost nothing.
        QCOMPARE(run.gaps(Source::Pods), run.gaps(Source::Pods).filter("lagging"));
    }
};

LEASELINE_SUITE(FailoverTest)
#include "tst_failover.moc"
