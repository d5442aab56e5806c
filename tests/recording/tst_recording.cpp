#include "model/feed/filefeed.h"
#include "model/recording/reader.h"
#include "model/recording/writer.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

#include <bit>

using namespace leaseline;
using namespace leaseline::test;

namespace {

/// A later release may add keys, and must keep every one that there was.
QString firstDifference(const QJsonValue& actual, const QJsonValue& expected)
{
    QStringList differences;
    if (expected.isObject()) {
        for (const auto& key : expected.toObject().keys())
            differences << firstDifference(actual[key], expected[key]);
    } else if (expected.isArray() && actual.toArray().size() == expected.toArray().size()) {
        for (qsizetype index = 0; index < expected.toArray().size(); ++index)
            differences << firstDifference(actual[index], expected[index]);
    } else if (actual != expected) {
        differences << toText(actual) + " is not " + toText(expected);
    }
    differences.removeAll("");
    return differences.value(0);
}

} // namespace

class RecordingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<QTemporaryDir> m_folder;
    QString m_path;
    Story m_story;

private slots:
    void initTestCase() { tellFailover(m_story); }

    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        m_path = m_folder->filePath("run.leaseline");
    }

    void reopenedItGivesTheSameTimeline()
    {
        m_story.writeTo(m_path);
        const auto reopened = feed::loadRecording(m_path);
        VERIFY_OK(reopened);
        const auto& timeline = (*reopened)->timeline();
        QCOMPARE(summaryOf(timeline), m_story.summary());
        const auto fieldsOf = [](const Point& point) { return std::tuple(point.time, point.value, point.startsRun); };
        for (const auto& [metric, family] : m_story.timeline().families) {
            for (const auto& [name, series] : family.series)
                QVERIFY(std::ranges::equal(series.points(), timeline.series(metric, name).points(), {}, fieldsOf,
                                           fieldsOf));
        }
        QCOMPARE(QDir(m_folder->path()).entryList(QDir::Files), QStringList("run.leaseline"));
    }

    void aRecordingOfEachFormatOpensWhole()
    {
        for (quint32 format = 1; format <= recording::formatVersion; ++format) {
            const auto name = "format-" + QString::number(format);
            const auto path = writeFile(m_folder->filePath(name), readFile(fixture(name + ".leaseline")));
            QCOMPARE(quint32(readFile(path).at(63)), format);
            const auto reopened = feed::loadRecording(path);
            VERIFY_OK(reopened);
            const auto& timeline = (*reopened)->timeline();
            const auto expected = QJsonDocument::fromJson(readFile(fixture(name + ".json"))).object();
            QVERIFY(!expected.isEmpty());
            QCOMPARE(firstDifference(summaryOf(timeline), expected), "");
            // The summary says nothing of a `--metric`.
            const auto isDrawn = [](const RequestedMetric& metric) { return metric.row != nullptr; };
            QCOMPARE(std::ranges::count_if(timeline.requestedMetrics, isDrawn), format == 1 ? 0 : 2);
        }
    }

    void aFaultyTextInAListIsRefused()
    {
        // Leases whose list of names holds "a", then a byte that is no UTF-8, then a text that is cut short.
        const auto start = QByteArray::fromHex("850101000785616bf4f48081");
        QVERIFY(recording::ChunkDecoder().decode(start + QByteArray::fromHex("6161")));
        QVERIFY(!recording::ChunkDecoder().decode(start + QByteArray::fromHex("61ff")));
        QVERIFY(!recording::ChunkDecoder().decode(start + QByteArray::fromHex("6561")));
    }

    void anImpossibleLengthInAListIsRefused()
    {
        // A list of nodes, which is first empty, and then has items of more fields than memory could hold.
        recording::ChunkEncoder encoder;
        const auto bytes = encoder.encode({1, {}, {}, NodesSeen{.removed = {"end"}}});
        QVERIFY(recording::ChunkDecoder().decode(bytes));
        const auto list = bytes.indexOf('\x80');
        QVERIFY(list > 0);
        // Wherever the data ends, nothing may be read past it. It takes valgrind to see such a read.
        for (int length = 9; length < 60; ++length)
            QVERIFY(!recording::ChunkDecoder().decode(bytes.first(list) + '\x94' + QByteArray(length, '\x9b')));
    }

    void anyValueOfAScrapeSurvivesToTheBit()
    {
        QRandomGenerator random(1);
        const std::array odd{0.0, -0.0, 0.1, qQNaN(), qInf(), -1e300, 0x1p53, -5.0, 1e15};
        recording::ChunkEncoder encoder;
        recording::ChunkDecoder decoder;
        metrics::Scrape scrape;
        for (int round = 1; round < 500; ++round) {
            if (random.bounded(10) == 0) {
                metrics::Layout layout;
                for (int count = random.bounded(30); count > 0; --count)
                    layout.push_back({"name", {{"n", QByteArray::number(random.generate())}}});
                scrape = {std::make_shared<metrics::Layout>(layout), std::vector<double>(layout.size())};
            }
            for (auto& value : scrape.values)
                value = random.bounded(8) == 0 ? odd.at(size_t(random.bounded(9))) : value + random.bounded(2) * 30;
            const auto decoded = decoder.decode(
                encoder.encode({round, {}, {}, Scraped{.target = {Source::Scheduler, "a"}, .scrape = scrape}}));
            VERIFY_OK(decoded);
            const auto& read = std::get<Scraped>(decoded->at(0).fact).scrape;
            QVERIFY(*read.layout == *scrape.layout);
            const auto bits = [](double value) { return std::bit_cast<quint64>(value); };
            QVERIFY(std::ranges::equal(read.values, scrape.values, {}, bits, bits));
        }
    }

    void aReaderFollowsAWriterAcrossChunks()
    {
        const auto writer = recording::Writer::create(m_path);
        const auto reader = recording::Reader::open(m_path);
        VERIFY_OK(reader);
        QRandomGenerator random(2);
        analysis::Analyzer analyzer;
        for (const auto& observation : m_story.observations()) {
            (*writer)->append(observation);
            const bool isLast = &observation == &m_story.observations().back();
            if (isLast || random.bounded(40) == 0)
                QVERIFY(!(*writer)->flush());
            for (bool more = isLast || random.bounded(60) == 0; more;) {
                const auto fresh = (*reader)->read();
                VERIFY_OK(fresh);
                for (const auto& each : *fresh)
                    analyzer.add(each);
                more = !fresh->empty();
            }
        }
        QCOMPARE(summaryOf(analyzer.timeline()), m_story.summary());
    }

    void aFeedFollowsAFileThatIsStillWritten()
    {
        const auto writer = recording::Writer::create(m_path);
        const feed::FileFeed feed(m_path);
        QVERIFY(eventually([&] { return !feed.progress(); }));
        for (const auto& observation : m_story.observations()) {
            (*writer)->append(observation);
            if (observation.sequence == 50) {
                QVERIFY(!(*writer)->flush());
                QVERIFY(eventually([&] { return feed.isLive() && feed.timeline().end == observation.time; }));
            }
        }
        QVERIFY(!(*writer)->flush());
        QVERIFY(eventually([&] { return feed.timeline().ended; }));
        QVERIFY(!feed.isLive());
        QCOMPARE(summaryOf(feed.timeline()), m_story.summary());
    }

    void noFileIsOverwritten()
    {
        writeFile(m_path, "mine");
        VERIFY_CONTAINS(recording::Writer::create(m_path).error().message, "never overwrites");
        QCOMPARE(readFile(m_path), "mine");
    }

    void aFileThatCannotBeReadIsExplainedAndLeftUntouched_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("message");
        const QTemporaryDir folder;
        m_story.writeTo(folder.filePath("good"));
        const auto good = readFile(folder.filePath("good"));
        QTest::newRow("empty") << QByteArray() << "not a Leaseline recording";
        QTest::newRow("text") << QByteArray(500, 'x') << "not a Leaseline recording";
        QTest::newRow("another program's database")
            << QByteArray(good).replace(68, 4, "GPKG") << "not a Leaseline recording";
        QTest::newRow("newer") << QByteArray(good).replace(63, 1, "\x63") << "has format 99";
        QTest::newRow("cut") << good.first(good.size() / 2) << "is damaged";
        const auto zlibStream = good.indexOf("\x78\x9c");
        QTest::newRow("one byte of data") << QByteArray(good).replace(zlibStream + 20, 4, "oops") << "checksum";
    }

    void aFileThatCannotBeReadIsExplainedAndLeftUntouched()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, message);
        const auto recording = feed::loadRecording(writeFile(m_path, content));
        QVERIFY(!recording);
        VERIFY_CONTAINS(recording.error().message, message);
        QCOMPARE(readFile(m_path), content);
        QCOMPARE(QDir(m_folder->path()).entryList(QDir::Files).size(), 1);
    }

    void noDamageGivesAWrongSummary()
    {
        m_story.writeTo(m_path);
        const auto good = readFile(m_path);
        QRandomGenerator random(3);
        int refused = 0;
        for (int round = 0; round < 40; ++round) {
            auto content = good;
            content[random.bounded(content.size())] ^= char(1 + random.bounded(255));
            const auto recording = feed::loadRecording(writeFile(m_path, content));
            refused += recording ? 0 : 1;
            QVERIFY(!recording || summaryOf((*recording)->timeline()) == m_story.summary());
        }
        QVERIFY(refused > 0);
    }
};

LEASELINE_SUITE(RecordingTest)
#include "tst_recording.moc"
