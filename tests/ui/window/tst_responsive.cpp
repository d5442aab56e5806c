#include "model/feed/filefeed.h"
#include "model/recording/database.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/run.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"
#include "ui/compare/comparewindow.h"
#include "ui/latesttask.h"

#include <QSemaphore>
#include <QThread>

using namespace leaseline;
using namespace leaseline::test;
using namespace leaseline::ui;

namespace {

/// Stops a worker thread until the test's thread opens it. If the test's thread waits for that worker instead, the
/// gate gives up after a while so that the test can fail.
class Gate {
public:
    void pass()
    {
        m_reached.release();
        m_gaveUp = !m_opened.tryAcquire(1, 60'000);
    }
    [[nodiscard]] bool waitUntilReached() { return m_reached.tryAcquire(1, 60'000); }
    /// Whether the worker was still held back.
    bool open()
    {
        m_opened.release();
        return !m_gaveUp;
    }

private:
    QSemaphore m_reached;
    QSemaphore m_opened;
    std::atomic<bool> m_gaveUp = false;
};

/// Another connection, in the middle of a write. Every other thread that uses the recording waits until it is over.
class LockedRecording {
public:
    explicit LockedRecording(const QString& path)
    {
        m_holder.post([this, path] {
            recording::Database(*recording::TrackedFile::open(path)).change([this] {
                m_gate.pass();
                return std::nullopt;
            });
        });
        if (!m_gate.waitUntilReached())
            qFatal("The recording could not be locked");
    }
    ~LockedRecording() { unlock(); }
    Q_DISABLE_COPY_MOVE(LockedRecording)

    /// Whether it was locked all the time until now.
    bool unlock() { return m_gate.open(); }

private:
    Gate m_gate;
    feed::Worker m_holder;
};

} // namespace

/// The GUI thread waits neither for a recording nor for a computation.
class ResponsiveTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void aLockedRecordingIsShownLiveAndCompletedAfterTheWindowCloses()
    {
        FakeCluster cluster;
        cluster.lead("cp-1");
        const auto path = m_folder.filePath("live.leaseline");
        Window shown({.kubeconfig = writeFile(m_folder.filePath("live"), cluster.kubeconfig()), .output = path});
        shown.session.connectTo();
        QVERIFY(eventually([&] { return shown.preferences.values().recentFiles.size() == 1; }));

        LockedRecording locked(path);
        cluster.lead("cp-2");
        QVERIFY(shown.says("Scheduler leader", "cp-2"));
        shown.session.putMark({.time = Instant(), .text = "while locked"});
        shown.window.close();
        QVERIFY(locked.unlock());

        feed::waitForBackgroundCleanUp();
        const auto recorded = feed::loadRecording(path);
        VERIFY_OK(recorded);
        QVERIFY((*recorded)->timeline().ended);
        QCOMPARE((*recorded)->timeline().marks.size(), 1U);
        QCOMPARE((*recorded)->timeline().schedulerLease()->terms.size(), 2U);
    }

    void theUserCanLeaveALockedRecordingForAnythingElse()
    {
        const auto path = m_folder.filePath("old.leaseline");
        Story().at(10).writeTo(path);
        FakeCluster cluster;
        cluster.lead("cp-1");
        Window shown({.kubeconfig = writeFile(m_folder.filePath("other"), cluster.kubeconfig())});

        // While one recording is in use, opening or creating any other waits too.
        LockedRecording locked(path);
        shown.session.open(path);
        QVERIFY(shown.says("Timeline", "Opening old.leaseline"));
        delete new CompareWindow({path, path}, shown.preferences);
        shown.session.playDemo();
        shown.session.connectTo();
        QVERIFY(shown.says("Scheduler leader", "cp-1"));
        QVERIFY(!shown.session.feed()->hasUsableFile());
        QVERIFY(locked.unlock());
        QVERIFY(eventually([&] { return shown.session.feed()->hasUsableFile(); }));
    }

    void closingTheWindowTakesALastSample()
    {
        FakeCluster cluster;
        FakeServer scheduler;
        cluster.lead("cp-1");
        int attempts = 0;
        scheduler.on("/metrics", [&](const Call& call) { call.answer(200, fakeScrape(attempts)); });
        auto settings = Run::quick(scheduler.url());
        settings.interval = 10min;
        const auto path = m_folder.filePath("closed.leaseline");
        Window shown({writeFile(m_folder.filePath("closed"), cluster.kubeconfig()), {}, settings, path});
        shown.session.connectTo();
        QVERIFY(eventually([&] {
            const auto* live = shown.session.feed();
            return live != nullptr && live->timeline().healthOf({Source::Scheduler, "cp-1"}).isGood();
        }));

        attempts = 7;
        shown.window.close();
        QVERIFY(eventually([&] {
            const auto recorded = feed::loadRecording(path);
            return recorded && (*recorded)->timeline().ended;
        }));
        const auto recorded = feed::loadRecording(path);
        QVERIFY(!(*recorded)->timeline().scheduling.scrapes.empty());
        QCOMPARE((*recorded)->timeline().scheduling.scrapes.back().bound, 7);
    }

    void onlyTheLatestTaskGivesItsResult()
    {
        Gate gate;
        std::atomic<bool> computedSkipped = false;
        QStringList results;
        const auto use = [&](const QString& result) { results << result; };
        LatestTask task;
        task.run([&] { return (gate.pass(), QString("running")); }, use);
        QVERIFY(gate.waitUntilReached());
        task.run([&] { return (computedSkipped = true, QString("waiting")); }, use);
        task.run([gui = thread()] { return QString(QThread::currentThread() == gui ? "on the GUI thread" : "latest"); },
                 use);
        QVERIFY(gate.open());
        QVERIFY(eventually([&] { return !results.isEmpty(); }));
        QCOMPARE(results, QStringList("latest"));
        QVERIFY(!computedSkipped);
    }

    void nothingWaitsForWorkThatIsNoLongerWanted()
    {
        Gate taskGate;
        Gate exportGate;
        bool wasUsed = false;
        auto task = std::make_unique<LatestTask>();
        task->run([&] { return (taskGate.pass(), true); }, [&](bool) { wasUsed = true; });
        auto job = std::make_unique<ExportJob>(ExportPlan{{false, [&](Output&) {
                                                               exportGate.pass();
                                                               return std::nullopt;
                                                           }}});
        QTest::qWait(0);
        QVERIFY(taskGate.waitUntilReached() && exportGate.waitUntilReached());
        task.reset();
        job.reset();
        const bool taskWasRunning = taskGate.open();
        const bool exportWasRunning = exportGate.open();
        feed::waitForBackgroundCleanUp();
        QCoreApplication::sendPostedEvents();
        QVERIFY(taskWasRunning && exportWasRunning);
        QVERIFY(!wasUsed);
    }
};

LEASELINE_SUITE(ResponsiveTest)
#include "tst_responsive.moc"
