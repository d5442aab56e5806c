#include "model/feed/filefeed.h"
#include "model/feed/markfeed.h"
#include "model/recording/markstore.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

/// Damage outside the chunks' data, which has checksums of its own.
class MarksTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    QString m_path;

    /// As a program other than Leaseline would.
    bool tamper(const QString& statement) const
    {
        recording::Database database(*recording::TrackedFile::open(m_path));
        return !database.change([&] { return database.run(statement); });
    }

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        m_path = m_folder->filePath("run.leaseline");
        Story story;
        story.at(70).mark(1, "first mark").mark(2, "second mark").writeTo(m_path);
    }

    void noFlippedBitChangesTheMarksInSilence()
    {
        recording::MarkStore(m_path).put({.time = Story::instant(3), .text = "removed mark"});
        QVERIFY(!recording::MarkStore(m_path).remove(3));
        const auto marks = *recording::MarkStore(m_path).read();
        QCOMPARE(marks.size(), 2U);
        const auto good = readFile(m_path);
        constexpr qsizetype pageBytes = 4096;
        const auto page = good.indexOf("first mark") / pageBytes * pageBytes;
        int refused = 0;
        // The page's header and list of cells, the cells, and the table's name in the schema.
        for (const auto& [from, count] :
             {std::pair(page, 16), {page + pageBytes - 64, 64}, {good.indexOf("marksmarks"), 12}}) {
            for (int bit = 0; bit < 8 * count; ++bit) {
                auto content = good;
                content[from + bit / 8] = char(content[from + bit / 8] ^ (1 << bit % 8));
                const auto read = recording::MarkStore(writeFile(m_path, content)).read();
                QVERIFY2(read ? *read == marks : read.error().message.contains("is damaged"),
                         qPrintable(QString("byte %1: %2").arg(from + bit / 8).arg(read ? "" : read.error().message)));
                refused += read ? 0 : 1;
            }
        }
        QVERIFY(refused > 200);
    }

    void damageIsRefusedAndNotPaperedOver_data()
    {
        QTest::addColumn<QString>("cause");
        for (const char* statement : {"UPDATE marks SET at = at + 1 WHERE id = 1", "DELETE FROM marks WHERE id = 2",
                                      "DELETE FROM marks", "INSERT INTO marks VALUES (7, 0, 'extra')"})
            QTest::newRow(statement) << "the checksum of its marks does not match";
        QTest::newRow("DROP TABLE marks") << "no such table";
        QTest::newRow("DROP TABLE checks") << "no such table";
        QTest::newRow("DELETE FROM checks") << "its checksums are missing";
    }

    void damageIsRefusedAndNotPaperedOver()
    {
        QFETCH(QString, cause);
        QVERIFY(tamper(QTest::currentDataTag()));
        const auto content = readFile(m_path);
        const auto loaded = feed::loadRecording(m_path);
        QVERIFY(!loaded);
        VERIFY_CONTAINS(loaded.error().message, "is damaged: " + cause);
        VERIFY_CONTAINS(recording::MarkStore(m_path).put({.text = "new"}).value().message, "is damaged: " + cause);
        QCOMPARE(readFile(m_path), content);

        const feed::FileFeed feed(m_path);
        QVERIFY(eventually([&] { return !feed.progress(); }));
        VERIFY_CONTAINS(feed.problem(), cause);
        QCOMPARE(feed.timeline().end, Story::instant(70));
    }

    void damageDuringARunIsTold()
    {
        const feed::MarkFeed feed(m_path);
        QString told;
        connect(&feed, &feed::MarkFeed::damaged, this, [&](const QString& reason) { told = reason; });
        QVERIFY(tamper("DELETE FROM marks WHERE id = 1"));
        QVERIFY(eventually([&] { return !told.isEmpty(); }));
        VERIFY_CONTAINS(told, "the checksum of its marks does not match");
    }

    void aLostLastChunkIsNoticed()
    {
        QVERIFY(tamper("DELETE FROM chunks WHERE last = (SELECT max(last) FROM chunks)"));
        const auto loaded = feed::loadRecording(m_path);
        QVERIFY(!loaded);
        VERIFY_CONTAINS(loaded.error().message, "is damaged: its end is missing");
    }

    void formatOneTakesMarksAndStaysFormatOne()
    {
        writeFile(m_path, readFile(fixture("format-1.leaseline")));
        QVERIFY(tamper("DROP TABLE IF EXISTS marks"));
        recording::MarkStore store(m_path);
        QCOMPARE(store.read()->size(), 0U);
        QVERIFY(!store.put({.time = Story::instant(1), .text = "ours"}));
        QVERIFY(tamper("INSERT INTO marks (at, text) VALUES (2000000, 'by the first release')"));
        const auto loaded = feed::loadRecording(m_path);
        VERIFY_OK(loaded);
        QCOMPARE((*loaded)->timeline().marks.size(), 2U);
        QCOMPARE(readFile(m_path).at(63), 1);
    }
};

LEASELINE_SUITE(MarksTest)
#include "tst_marks.moc"
