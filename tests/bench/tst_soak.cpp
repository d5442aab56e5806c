#include "tests/bench/measure.h"
#include "tests/support/lab.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"

#include <QApplication>

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

/// The live window through hours of scrapes, failovers and reconnects, fifty times as fast.
class SoakBench : public QObject {
    Q_OBJECT

    int m_paints = 0;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        m_paints += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }

    struct Use {
        std::vector<int> threads;
        std::vector<int> sockets;
        double leastMemory = qInf();
    };

    /// Over two seconds, since connections and their threads come and go.
    static Use settledUse()
    {
        Use use;
        for (int look = 0; look < 20; ++look) {
            QTest::qWait(100);
            const auto now = ownUse();
            use.threads.push_back(now.threads);
            use.sockets.push_back(now.sockets);
            use.leastMemory = std::min(use.leastMemory, residentMegabytes());
        }
        return use;
    }

    /// What has leaked is there at every look.
    static void tellGrowth(const Use& before, const Use& after, const QString& when)
    {
        tellAtMost("threads " + when, std::ranges::min(after.threads), "", std::ranges::max(before.threads));
        tellAtMost("sockets " + when, std::ranges::min(after.sockets), "", std::ranges::max(before.sockets));
    }

private slots:
    void run()
    {
        Program cluster(QCoreApplication::applicationFilePath(), {"restless", "-o", "/dev/null,txt"});
        const auto places = cluster.firstLine().simplified().split(' ');
        QCOMPARE(places.size(), 4);
        Window shown({.kubeconfig = places[0],
                      .settings = {.interval = 20ms,
                                   .usageInterval = 300ms,
                                   .schedulerUrls = {{"cp-1", places[1] + "/metrics"},
                                                     {"cp-2", places[2] + "/metrics"},
                                                     {"cp-3", places[3] + "/metrics"}}}});
        shown.session.connectTo();
        QVERIFY(shown.says("Scheduler leader", "cp-"));
        const auto& timeline = shown.session.feed()->timeline();

        QVERIFY(eventually([&] { return timeline.pods.size() >= 700; }, 300));
        const auto before = settledUse();
        QVERIFY(eventually([&] { return timeline.pods.size() >= 9700; }, 300));
        const auto after = settledUse();
        QVERIFY(timeline.series(analysis::Metric::AttemptLatency, "p99").points().size() > 7000);
        tell("changes of leader", double(timeline.changes.size()), "");
        tellGrowth(before, after, "afterwards");
        tellAtMost("memory for each hour", (after.leastMemory - before.leastMemory) * 3600 / 9000, "MB", 5);

        qApp->installEventFilter(this);
        QTest::qWait(3000);
        QVERIFY(m_paints > 0);
        tell("widgets painted in 3 s, shown", std::exchange(m_paints, 0), "");
        shown.window.showMinimized();
        QTest::qWait(600);
        m_paints = 0;
        QTest::qWait(3000);
        tellAtMost("widgets painted in 3 s, minimised", m_paints, "", 0);
        cluster.closeInput();
        QCOMPARE(cluster.wait(), 0);
    }

    /// A fake has no port-forwards, so the lab's are cut and opened again.
    void tunnels()
    {
        const Lab lab({"--election", "4,3,1"});
        REQUIRE_LAB(lab);
        Window shown({.kubeconfig = lab.kubeconfig(), .settings = {.interval = 200ms}});
        shown.session.connectTo();
        QVERIFY(shown.says("Scheduler leader", "2 standbys"));
        const auto failOver = [&] {
            const auto& timeline = shown.session.feed()->timeline();
            const auto leader = timeline.leaderRoute;
            lab.run({"kill", leader});
            QVERIFY(eventually([&] { return timeline.leaderRoute != leader && !timeline.leaderRoute.isEmpty(); }));
            lab.run({"restart", leader});
            QVERIFY(shown.says("Scheduler leader", "2 standbys"));
        };
        failOver();
        const auto before = settledUse();
        for (int round = 0; round < 8; ++round)
            failOver();
        tellGrowth(before, settledUse(), "after 8 killed leaders");
    }
};

LEASELINE_SUITE(SoakBench)
#include "tst_soak.moc"
