#include "model/feed/livefeed.h"
#include "model/feed/mailbox.h"
#include "model/feed/markwatcher.h"
#include "model/feed/worker.h"
#include "model/recording/markstore.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/run.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

class FeedsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void aBusyReceiverGetsOnlyTheLatestState()
    {
        feed::Mailbox mailbox;
        QStringList received;
        feed::Worker().runAndWait([&] {
            for (const char* state : {"first", "second", "third"})
                mailbox.address().sendLatest([&, state] { received << state; });
            mailbox.address().send([&] { received << "news"; });
        });
        QVERIFY(received.isEmpty());
        mailbox.deliverNow();
        QCOMPARE(received, QStringList({"third", "news"}));

        mailbox.address().sendLatest([&] { received << "fourth"; });
        QVERIFY(eventually([&] { return received.last() == "fourth"; }));
    }

    void nothingReachesAMailboxThatIsGone()
    {
        int received = 0;
        auto mailbox = std::make_unique<feed::Mailbox>();
        const auto address = mailbox->address();
        address.send([&] { ++received; });
        mailbox.reset();
        address.send([&] { ++received; });
        address.sendLatest([&] { ++received; });
        QCoreApplication::sendPostedEvents();
        QCOMPARE(received, 0);
    }

    void aSnapshotStaysAsItWasWhileTheRunGoesOn()
    {
        FakeCluster cluster;
        cluster.lead("cp-1");
        Run run(cluster.access());
        const auto snapshot = run.snapshot();
        const auto summary = summaryOf(*snapshot);
        cluster.lead("cp-2");
        QVERIFY(eventually([&] { return run.summary()["leadershipChanges"].toArray().size() == 1; }));
        run.stop();
        QVERIFY(run.timeline().ended && !snapshot->ended);
        QCOMPARE(summaryOf(*snapshot), summary);
    }

    void marksAndTheZoneOutlastLaterSnapshots()
    {
        FakeCluster cluster;
        Run run(cluster.access());
        run.setMarks({{1, Instant(), "mine"}});
        run.setZone(QTimeZone(3600));
        run.stop();
        QCOMPARE(run.timeline().marks.size(), 1U);
        QCOMPARE(run.timeline().clock.zoneAt(Instant()), "UTC+01:00");
    }

    void aFileThatExistsIsReportedAndGetsNoMarks()
    {
        FakeCluster cluster;
        feed::LiveFeed live(writeFile(m_folder.filePath("taken"), "mine"));
        live.start(cluster.access(), Run::quick());
        live.waitForFile();
        VERIFY_CONTAINS(live.problem(), "never overwrites");
        QVERIFY(eventually([&] { return live.timeline().end > Instant(); }));
        QVERIFY(!live.hasUsableFile());
        live.stop();
        QCOMPARE(readFile(live.path()), "mine");
    }

    void eachNewMarkIsNoticedOnce()
    {
        const auto path = m_folder.filePath("marked.leaseline");
        Story().at(10).writeTo(path);
        QList<Instant> noticed;
        const feed::MarkWatcher watcher(path, [&](Instant time) { noticed << time; });
        recording::MarkStore store(path);
        for (const Instant time : {Instant(2s), Instant(1s)}) {
            QVERIFY(!store.put({.time = time, .text = "a mark"}));
            QVERIFY(eventually([&] { return noticed.contains(time); }));
        }
        QCOMPARE(noticed.size(), 2);
    }
};

LEASELINE_SUITE(FeedsTest)
#include "tst_feeds.moc"
