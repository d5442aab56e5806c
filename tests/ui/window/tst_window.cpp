#include "model/feed/filefeed.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/run.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"
#include "ui/panels/nodespanel.h"
#include "ui/timeline/lanes/lanestack.h"
#include "ui/widgets/entrylist.h"

#include "tests/support/program.h"
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QRandomGenerator>
#include <QTabBar>
#include <QTableView>
#include <QToolButton>

using namespace leaseline;
using namespace leaseline::test;
using namespace leaseline::ui;

class WindowTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_recording = m_folder.filePath("story.leaseline");

private slots:
    void initTestCase()
    {

        Story story;
        tellFailover(story);
        story.writeTo(m_recording);
    }

    void opensARecordingAndNamesItsEvents()
    {
        Window shown;
        shown.session.open(m_recording);
        QVERIFY(shown.says("Scheduler leader", "cp-2"));
        VERIFY_CONTAINS(shown.rows("Events"), "10:00:57 Scheduler: cp-1 → cp-2\nlease expired · 17 s without a leader\n"
                                              "10:00:41 cp-1 unreachable for 79 s\nthe detail");
        shown.choose({"View", "Panel", "Sources"});
        VERIFY_CONTAINS(
            shown.rows("Sources"),
            "cp-1 · unreachable\nthe detail\nRoute: port-forward kube-system/cp-1:10259\nNext: The next step.");
        VERIFY_CONTAINS(shown.rows("Sources"), "Last error at 10:00:29: the detail");
    }

    void showsTheAnatomyOfAFailover()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.press(Qt::Key_1, Qt::AltModifier);
        QVERIFY(shown.says(
            "Failover",
            "cp-1 stopped renewing; cp-2 took over, warm.\nLast renewal: 10:00:40.0\nWithout a leader: 17 s"));
        QVERIFY(shown.says("Failover", "Backlog peak: 487 pods\nBacklog drained in: 23 s"));
    }

    void leasesAndNodesShowTheStateAtTheCursor()
    {
        Window shown;
        shown.session.open(m_recording);
        QVERIFY(shown.says("Scheduler leader", "cp-2"));
        auto* tabs = shown.find<QTabBar>("Panels");
        const auto clickAt = [&](double seconds) { shown.clickAt(shown.pointAt(seconds)); };
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(SidePanel::Leases).center());
        VERIFY_CONTAINS(shown.rows("Leases"),
                        "Term 2: cp-2, from 10:00:57 for 63 s\nTerm 1: cp-1, from 10:00:00 for 40 s");
        clickAt(50);
        VERIFY_CONTAINS(shown.rows("Leases"), "scheduler · no leader");
        clickAt(20);
        VERIFY_CONTAINS(shown.rows("Leases"), "scheduler · cp-1");

        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(SidePanel::Nodes).center());
        QTest::qWait(0);
        const auto* table = shown.find<QTableView>("Node table")->model();
        QTRY_COMPARE(table->index(0, NodesModel::Cpu).data(), "no data");
        clickAt(100);
        QTRY_COMPARE(table->index(0, NodesModel::Cpu).data(), "25%");
    }

    void nodesCanBeSortedAndFiltered()
    {
        Story story;
        NodesSeen nodes{true};
        for (const char* name : {"w-10", "w-2", "win-1"})
            nodes.nodes.push_back(
                {.name = name, .ready = true, .os = name[1] == 'i' ? "windows" : "linux", .cpuCores = 10});
        story.add(nodes).at(1).add(
            UsageSampled{.busiest = {{"w-10", 1}, {"w-2", 0.9}}, .reporting = 2, .missing = QStringList("win-1")});
        NodesPanel panel(Theme::light());
        const auto show = [&] { panel.showMoment(std::make_shared<Timeline>(story.timeline()), story.timeline().end); };
        show();
        auto* table = panel.findChild<QTableView*>();
        const auto names = [&] {
            QStringList shown;
            for (int row = 0; row < table->model()->rowCount(); ++row)
                shown << table->model()->index(row, 0).data().toString();
            return shown.join(' ');
        };
        QTRY_COMPARE(names(), "w-2 w-10 win-1");
        table->sortByColumn(NodesModel::Cpu, Qt::DescendingOrder);
        QCOMPARE(names(), "w-10 w-2 win-1");
        QTest::keyClicks(panel.findChild<QLineEdit*>(), "Windows");
        QCOMPARE(names(), "win-1");

        // Rows that change are filtered and sorted anew, and the others outlive the timeline that they came from.
        panel.findChild<QLineEdit*>()->setText("linux");
        story.at(2).add(NodesSeen{.nodes = {{.name = "win-1", .ready = true, .os = "linux", .cpuCores = 10}}});
        story.at(3).add(UsageSampled{.busiest = {{"w-2", 3}, {"win-1", 2}, {"w-10", 1}}, .reporting = 3});
        show();
        story.at(4).add(NodesSeen{.removed = {"w-10"}});
        QTRY_COMPARE(names(), "w-2 win-1 w-10");
    }

    void anApiLaneNeedsNoFlag()
    {
        FakeCluster cluster;
        cluster.on("/metrics", 200, "apiserver_request_total{code=\"200\"} 1\n");
        Window shown({.kubeconfig = writeFile(m_folder.filePath("lanes"), cluster.kubeconfig())});
        shown.session.connectTo();
        QVERIFY(shown.says("API availability", "ready now"));
        const auto& timeline = shown.session.feed()->timeline();
        QVERIFY(eventually([&] { return timeline.healthOf(Target::apiMetrics()).isGood(); }));
        shown.choose({"Lanes", "API metrics", "API server's requests to etcd, p99"});
        QVERIFY(shown.preferences.values().lanes.front().shownIds().contains("etcd-latency"));
    }

    void aPhaseIsStartedRenamedAndRemoved()
    {
        const auto path = writeFile(m_folder.filePath("phases.leaseline"), readFile(fixture("format-1.leaseline")));
        const auto name = [&] { return summaryOf(path).value("phases")[0]["name"].toString(); };
        Window shown;
        QVERIFY(shown.open(path));
        QCOMPARE(shown.boxOf("phases").height(), 0);
        shown.view().pinCursor(Instant(10s));
        shown.press(Qt::Key_M, Qt::ShiftModifier);
        QTest::keyClicks(shown.window.focusWidget(), "ramp\r");
        QVERIFY(eventually([&] { return shown.boxOf("phases").height() > 0; }));
        QCOMPARE(name(), "ramp");
        shown.doubleClickAt(shown.spot("ramp"));
        QTest::keyClicks(shown.find("Text of the mark"), "steady\r");
        QVERIFY(shown.lists("Events", "steady"));
        QCOMPARE(name(), "steady");
        shown.press(Qt::Key_Delete);
        QVERIFY(eventually([&] { return name().isEmpty(); }));
    }

    void aRequestedMetricHasALaneInItsRunAlone()
    {
        FakeCluster cluster;
        cluster.on("/metrics", 200, "apiserver_request_total 1\n# TYPE go_threads gauge\ngo_threads 9\n");
        const QString id = "api-server:go_threads";
        Window shown({.kubeconfig = writeFile(m_folder.filePath("requested"), cluster.kubeconfig()),
                      .settings = {.metricRequests = {{Source::ApiServer, "go_threads"}}}});
        shown.session.connectTo();
        const auto isShown = [&] { return shown.view().arrangement().shownIds().contains(id); };
        QVERIFY(eventually(isShown));
        shown.choose({"Lanes", id});
        QVERIFY(!isShown());
        shown.choose({"Lanes", id});
        QVERIFY(isShown());
        QVERIFY(shown.open(fixture("short-lease.leaseline")));
        QVERIFY(!isShown());
    }

    void withNoClusterTheDemoPlaysAndSaysThatItIsOne()
    {
        Window shown({.fallsBackToDemo = true});
        shown.session.connectTo();
        QVERIFY(shown.says("Cluster notice", "this is a recording"));
        QVERIFY(shown.lists("Why", "etcd did not serve"));
        VERIFY_CONTAINS(shown.find<QLabel>("Kind of data")->text(), "Demo recording");
        const auto& timeline = shown.session.feed()->timeline();
        const auto opened = timeline.end;
        QVERIFY(opened > Instant(3min) && !timeline.ended);
        QVERIFY(eventually([&] { return timeline.end > opened && !timeline.marks.empty(); }));
        QVERIFY(shown.preferences.values().recentFiles.isEmpty());
    }

    void theStartPageOffersContextsRecordingsAndTheDemo()
    {
        FakeCluster cluster;
        cluster.lead("live-1");
        Window shown({.kubeconfig = writeFile(m_folder.filePath("start"), cluster.kubeconfig())});
        QVERIFY(shown.open(m_recording));
        shown.choose({"File", "Start page"});
        shown.press(Qt::Key_M);
        QVERIFY(!shown.find("Text of the mark")->isVisibleTo(&shown.dashboard()));
        shown.click("Play the demo");
        shown.dashboard().showView(report::View::Nodes);
        QVERIFY(shown.says("Nodes ready", "103"));
        shown.press(Qt::Key_Home, Qt::AltModifier);
        shown.clickRow("Recent recordings", "story.leaseline");
        QVERIFY(shown.says("Nodes ready", "1 / 1"));
        shown.press(Qt::Key_1);
        shown.press(Qt::Key_Home, Qt::AltModifier);
        shown.clickRow("Contexts", "fake");
        QVERIFY(shown.says("Scheduler leader", "live-1"));

        // A look at an old run leaves the recording alone.
        shown.press(Qt::Key_Home, Qt::AltModifier);
        shown.clickRow("Recent recordings", "story.leaseline");
        QVERIFY(shown.session.isRecording());
        auto* second = QApplication::activeWindow();
        QVERIFY(second != &shown.window && Driver(*second).says("Scheduler leader", "cp-2"));
        // With its window gone, nothing could end the recording.
        shown.window.close();
        QVERIFY(!shown.session.isRecording());
        delete second;
    }

    void explainsAFileThatIsNoRecording()
    {
        Window shown;
        shown.session.open(writeFile(m_folder.filePath("other"), "text"));
        QVERIFY(shown.says("Timeline", "is not a Leaseline recording"));
    }

    void keepsTryingWithoutAKubeconfigOrACluster()
    {
        FakeCluster cluster;
        cluster.lead("cp-1");
        const auto kubeconfig = cluster.kubeconfig();
        const auto port = cluster.serverPort();
        cluster.close();
        Window shown;
        shown.session.connectTo();
        QVERIFY(shown.says("Cluster notice", "No kubeconfig at"));
        QVERIFY(shown.find("Start page")->isVisible());
        writeFile(QDir::home().filePath(".kube/config"), kubeconfig);
        QVERIFY(shown.says("Cluster notice", "connection refused"));
        QVERIFY(cluster.listen(QHostAddress::LocalHost, port));
        QVERIFY(shown.says("Scheduler leader", "cp-1"));
        QVERIFY(shown.find("Cluster notice")->isHidden());
        cluster.lead("cp-2");
        QVERIFY(shown.says("Scheduler leader", "cp-2"));
        QVERIFY(shown.session.feed()->path().startsWith(QDir::homePath() + "/.local/share/leaseline/recordings/fake-"));
        QFile::remove(QDir::home().filePath(".kube/config"));
    }

    void showsLiveDataWhenItCannotRecord()
    {
        FakeCluster cluster;
        cluster.lead("cp-1");
        Window shown({.kubeconfig = writeFile(m_folder.filePath("one"), cluster.kubeconfig()),
                      .output = m_folder.filePath("gone/a")});
        shown.session.connectTo();
        QVERIFY(shown.says("Recording notice", "Can't create"));
        QVERIFY(shown.says("Scheduler leader", "cp-1"));
    }

    void switchingContextStartsANewRecordingAndMixesNothing()
    {
        FakeCluster first;
        FakeCluster second;
        FakeServer scheduler;
        first.lead("first-1");
        second.lead("second-1");
        const auto text =
            QString(
                "current-context: a\ncontexts: [{name: a, context: {cluster: a}}, {name: b, context: {cluster: b}}]\n"
                "clusters: [{name: a, cluster: {server: '%1'}}, {name: b, cluster: {server: '%2'}}]\n")
                .arg(first.url(), second.url());
        Window shown({writeFile(m_folder.filePath("two"), text.toUtf8()),
                      {},
                      Run::quick(scheduler.url()),
                      m_folder.filePath("a.leaseline")});
        shown.session.connectTo();
        QVERIFY(shown.says("Scheduler leader", "first-1"));

        auto* menu = shown.find<QToolButton>("Context")->menu();
        menu->popup({});
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(menu->actions().at(1)).center());
        QVERIFY(shown.says("Scheduler leader", "second-1"));
        const auto& timeline = shown.session.feed()->timeline();
        QVERIFY(timeline.leadership.changes.empty());
        QVERIFY(timeline.scheduler().routes.empty());
        QVERIFY(shown.session.feed()->path() != m_folder.filePath("a.leaseline"));
        feed::waitForBackgroundCleanUp();
        const auto earlier = feed::loadRecording(m_folder.filePath("a.leaseline"));
        VERIFY_OK(earlier);
        QVERIFY((*earlier)->timeline().ended);
        QCOMPARE((*earlier)->timeline().schedulerLease()->terms.size(), 1);
    }

    void textFromTheClusterStaysText()
    {
        Story story;
        story.listLease(story.leaseOf("a")).at(1).lease("<img src=x>").at(2).writeTo(m_folder.filePath("markup"));
        Window shown;
        shown.session.open(m_folder.filePath("markup"));
        QVERIFY(shown.says("Scheduler leader", "<img src=x>"));
        VERIFY_CONTAINS(shown.find("Scheduler leader")->toolTip(), "&lt;img src=x&gt;");
        VERIFY_CONTAINS(shown.rows("Events", Qt::ToolTipRole), "&lt;img src=x&gt;");
    }

    void theListModelFollowsAnyChange()
    {
        EntryModel model;
        const QAbstractItemModelTester tester(&model);
        QRandomGenerator random(1);
        for (int round = 0; round < 200; ++round) {
            std::vector<Entry> entries;
            for (const char* key : {"a", "b", "c", "d", "e"}) {
                if (random.bounded(3) > 0)
                    entries.push_back({.key = key, .title = QString::number(random.bounded(2))});
            }
            model.setEntries(entries);
            QCOMPARE(model.rowCount(), std::ssize(entries));
            for (int row = 0; row < model.rowCount(); ++row)
                QVERIFY(model.entry(row) == entries[size_t(row)]);
        }
    }
};

LEASELINE_SUITE(WindowTest)
#include "tst_window.moc"
