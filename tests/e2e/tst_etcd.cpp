#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

#include <QRegularExpression>

using namespace leaseline;
using namespace leaseline::test;

/// Three real etcd members. The faults build on each other, so the functions must run in their order.
class EtcdTest : public QObject {
    Q_OBJECT

    static constexpr int quota = 32 << 20;
    Lab m_lab{{"--etcd-members", "3", "--api-servers", "1", "--controller-managers", "1", "--schedulers", "1",
               "--election", "120,110,1", "--etcd-quota", QString::number(quota)}};
    /// One run for all, because no new port-forward can be opened while etcd has no quorum.
    std::unique_ptr<Run> m_run;

    const Timeline& timeline() const { return m_run->timeline(); }
    QJsonValue etcd() const { return m_run->summary().value("etcd"); }
    QList<QJsonObject> findings(const char* id) const { return matching(m_run->summary()["findings"], {{"id", id}}); }
    QJsonValue lastElection() const { return m_lab.json({"witness"}).value("etcdLeaders").toArray().last(); }

    /// By each member's own metrics, read past Leaseline.
    std::array<double, 3> ownValues(const QString& series) const
    {
        std::array<double, 3> values{};
        for (size_t index = 0; index < values.size(); ++index)
            values.at(index) = QRegularExpression('\n' + series + " (\\S+)")
                                   .match(m_lab.run({"metrics", QString("etcd-cp-%1").arg(index + 1)}))
                                   .captured(1)
                                   .toDouble();
        return values;
    }

    /// A time by which each member has been scraped anew.
    Instant afterNextScrapes() const
    {
        const Instant wanted = timeline().end + 1s;
        if (!eventually([&] { return timeline().end > wanted + 1s; }))
            QTest::qFail("The run has stopped", __FILE__, __LINE__);
        return wanted;
    }

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(m_lab);
        m_run = std::make_unique<Run>(m_lab.access(), collect::Settings{.interval = 250ms, .apiInterval = 2s});
        QVERIFY(eventually([&] { return timeline().etcd.members.size() == 3; }));
    }

    void cleanupTestCase() { m_run.reset(); }

    void theFiguresAgreeWithTheMembersOwnCounters()
    {
        const auto counts = [&] {
            std::map<QString, double> sums;
            for (const auto& [key, name] : {std::pair("walFsync", "wal_fsync"), {"backendCommit", "backend_commit"}}) {
                for (const double count : ownValues(QString("etcd_disk_%1_duration_seconds_count").arg(name)))
                    sums[key] += count;
            }
            return sums;
        };
        // etcd never rests, so our range lies between an outer and an inner pair of readings.
        const auto outerStart = counts();
        const Instant from = afterNextScrapes();
        const auto innerStart = counts();
        m_lab.run({"pods", "100", "--rate", "50"});
        const auto innerEnd = counts();
        const Instant to = afterNextScrapes();
        const auto outerEnd = counts();

        const auto figures = summaryOf(timeline(), Span{from, to}).value("etcd");
        for (const auto& [key, start] : outerStart) {
            const double least = innerEnd.at(key) - innerStart.at(key);
            const double most = outerEnd.at(key) - start;
            QVERIFY(least > 30);
            VERIFY_NEAR(numberIn(figures[key]["count"]), (least + most) / 2, (most - least) / 2);
            QVERIFY(numberIn(figures[key]["p50"]) <= numberIn(figures[key]["p99"]));
        }
        QVERIFY(eventually(
            [&] { return etcd()["dbSizeBytes"] == std::ranges::max(ownValues("etcd_mvcc_db_total_size_in_bytes")); }));
        QCOMPARE(figures["quotaBytes"], quota);
        QCOMPARE(etcd()["leader"], lastElection()["leader"]);
        QVERIFY(etcd()["apiServerRequests"]["count"].toDouble() >= 100);
        for (const char* id : {"etcd-slow-disk", "etcd-quota", "etcd-no-leader"})
            QVERIFY2(findings(id).isEmpty(), id);
    }

    void aSlowDiskIsFoundOnItsMember()
    {
        m_lab.run({"slow-disk", "150", "etcd-cp-2"});
        QVERIFY(eventually([&] { return !findings("etcd-slow-disk").isEmpty(); }));
        m_lab.run({"slow-disk", "0"});
        QCOMPARE(findings("etcd-slow-disk").size(), 1);
        QCOMPARE(findings("etcd-slow-disk").first().value("target"), "cp-2");
        const auto slow = *std::ranges::find(timeline().findings, QString("etcd-slow-disk"), &Finding::id);
        QVERIFY(holds("etcd.walFsync.p99 > 128ms", timeline(),
                      Span{slow.span.from, std::min(slow.span.to, timeline().end)}));
    }

    void aQuotaThatIsNearlyUsedIsFound()
    {
        m_lab.run({"fill-etcd", "96"});
        QVERIFY(eventually([&] { return !findings("etcd-quota").isEmpty(); }));
        VERIFY_CONTAINS(findings("etcd-quota").first().value("message").toString(), "alone would not free enough");
    }

    void aKilledLeadersChangeLiesWithinItsUncertainty()
    {
        Leaseline recorder({"record", "--kubeconfig", m_lab.kubeconfig(), "--output", m_lab.scratch("kill.leaseline")});
        QVERIFY(recorder.waitForError("Recording"));
        const auto before = etcd()["leaderChanges"].toArray().size();
        const auto old = lastElection()["leader"].toString();
        m_lab.run({"kill", "etcd-leader"});
        m_lab.run({"wait-leader", "--of", "etcd", "--other-than", old});
        const auto election = lastElection();
        QVERIFY(eventually([&] { return etcd()["leader"] == election["leader"]; }));

        const auto changes = etcd()["leaderChanges"].toArray();
        QCOMPARE(changes.size(), before + 1);
        const auto change = changes.last();
        QCOMPARE(change["from"], old);
        QCOMPARE(change["to"], election["leader"]);
        const double uncertainty = numberIn(change["uncertaintySeconds"]);
        // etcd logs its victory a moment before it sets its gauge, and both clocks are read to a millisecond.
        VERIFY_NEAR(toSeconds(timeOf(change["at"]).time_since_epoch()) - numberIn(election["at"]), uncertainty / 2,
                    uncertainty / 2 + 0.05);
        QVERIFY(findings("etcd-no-leader").isEmpty());
        QVERIFY(recorder.waitForError("etcd: " + old + " → " + election["leader"].toString(), 20));
    }

    void withoutAQuorumThereIsNoLeader()
    {
        const auto frozen = m_lab.run({"stop", "etcd-leader"}).trimmed();
        QVERIFY(eventually([&] { return !findings("etcd-no-leader").isEmpty(); }));
        QVERIFY(eventually([&] { return etcd()["leaderlessSeconds"].toDouble() > 3; }));
        QVERIFY(etcd()["leader"].isNull());
        QVERIFY(!holds("count(etcd.leaderChanges) < 10", timeline()));
        QVERIFY(eventually([&] { return etcd()["apiServerCheckFailedSeconds"].toDouble() > 0; }));

        m_lab.run({"cont", frozen});
        QVERIFY(eventually([&] {
            return etcd()["leader"] == lastElection()["leader"]
                   && findings("etcd-no-leader").first().value("to").isString();
        }));
    }
};

LEASELINE_SUITE(EtcdTest)
#include "tst_etcd.moc"
