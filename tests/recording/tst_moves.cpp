#include "model/feed/filefeed.h"
#include "model/feed/markfeed.h"
#include "model/recording/markstore.h"
#include "model/recording/writer.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"
#include "tests/support/window.h"

#include <QLabel>

#include <thread>

using namespace leaseline;
using namespace leaseline::test;

/// What other programs do to a recording while it is in use.
class MovesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    QString m_path;
    std::unique_ptr<recording::Writer> m_writer;
    Story m_story;
    size_t m_written = 0;

    QString at(const QString& name) const { return QFileInfo(m_folder->path()).canonicalFilePath() + '/' + name; }
    int shell(const QString& script) const { return Program("sh", {"-c", "cd \"$0\" && " + script, at("")}).wait(); }

    /// Gives the first error.
    QString writeUpTo(double share)
    {
        const auto& all = m_story.observations();
        for (const auto end = size_t(share * double(all.size())); m_written < end;) {
            m_writer->append(all[m_written++]);
            if (const auto error = m_written % 10 == 0 || m_written == end ? m_writer->flush() : std::nullopt)
                return error->message;
        }
        return {};
    }

    QString differenceFromStory(const QString& path, const QStringList& marks = {}) const
    {
        const auto loaded = feed::loadRecording(path);
        if (!loaded)
            return loaded.error().message;
        QStringList found;
        for (const auto& mark : (*loaded)->timeline().marks)
            found << mark.text;
        (*loaded)->setMarks({m_story.timeline().marks.begin(), m_story.timeline().marks.end()});
        if (summaryOf((*loaded)->timeline()) != m_story.summary())
            return "the summary differs";
        return found == marks ? QString() : "the marks are " + found.join(", ");
    }

private slots:
    void initTestCase() { tellFailover(m_story); }

    void init()
    {
        m_writer.reset();
        m_folder = std::make_unique<QTemporaryDir>();
        QVERIFY(QDir().mkdir(at("runs")));
        m_path = at("runs/a.leaseline");
        m_writer = std::move(*recording::Writer::create(m_path));
        m_written = 0;
        QCOMPARE(writeUpTo(0.4), "");
    }

    void nothingIsLost_data()
    {
        QTest::addColumn<QString>("place");
        QTest::addColumn<QString>("news");
        const auto row = [](const char* script, const char* place, const char* news) {
            QTest::newRow(script) << place << news;
        };
        row("mv runs/a.leaseline 'runs/b?#%41.leaseline'", "runs/b?#%41.leaseline", "was moved");
        row("mv runs/a.leaseline .", "a.leaseline", "was moved");
        row("mv runs old", "old/a.leaseline", "was moved");
        row("mv runs old; mkdir runs; echo mine > runs/a.leaseline", "old/a.leaseline", "was moved");
        row("mv runs old; ln -s old runs", "runs/a.leaseline", "");
        row("rm runs/a.leaseline", "runs/a.leaseline", "was restored");
        row("rm -r runs", "runs/a.leaseline", "was restored");
        row("echo mine > new; mv new runs/a.leaseline", "runs/a-restored-1.leaseline", "was restored");
    }

    void nothingIsLost()
    {
        QFETCH(QString, place);
        QFETCH(QString, news);
        const QString script = QTest::currentDataTag();
        recording::MarkStore early(m_path);
        QVERIFY(!early.put({.time = Story::instant(1), .text = "before"}));
        QCOMPARE(shell(script), 0);
        QVERIFY(!early.put({.time = Story::instant(2), .text = "by the window"}));
        QVERIFY(!recording::MarkStore(m_path).put({.time = Story::instant(3), .text = "by the recorder"}));
        QCOMPARE(writeUpTo(1), "");

        QCOMPARE(m_writer->path(), at(place));
        const auto told = m_writer->takeNews();
        QCOMPARE(told.isEmpty(), news.isEmpty());
        VERIFY_CONTAINS(told, news);
        QCOMPARE(m_writer->takeNews(), "");
        QCOMPARE(differenceFromStory(at(place), {"before", "by the window", "by the recorder"}), "");
        QCOMPARE(readFile(m_path) == "mine\n", script.contains("mine"));
        QCOMPARE(QFileInfo(at(place)).dir().entryList({"*.part", "*-journal"}), QStringList());
    }

    void aRenameInTheMiddleOfAWriteLosesNothing()
    {
        std::atomic<bool> isDone = false;
        std::thread renamer([&] {
            for (int number = 0; !isDone; ++number) {
                QDir().rename(at(number == 0 ? "runs" : QString::number(number - 1)), at(QString::number(number)));
                std::this_thread::sleep_for(number % 5 == 0 ? 40ms : 2ms);
            }
        });
        // A flush may fail while the folder never rests. The data then waits for the next one.
        while (m_written < m_story.observations().size())
            writeUpTo(1);
        isDone = true;
        renamer.join();
        QVERIFY(!m_writer->flush());
        QVERIFY(m_writer->path() != m_path);
        QCOMPARE(differenceFromStory(m_writer->path()), "");
    }

    void aRecordingThatWasCopiedOverOursIsLeftAlone()
    {
        m_story.writeTo(at("other"));
        QCOMPARE(shell("cp other runs/a.leaseline"), 0);
        VERIFY_CONTAINS(writeUpTo(1), "something else has overwritten or damaged it");
        QCOMPARE(readFile(m_path), readFile(at("other")));
    }

    void dataWaitsUntilADeletedFileCanBeRestored()
    {
        QCOMPARE(shell("rm -r runs; touch runs"), 0);
        VERIFY_CONTAINS(writeUpTo(0.5), "it was deleted or replaced, and no copy could be made");
        QCOMPARE(shell("rm runs"), 0);
        QCOMPARE(writeUpTo(1), "");
        QCOMPARE(differenceFromStory(m_path), "");
    }

    void theWindowFollowsAFileAndSpellsOutItsNewName()
    {
        Window window;
        QVERIFY(window.open(m_path));
        const auto moved = at("runs/b\x1b[2J.leaseline");
        // Some builds of Qt rename by linking and unlinking, which an open file takes for a deletion.
        QCOMPARE(Program("mv", {m_path, moved}).wait(), 0);
        window.session.putMark({.time = Story::instant(1), .text = "after"});
        QCOMPARE(writeUpTo(1), "");
        const auto& timeline = window.session.feed()->timeline();
        QVERIFY(eventually([&] { return timeline.ended && timeline.marks.size() == 1; }));
        QCOMPARE(window.session.feed()->problem(), "");
        QCOMPARE(differenceFromStory(moved, {"after"}), "");
        QVERIFY(eventually([&] {
            return std::ranges::any_of(window.window.findChildren<QLabel*>(), [](const QLabel* label) {
                return label->text().contains("b\\u001b[2J.leaseline");
            });
        }));
    }

    void aMarkDoesNotGoIntoAFileThatTookAFinishedOnesPlace()
    {
        m_writer.reset();
        recording::MarkStore marks(m_path);
        m_story.writeTo(at("other"));
        QCOMPARE(shell("mv other runs/a.leaseline"), 0);
        VERIFY_CONTAINS(marks.put({.text = "stray"}).value().message, "the file is gone, deleted or replaced");
        QCOMPARE(differenceFromStory(m_path), "");
    }
};

LEASELINE_SUITE(MovesTest)
#include "tst_moves.moc"
