#include "model/recording/markstore.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"
#include "ui/timeline/interaction/overview.h"

#include <QAbstractButton>
#include <QApplication>
#include <QLineEdit>
#include <QMenuBar>
#include <QScrollBar>

using namespace leaseline;
using namespace leaseline::test;
using namespace leaseline::ui;

/// The timeline under the mouse and the keys.
class HandlingTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_recording = m_folder.filePath("story.leaseline");

    QString copyOfRecording() const
    {
        const auto path = m_folder.filePath(QTest::currentTestFunction() + QString(".leaseline"));
        return QFile::copy(m_recording, path) ? path : QString();
    }

private slots:
    void initTestCase()
    {
        Story story;
        tellFailover(story);
        story.writeTo(m_recording);
    }

    void theWheelZoomsAtTheMouseAndStepsBack()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        const auto point = shown.pointAt(30);
        shown.wheel(point, 1);
        QCOMPARE(shown.shown(), "6-102");
        shown.wheel(point, 2);
        VERIFY_NEAR(shown.pointAt(30).x(), point.x(), 1);
        const auto zoomed = shown.shown();

        shown.drag(shown.pointAt(50), shown.pointAt(40), Qt::ShiftModifier);
        QCOMPARE(shown.shown(), "25-86");
        shown.press(Qt::Key_Backspace);
        QCOMPARE(shown.shown(), zoomed);
        shown.press(Qt::Key_Left, Qt::AltModifier);
        QCOMPARE(shown.shown(), "0-120");
        shown.press(Qt::Key_Right, Qt::AltModifier);
        QCOMPARE(shown.shown(), zoomed);
        shown.wheel(point, 50, Qt::ShiftModifier);
        QCOMPARE(shown.shown(), "0-61");
        shown.press(Qt::Key_Right);
        QCOMPARE(shown.shown(), "6-68");
    }

    void twoQuickPressesOfTheBackButtonStepTwice()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.dashboard().range().show({Instant(10s), Instant(90s)});
        shown.dashboard().range().show({Instant(20s), Instant(30s)});
        QTest::mouseClick(shown.view().viewport(), Qt::BackButton, {}, shown.pointAt(25));
        QCOMPARE(shown.shown(), "10-90");
        QTest::mouseDClick(shown.view().viewport(), Qt::BackButton, {}, shown.pointAt(25));
        QCOMPARE(shown.shown(), "0-120");
    }

    void aLiveViewDropsAPinThatItHasLeftBehind()
    {
        Window shown;
        shown.session.playDemo();
        QVERIFY(shown.says("Views", "the run so far"));
        shown.dashboard().range().choosePreset(1min);
        shown.view().pinCursor(Instant(10s));
        QVERIFY(eventually([&] { return !shown.view().pinnedTime(); }));
    }

    void keysAndPresetsMoveTheView()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.press(Qt::Key_W);
        QCOMPARE(shown.shown(), "20-100");
        shown.press(Qt::Key_D);
        QCOMPARE(shown.shown(), "36-116");
        shown.click("1 min");
        QCOMPARE(shown.shown(), "46-106");
        shown.press(Qt::Key_5, Qt::ControlModifier);
        QCOMPARE(shown.shown(), "0-120");
    }

    void theOverviewDrawsMovesAndResizesTheView()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        auto* strip = static_cast<Overview*>(shown.find("Whole run"));
        const auto at = [&](double seconds) { return QPoint(qRound(strip->axis().x(Story::instant(seconds))), 20); };
        shown.drag(at(20), at(50), {}, strip);
        QCOMPARE(shown.shown(), "20-50");
        shown.drag(at(30), at(40), {}, strip);
        QCOMPARE(shown.shown(), "30-60");
        shown.drag(at(60), at(70), {}, strip);
        QCOMPARE(shown.shown(), "30-70");
        QTest::mouseClick(strip, Qt::LeftButton, {}, at(90));
        QCOMPARE(shown.shown(), "70-110");
    }

    void aDragSelectsAndTheRangePanelSumsItUp()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.drag(shown.pointAt(60.3), shown.pointAt(30.3));
        QVERIFY(shown.find("Range")->isVisible());
        QVERIFY(shown.lists("Range", "The selection\n2030-01-01 10:00:30 to 10:01:00 UTC"));
        VERIFY_CONTAINS(shown.rows("Range"), "1; it left 17 s without a leader");
        VERIFY_CONTAINS(shown.rows("Range"), "Pods bound\n500\n");
        VERIFY_CONTAINS(shown.rows("Range"), "attempts)\nData for 46.");

        shown.press(Qt::Key_Z);
        VERIFY_NEAR(toSeconds(shown.dashboard().range().shown().length()), 30, 0.2);
        shown.press(Qt::Key_Escape);
        QVERIFY(shown.lists("Range", "The range that is shown"));
        shown.drag(shown.pointAt(40), shown.pointAt(50));
        shown.doubleClickAt(shown.pointAt(45));
        QCOMPARE(shown.shown(), "40-50");
    }

    void theCrosshairGivesValuesTheLeaderAndAGapsCause()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.dashboard().keepLanes(shown.dashboard().lanes().only({"latency", "pod-wait", "pending", "cpu"}));
        shown.hover(shown.pointAt(20.1));
        QVERIFY(shown.says("Timeline", "cp-1 leads\nScheduling attempt latency: p50 5 ms, p90 9 ms, p99 9.9 ms"));
        QVERIFY(shown.says("Timeline", "Control-plane CPU: metrics-server · HTTP error: the detail"));
        shown.hover(shown.pointAt(50.1));
        QVERIFY(shown.says("Timeline", "no leader\nScheduling attempt latency: cp-1 · unreachable: the detail\n"
                                       "Pod wait: no binds\nPending pods: seen by API server 307, cp-1 · unreachable"));
    }

    void aClickOrAKeyGoesToAnEvent()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.press(Qt::Key_1, Qt::AltModifier);
        shown.clickRow("Events", "metrics-server unavailable");
        QCOMPARE(shown.view().pinnedTime(), Story::instant(15));
        QCOMPARE(shown.shown(), "0-55");
        shown.press(Qt::Key_N);
        QCOMPARE(shown.view().pinnedTime(), Story::instant(41));
        shown.press(Qt::Key_N);
        QCOMPARE(shown.shown(), "30-90");
        shown.press(Qt::Key_N);
        QCOMPARE(shown.view().pinnedTime(), Story::instant(57));
        shown.press(Qt::Key_P);
        QCOMPARE(shown.view().pinnedTime(), Story::instant(41));

        shown.click("All");
        shown.clickAt(shown.spot("cp-1 → cp-2"));
        QCOMPARE(shown.shown(), "30-90");
    }

    void lookingBackPausesTheViewButNotTheRecording()
    {
        FakeCluster cluster;
        cluster.lead("cp-1");
        const auto path = m_folder.filePath("live.leaseline");
        Window shown({.kubeconfig = writeFile(m_folder.filePath("live"), cluster.kubeconfig()), .output = path});
        shown.session.connectTo();
        QVERIFY(shown.says("Scheduler leader", "cp-1"));
        auto* live = shown.find<QAbstractButton>("Live");
        QVERIFY(live->isChecked());

        shown.wheel(shown.pointAt(0.1), 30);
        const auto paused = shown.dashboard().range().shown();
        QCOMPARE(live->text(), "Back to live");
        cluster.lead("cp-2");
        QVERIFY(shown.lists("Events", "cp-1 → cp-2"));
        QVERIFY(eventually([&] { return matching(summaryOf(path)["leadershipChanges"]).size() == 1; }));
        QCOMPARE(shown.dashboard().range().shown(), paused);

        shown.press(Qt::Key_L);
        QVERIFY(live->isChecked());
        QCOMPARE(shown.shown(), "0-60");

        // A script's mark shows in the window, and the window's reaches the script.
        QCOMPARE(Leaseline({"mark", path, "from a script"}).wait(), 0);
        QVERIFY(eventually([&] { return shown.rows("Events").contains("from a script\nmark"); }));
        shown.press(Qt::Key_M);
        QTest::keyClicks(shown.find("Text of the mark"), "from a key\r");
        QVERIFY(eventually([&] { return matching(summaryOf(path)["marks"], {{"text", "from a key"}}).size() == 1; }));
    }

    void marksAreAddedEditedAndRemoved()
    {
        const auto path = copyOfRecording();
        const auto marks = [&] { return toText(summaryOf(path)["marks"]); };
        Window shown;
        QVERIFY(shown.open(path));
        shown.view().pinCursor(Story::instant(10));
        shown.press(Qt::Key_M);
        // These letters are shortcuts outside the field.
        QTest::keyClicks(shown.window.focusWidget(), "load <b>was</b> 30\r");
        QVERIFY(eventually([&] { return shown.rows("Events").contains("10:00:10 load <b>was</b> 30"); }));
        QCOMPARE(marks(), "[{\"at\":\"2030-01-01T10:00:10.000Z\",\"text\":\"load <b>was</b> 30\"}]");
        QCOMPARE(shown.shown(), "0-120");

        shown.doubleClickAt(shown.spot("load"));
        QTest::keyClicks(shown.find("Text of the mark"), "dropped");
        shown.press(Qt::Key_Escape);
        QVERIFY(!shown.find("Mark")->isVisible());
        shown.press(Qt::Key_F2);
        QTest::keyClicks(shown.find("Text of the mark"), "load: 30\r");
        QVERIFY(eventually([&] { return shown.rows("Events").contains("10:00:10 load: 30"); }));
        shown.press(Qt::Key_Delete);
        QVERIFY(eventually([&] { return !shown.rows("Events").contains("load"); }));
        QCOMPARE(marks(), "[]");
    }

    void aMarkThatCannotBeStoredKeepsItsText()
    {
        const auto path = copyOfRecording();
        Window shown;
        QVERIFY(shown.open(path));
        QFile::remove(path);
        shown.press(Qt::Key_M);
        QTest::keyClicks(shown.window.focusWidget(), "precious\r");
        QVERIFY(shown.says("Result", "the file is gone"));
        QVERIFY(shown.find("Mark")->isVisible());
        QCOMPARE(shown.find<QLineEdit>("Text of the mark")->text(), "precious");
        QVERIFY(!QFile::exists(path));
    }

    void lanesAreArrangedAndStaySo()
    {
        const auto settings = m_folder.filePath("arranged.ini");
        Arrangement arranged;
        {
            Window shown({}, settings);
            QVERIFY(shown.open(m_recording));
            shown.choose({"Lanes", "Leadership"});
            QVERIFY(shown.boxOf("leadership").isNull());

            const auto before = shown.boxOf("throughput");
            const QPoint edge(600, int(before.bottom()));
            shown.drag(edge, edge + QPoint(0, 60));
            QCOMPARE(shown.boxOf("throughput").height(), before.height() + 60);
            shown.drag({40, int(shown.boxOf("pending").center().y())}, {40, int(shown.boxOf("latency-p99").top()) + 5});
            QCOMPARE(shown.boxOf("pending").bottom(), shown.boxOf("latency-p99").top());

            shown.clickAt(shown.spot("created"));
            shown.hover(shown.pointAt(20.1));
            QVERIFY(shown.says("Timeline", "Throughput: bound 30\n"));

            QContextMenuEvent request(QContextMenuEvent::Mouse, shown.pointAt(20), {});
            QApplication::sendEvent(shown.view().viewport(), &request);
            Driver::chooseIn(shown.find<QMenu>("Pending pods"), {"Logarithmic scale"});
            shown.choose({"Lanes", "Arrange", "Scrapes, in one strip", "Move up"});
            shown.choose({"View", "Theme", "Dark"});
            QVERIFY(shown.window.grab().toImage().pixelColor(600, 500).lightness() < 80);
            arranged = shown.view().arrangement();
        }
        QCOMPARE(arranged.shownIds().join(' '),
                 "phases happened pending latency-p99 throughput all-scrapes calls-and-disk");
        QCOMPARE(arranged.lane("pending").logarithmic, true);

        Window again({}, settings);
        QVERIFY(again.view().arrangement() == arranged);
        QVERIFY(again.preferences.isDark());
        QVERIFY(again.preferences.values().lanes.at(1) == Arrangement(report::View::Scheduling));
        again.choose({"Lanes", "Reset all lanes"});
        QVERIFY(again.view().arrangement() == Arrangement(report::View::Overview));
    }

    void localTimeShowsEverywhere()
    {
        qputenv("TZ", "Asia/Kolkata");
        const auto restore = qScopeGuard([] { qunsetenv("TZ"); });
        Window shown;
        QVERIFY(shown.open(m_recording));
        shown.choose({"View", "Time zone", "Local time"});
        VERIFY_CONTAINS(shown.rows("Events"), "15:30:57 Scheduler");
        shown.press(Qt::Key_1, Qt::AltModifier);
        QVERIFY(shown.says("Failover", "Last renewal: 15:30:40.0"));
        shown.press(Qt::Key_2, Qt::AltModifier);
        QVERIFY(shown.lists("Range", "15:30:00 to 15:32:00 UTC+05:30"));

        // A long range is summed up once, and kept.
        Story().at(3600).writeTo(m_folder.filePath("hour.leaseline"));
        QVERIFY(shown.open(m_folder.filePath("hour.leaseline")));
        QVERIFY(eventually([&] { return shown.rows("Range").contains("15:30:00 to 16:30:00"); }));
        shown.choose({"View", "Time zone", "UTC"});
        QVERIFY(eventually([&] { return shown.rows("Range").contains("10:00:00 to 11:00:00"); }));
    }

    void inARunOfSeveralDaysEventsHaveTheirDate()
    {
        Story story;
        story.at(1).mark(1, "first").sleepUntil(2 * 86400).at(2 * 86400 + 2).mark(2 * 86400 + 1, "last");
        story.writeTo(m_folder.filePath("days.leaseline"));
        Window shown;
        QVERIFY(shown.open(m_folder.filePath("days.leaseline")));
        VERIFY_CONTAINS(shown.rows("Events"), "01 Jan 10:00:01 first");
        VERIFY_CONTAINS(shown.rows("Events"), "03 Jan 10:00:01 last");
    }

    void aSmallWindowFitsAndScrollsItsLanes()
    {
        Window shown;
        shown.window.resize(1280, 720);
        QVERIFY(shown.open(m_recording));
        QCOMPARE(shown.window.size(), QSize(1280, 720));
        shown.dashboard().keepLanes(shown.dashboard().lanes().only(Arrangement().shownIds()));

        QVERIFY(shown.boxOf("scrapes").bottom() > shown.view().stack().lanesBox().bottom());
        for (int turn = 0; turn < 10; ++turn)
            shown.wheel({40, 200}, -3);
        VERIFY_NEAR(shown.boxOf("scrapes").bottom(), shown.view().stack().lanesBox().bottom(), 2);
        QCOMPARE(shown.shown(), "0-120");

        shown.session.playDemo();
        QVERIFY(shown.says("Views", "the run so far"));
        shown.wheel(shown.pointAt(100), 1);
        QTest::qWait(0);
        QVERIFY(!shown.window.findChild<QAbstractButton*>("qt_toolbar_ext_button")->isVisible());
    }

    void everyActionIsInAMenuAndEveryControlHasAName()
    {
        Window shown;
        QVERIFY(shown.open(m_recording));
        QList<QKeySequence> keys;
        for (const auto* action : shown.window.findChildren<QAction*>()) {
            const auto places = action->associatedObjects();
            const bool isInMenu =
                std::ranges::any_of(places, [](const QObject* place) { return place->inherits("QMenu"); });
            if (!action->text().isEmpty() && !places.isEmpty() && action->menu() == nullptr)
                QVERIFY2(isInMenu, qPrintable(action->text()));
            for (const auto& key : action->shortcuts()) {
                QVERIFY2(!keys.contains(key) && !key.toString().isEmpty(), qPrintable(action->text()));
                keys << key;
            }
        }
        QVERIFY(keys.size() > 30);
        for (const auto* widget : shown.window.findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(widget);
            if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0)
                QVERIFY2(!widget->accessibleName().isEmpty() || (button != nullptr && !button->text().isEmpty()),
                         widget->metaObject()->className());
        }
    }
};

LEASELINE_SUITE(HandlingTest)
#include "tst_handling.moc"
