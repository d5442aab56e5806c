#include "tests/support/fakes/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"
#include "ui/compare/comparewindow.h"

#include <QLabel>
#include <QMenuBar>
#include <QScrollBar>
#include <QTabBar>

using namespace leaseline;
using namespace leaseline::test;

class AnswersTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    const QString m_demo =
        writeFile(m_folder.filePath("demo.leaseline"), readFile(LEASELINE_SOURCE_DIR "/resources/demo.leaseline"));

    static QString dottedViews(const Window& shown)
    {
        const auto* tabs = shown.find<QTabBar>("Views");
        QStringList names;
        for (int tab = 0; tab < tabs->count(); ++tab) {
            if (!tabs->tabToolTip(tab).isEmpty())
                names << tabs->tabText(tab);
        }
        return names.join(", ");
    }

private slots:
    void overviewFitsASmallScreen()
    {
        Window shown;
        shown.window.resize(1280, 682);
        for (const auto& recording : {m_demo, fixture("failovers.leaseline")}) {
            QVERIFY(shown.open(writeFile(m_folder.filePath(QString::number(recording.size())), readFile(recording))));
            QVERIFY(shown.says("Views", "the whole run"));
            QCOMPARE(shown.window.size(), QSize(1280, 682));
            QVERIFY(shown.boxOf("all-scrapes").bottom() <= shown.view().stack().lanesBox().bottom() + 1);
            QCOMPARE(shown.view().verticalScrollBar()->maximum(), 0);
        }
        // The old recording has no API metrics.
        QCOMPARE(shown.boxOf("calls-and-disk").height(), ui::Canvas::titleHeight);
    }

    void tilesAndDotsJudgeTheRangeThatIsShown()
    {
        Window shown;
        QVERIFY(shown.open(m_demo));
        QVERIFY(shown.says("Pod start-up p99", "objective 5 s, missed"));
        QVERIFY(shown.says("Throughput", "capped"));
        VERIFY_CONTAINS(dottedViews(shown), "etcd");

        shown.dashboard().range().show({Instant(50s), Instant(58s)});
        QVERIFY(shown.says("Pod start-up p99", "objective 5 s, met"));
        QVERIFY(shown.says("Views", " to "));
        QVERIFY(shown.find("Throughput")->accessibleDescription().endsWith("bound"));
        QCOMPARE(dottedViews(shown), "");
    }

    void aRunWithoutObjectivesIsNotCalledWell()
    {
        Window shown;
        QVERIFY(shown.open(writeFile(m_folder.filePath("limit"), readFile(fixture("client-limit.leaseline")))));
        QVERIFY(shown.says("Attempt latency p99", "slow"));
        QVERIFY(shown.says("Pending pods", "backlog"));
        QVERIFY(shown.open(writeFile(m_folder.filePath("raised"), readFile(fixture("raised-limit.leaseline")))));
        QVERIFY(shown.says("Pending pods", "the peak"));
        QVERIFY(!shown.find("Attempt latency p99")->accessibleDescription().contains("slow"));
    }

    void whyLeadsToTheEvidence()
    {
        Window shown;
        QVERIFY(shown.open(m_demo));
        QVERIFY(shown.lists("Why", "client rate limit"));
        const auto whole = shown.shown();
        shown.clickRow("Why", "etcd did not serve");
        QVERIFY(shown.dashboard().range().shown().contains(Instant(145s))
                && shown.dashboard().range().shown().length() < 80s);
        QCOMPARE(shown.view().arrangement().view(), report::View::Overview);
        const auto zoomed = shown.shown();
        shown.clickRow("Why", "Cause Every API server failed its check");
        QCOMPARE(shown.view().arrangement().view(), report::View::Etcd);
        QCOMPARE(shown.shown(), zoomed);

        shown.press(Qt::Key_1);
        shown.click("All");
        shown.clickAt(shown.spot("Held at"));
        QVERIFY(shown.dashboard().range().shown().contains(Instant(90s)) && shown.shown() != whole);

        shown.click("All");
        shown.press(Qt::Key_6, Qt::AltModifier);
        shown.press(Qt::Key_Home);
        shown.press(Qt::Key_Return);
        QVERIFY(shown.dashboard().range().shown().contains(Instant(200s)) && shown.shown() != whole);
    }

    void figuresAndPodsHaveTheirTables()
    {
        Window shown;
        QVERIFY(shown.open(m_demo));
        shown.press(Qt::Key_7, Qt::AltModifier);
        QVERIFY(shown.lists("Pods", "default/"));
        shown.press(Qt::Key_2, Qt::AltModifier);
        shown.press(Qt::Key_Right);
        auto* calls = shown.find<QTableWidget>("API calls");
        QVERIFY(calls->isVisible());
        calls->setFocus();
        calls->setCurrentCell(0, 1);
        shown.press(Qt::Key_Space);
        QList<int> counts;
        for (int row = 0; row < calls->rowCount(); ++row)
            counts << calls->item(row, 1)->text().remove(QRegularExpression("\\D")).toInt();
        QVERIFY(counts.size() > 5 && counts.first() > 1000 && std::ranges::is_sorted(counts, std::greater()));

        shown.find<QTabBar>("Kinds of figure")->setCurrentIndex(2);
        auto* phases = shown.find<QTableWidget>("Phases");
        QCOMPARE(phases->item(1, 0)->text(), "30 pods/s");
        QTest::mouseClick(phases->viewport(), Qt::LeftButton, {}, phases->visualItemRect(phases->item(1, 0)).center());
        QCOMPARE(shown.dashboard().range().shown(), shown.view().timeline()->phasesIn({}).at(1).span);
    }

    void anotherKubeconfigCanBeChosen()
    {
        FakeCluster first;
        FakeCluster second;
        first.lead("first-1");
        second.lead("second-1");
        Window shown({.kubeconfig = writeFile(m_folder.filePath("first"), first.kubeconfig())});
        shown.session.connectTo();
        QVERIFY(shown.says("Scheduler leader", "first-1"));
        shown.session.useKubeconfig(m_folder.filePath("absent"));
        QVERIFY(shown.says("Result", "absent"));

        // Its context has the same name.
        shown.session.useKubeconfig(writeFile(m_folder.filePath("second"), second.kubeconfig()));
        QVERIFY(shown.lists("Contexts", "connect, and start"));
        QVERIFY(shown.session.isRecording());
        shown.clickRow("Contexts", "fake");
        QVERIFY(shown.says("Scheduler leader", "second-1"));
    }

    void runsAreOverlaidSwappedAndNarrowed()
    {
        ui::Preferences preferences(m_folder.filePath("compare.ini"));
        const std::unique_ptr<ui::CompareWindow> window(
            new ui::CompareWindow({writeFile(m_folder.filePath("before"), readFile(fixture("client-limit.leaseline"))),
                                   writeFile(m_folder.filePath("after"), readFile(fixture("raised-limit.leaseline")))},
                                  preferences));
        window->resize(1280, 800);
        window->show();
        const Driver shown(*window);
        const auto verdictOn = [&](const char* figure) {
            const auto* table = shown.find<QTableWidget>("Differences");
            const auto found = table->findItems(figure, Qt::MatchExactly);
            return found.isEmpty() ? QString() : table->item(found.first()->row(), 4)->text();
        };
        QVERIFY(shown.says("What changed", "Figures of the whole runs."));
        VERIFY_CONTAINS(verdictOn("Attempt latency p99"), "better");
        shown.press(Qt::Key_Left, Qt::ShiftModifier);
        QVERIFY(shown.says("Comparison", "Pending pods: before "));
        shown.click("Swap");
        QVERIFY(eventually([&] { return verdictOn("Attempt latency p99").startsWith("worse"); }));
        shown.click("Side by side");
        shown.press(Qt::Key_W);
        QVERIFY(shown.says("What changed", "of the first failover."));
    }
};

LEASELINE_SUITE(AnswersTest)
#include "tst_answers.moc"
