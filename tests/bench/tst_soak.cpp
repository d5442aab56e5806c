#include "tests/bench/measure.h"
#include "tests/support/lab.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"

#include <QApplication>
#include <QThreadPool>

#include <csignal>
#include <malloc.h>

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

    /// Connections come and go, so this takes nine samples, and gives the fewest threads and the median number of
    /// sockets. `calm` runs before each sample, and `resume` after it.
    static ProcessUse settledUse(
        const std::function<void()>& calm = [] {}, const std::function<void()>& resume = [] {})
    {
        auto least = ownUse();
        std::vector<int> sockets;
        for (int look = 0; look < 9; ++look) {
            QTest::qWait(200);
            calm();
            // Qt's pool has a thread for each core while there are large areas to fill, and lets them go here.
            QThreadPool::globalInstance()->waitForDone();
            least.threads = std::min(least.threads, ownUse().threads);
            sockets.push_back(ownUse().sockets);
            resume();
        }
        std::ranges::sort(sockets);
        least.sockets = sockets[sockets.size() / 2];
        return least;
    }

    static double leastMemory()
    {
        double least = ownUse().ownMegabytes;
        for (int look = 0; look < 20; ++look) {
            QTest::qWait(100);
            least = std::min(least, ownUse().ownMegabytes);
        }
        return least;
    }

    static void tellGrowth(const ProcessUse& before, const ProcessUse& after, const QString& when)
    {
        printAndCheck("threads " + when, after.threads, "", before.threads);
        printAndCheck("sockets " + when, after.sockets, "", before.sockets);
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

        // A busy pod watch has a thread and two sockets more, so the cluster stands still for each count.
        const auto useAtRest = [&] {
            return settledUse(
                [&] {
                    cluster.signal(SIGSTOP);
                    QTest::qWait(300);
                },
                [&] { cluster.signal(SIGCONT); });
        };
        const auto memoryAt = [&](size_t interval) {
            return eventually([&] { return timeline.pods.intervals.size() >= interval; }, 300) ? leastMemory()
                                                                                               : qQNaN();
        };
        QVERIFY(eventually([&] { return timeline.pods.intervals.size() >= 200; }));
        const auto before = useAtRest();
        // Starting has left free memory behind, in which growth could hide.
        malloc_trim(0);
        const size_t first = timeline.pods.intervals.size() + 200;
        const double atFirst = memoryAt(first);
        const double atLast = memoryAt(first + 9000);
        QVERIFY(timeline.series(metric::attemptLatency, "p99").points().size() > 7000);
        printMeasurement("changes of leader", double(timeline.leadership.changes.size()), "");
        tellGrowth(before, useAtRest(), "afterwards");
        printAndCheck("memory for each hour", (atLast - atFirst) * 3600 / 9000, "MB", 5);

        qApp->installEventFilter(this);
        QTest::qWait(3000);
        QVERIFY(m_paints > 0);
        printMeasurement("widgets painted in 3 s, shown", std::exchange(m_paints, 0), "");
        shown.window.showMinimized();
        QTest::qWait(600);
        m_paints = 0;
        QTest::qWait(3000);
        printAndCheck("widgets painted in 3 s, minimised", m_paints, "", 0);
        cluster.closeInput();
        QCOMPARE(cluster.wait(), 0);
    }

    /// The fake cluster has no port-forwards and only schedulers. Here the lab's ten targets are scraped at ten times
    /// the usual pace, while one replica of each component after another is killed and started anew.
    void wholePlane()
    {
        const Lab lab({"--whole-plane", "--api-servers", "2", "--controller-managers", "2", "--election", "8,6,1"});
        REQUIRE_LAB(lab);
        lab.run({"starts", "200", "1200"});
        const auto load = lab.start({"pods", "3000", "--rate", "10", "--retry"});
        Window shown({.kubeconfig = lab.kubeconfig(),
                      .settings = {.interval = 100ms, .usageInterval = 1500ms, .apiInterval = 1s}});
        shown.session.connectTo();
        QVERIFY(shown.says("Scheduler leader", "2 standbys"));
        const auto& timeline = shown.session.feed()->timeline();
        const auto killEach = [&] {
            for (const char* process : {"leader", "controller-manager-leader", "etcd-leader", "api-server-cp-2"}) {
                lab.run({"restart", process});
                for (const char* component : {"etcd", "controller-manager", "scheduler"})
                    lab.run({"wait-leader", "--of", component});
                runFor(5s);
            }
            // A leader exits if etcd's election costs it its Lease. A kubelet would start it again.
            const auto pids = lab.json({"status"}).value("pids").toObject();
            for (const auto& name : pids.keys()) {
                if (pids[name].isNull())
                    lab.run({"restart", name});
            }
            QStringList unseen;
            const auto seesAll = [&] {
                unseen.clear();
                for (const auto& [target, health] : timeline.health) {
                    if (const auto* gap = health.openGap())
                        unseen << target.name + ": " + gap->detail;
                }
                return unseen.isEmpty();
            };
            QVERIFY2(eventually(seesAll), qPrintable(unseen.join("; ")));
        };
        killEach();
        const auto before = settledUse();
        malloc_trim(0);
        runFor(10s);
        const double atFirst = leastMemory();
        const Instant first = timeline.end;
        int rounds = 0;
        for (; timeline.end - first < 3min && !QTest::currentTestFailed(); ++rounds)
            killEach();
        printMeasurement("processes killed meanwhile", 4 * rounds, "");
        tellGrowth(before, settledUse(), "afterwards");
        printAndCheck("memory for each hour", (leastMemory() - atFirst) * 360 / toSeconds(timeline.end - first), "MB",
                      8);
    }
};

LEASELINE_SUITE(SoakBench)
#include "tst_soak.moc"
