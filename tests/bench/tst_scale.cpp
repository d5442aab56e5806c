#include "model/feed/worker.h"
#include "tests/bench/measure.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/window.h"
#include "ui/panels/nodesmodel.h"

#include <QLineEdit>
#include <QTableView>

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

/// The window on the real API server, with 5,000 nodes of 10 KB that keep changing, and 50,000 waiting pods beside
/// 100,000 bound ones.
class ScaleBench : public QObject {
    Q_OBJECT

private slots:
    void run()
    {
        const Lab lab({"--nodes", "0", "--schedulers", "1", "--minutes", "30"});
        REQUIRE_LAB(lab);
        lab.run({"nodes", "5000", "--realistic"});
        for (int batch = 0; batch < 10; ++batch) {
            lab.run({"pods", "10000", "--bound"});
            lab.run({"pods", "5000", "--scheduler-name", "absent"});
        }
        QTest::qWait(10000);

        const auto kubectl = lab.json({"status"}).value("kubectl").toString();
        const auto listed = lab.scratch("nodes.json");
        int status = 0;
        const double kubectlSeconds =
            millisecondsOf([&] {
                status = Program("sh", {"-c", "\"$0\" --kubeconfig \"$1\" get nodes -o json >\"$2\"", kubectl,
                                        lab.kubeconfig(), listed})
                             .wait();
            })
            / 1000;
        QCOMPARE(status, 0);
        printMeasurement("a node as the API server sends it",
                         double(lab.run({"kubectl", "get", "--raw", "/api/v1/nodes/w-1"}).size()) / 1000, "kB");
        printMeasurement("kubectl get nodes -o json", kubectlSeconds, "s");

        Window shown({.kubeconfig = lab.kubeconfig()});
        shown.dashboard().showView(report::View::Nodes);
        QTest::qWait(300);
        Stalls stalls;
        const auto tellStalls = [&](const QString& phase) {
            const auto longest = stalls.take();
            printAndCheck("the GUI thread's longest piece of work in CPU time, " + phase, longest.work, "ms", 16);
            printMeasurement("its longest stall, others' work included", longest.wait, "ms");
        };
        const auto showsAllNodes = [&] {
            return std::ranges::any_of(shown.window.findChildren<QFrame*>(), [](const QFrame* tile) {
                return tile->accessibleDescription().startsWith("5,001");
            });
        };
        const double firstSight = millisecondsOf([&] {
            shown.session.connectTo();
            for (int look = 0; look < 6000 && !showsAllNodes(); ++look)
                runFor(10ms);
        });
        QVERIFY(shown.says("Nodes ready", "5,001"));
        printAndCheck("nodes on screen", firstSight / 1000, "s", kubectlSeconds);
        runFor(15s);
        QVERIFY(shown.says("Pending pods", "50,000"));
        tellStalls("connecting");

        // Under load, with the table of nodes open, sorted each way, filtered and following the mouse.
        const auto load = lab.start({"pods", "3450", "--rate", "30"});
        const auto churn = lab.start({"churn-nodes", "50", "--seconds", "115"});
        shown.dashboard().side().showTab(ui::SidePanel::Nodes);
        for (int step = 0; step < 200; ++step) {
            runFor(100ms);
            if (step % 20 == 0)
                shown.find<QTableView>("Node table")
                    ->sortByColumn(step / 20 % ui::NodesModel::ColumnCount, Qt::DescendingOrder);
            else if (step % 20 == 10)
                shown.find<QLineEdit>("Filter nodes")->setText(step % 40 == 10 ? "w-1" : "");
            else
                shown.hover({150 + step, 300});
        }
        runFor(95s);
        tellStalls("in use");
        printAndCheck("the window's peak resident memory", ownUse().peakMebibytes, "MiB", 120);
        QCOMPARE(churn->wait(), 0);
        QCOMPARE(load->wait(), 0);
        const auto bound = summaryOf(shown.session.feed()->timeline()).value("scheduling")["podsBound"].toDouble();
        printMeasurement("pods bound meanwhile", bound, "");
        QVERIFY(bound > 0);

        // This counts the first lists too, as if they came again every few minutes.
        const auto path = shown.session.feed()->path();
        const double hours = toSeconds(shown.session.feed()->timeline().end - Instant()) / 3600;
        shown.session.close();
        feed::waitForBackgroundCleanUp();
        const auto bytes = double(QFileInfo(path).size());
        QVERIFY(bytes > 0);
        printAndCheck("a recording, an hour", 1e-6 * bytes / hours, "MB", 20);
    }
};

LEASELINE_SUITE(ScaleBench)
#include "tst_scale.moc"
