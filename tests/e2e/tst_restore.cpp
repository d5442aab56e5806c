#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

using namespace leaseline;
using namespace leaseline::test;

/// The real etcd goes back to an older copy, or a new cluster takes the address.
class RestoreTest : public QObject {
    Q_OBJECT

    Lab m_lab{{"--nodes", "5", "--schedulers", "1", "--election", "5,3,1"}};

    static QList<QJsonObject> restores(const Run& run)
    {
        return matching(run.summary().value("findings"), {{"id", "cluster-restored"}});
    }

    void verifyFollows(const Run& run, int nodes) const
    {
        QVERIFY2(eventually([&] { return !restores(run).isEmpty(); }), qPrintable(toText(run.summary())));
        QVERIFY2(eventually([&] {
                     return run.summary().value("nodes")["total"] == nodes && run.isGood(Source::Pods)
                            && run.isGood(Source::Leases);
                 }),
                 qPrintable(toText(run.summary())));
        const int before = run.summary().value("scheduling")["podsBound"].toInt();
        m_lab.run({"pods", "20", "--rate", "20"});
        QVERIFY2(eventually([&] { return run.summary().value("scheduling")["podsBound"] == before + 20; }),
                 qPrintable(toText(run.summary())));
        const auto summary = run.summary();
        QCOMPARE(toText(summary["openOutages"]).count("kube-scheduler"), 0);
        QCOMPARE(matching(summary["findings"], {{"id", "cache-drift"}}).size(), 0);
        QVERIFY(!holds("count(leadershipChanges) < 5", run.timeline()));
    }

    /// So that the versions which we have seen lie well above those of the copy.
    void moveOn(const Run& run, int nodes) const
    {
        m_lab.run({"nodes", "5"});
        m_lab.run({"pods", "600", "--bound"});
        QVERIFY(eventually([&] { return run.summary().value("nodes")["total"] == nodes + 5; }));
        const auto now = run.timeline().end;
        QVERIFY(eventually([&] { return run.timeline().schedulerLease()->lastRenewal() > now + 500ms; }));
    }

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(m_lab);
        m_lab.run({"snapshot"});
    }

    void aRestoredEtcd()
    {
        const Run run(m_lab.access());
        moveOn(run, 6);
        m_lab.run({"restore"});
        verifyFollows(run, 6);
        QCOMPARE(restores(run).size(), 1);
    }

    void aRestoredEtcdUnderAnApiServerThatRunsOn()
    {
        const Run run(m_lab.access());
        moveOn(run, 6);
        m_lab.run({"restore", "--only-etcd"});
        const auto namesTheCure = [&](Source source) {
            const auto* gap = run.timeline().healthOf(source).openGap();
            return gap != nullptr && gap->nextStep.contains("restart every API server");
        };
        QVERIFY2(eventually([&] { return namesTheCure(Source::Leases) && namesTheCure(Source::Nodes); }),
                 qPrintable(toText(run.summary())));
        // The watch cache still has the five nodes that etcd has lost.
        QVERIFY(run.summary().value("nodes")["total"].isNull());
        QCOMPARE(restores(run).size(), 1);
        for (const char* id : {"clock-skew", "node-usage-missing"})
            QVERIFY2(matching(run.summary().value("findings"), {{"id", id}}).isEmpty(),
                     qPrintable(toText(run.summary().value("findings")) + toText(run.summary().value("gaps"))));
        for (const char* process : {"api-server", "cp-1", "controller-manager"})
            m_lab.run({"restart", process});
        verifyFollows(run, 6);
    }

    void aReplacedCluster()
    {
        const Run run(m_lab.access());
        moveOn(run, 6);
        m_lab.run({"replace", "--nodes", "2"});
        verifyFollows(run, 3);
    }

    void aRestartedApiServerIsNeither()
    {
        const Run run(m_lab.access());
        m_lab.run({"restart", "etcd"});
        m_lab.run({"restart", "api-server"});
        const auto now = run.timeline().end;
        QVERIFY(eventually([&] {
            return run.isGood(Source::Leases) && run.isGood(Source::Pods) && run.isGood(Source::Nodes)
                   && run.timeline().end > now + 6s;
        }));
        QCOMPARE(restores(run).size(), 0);
    }
};

LEASELINE_SUITE(RestoreTest)
#include "tst_restore.moc"
