#include "model/analysis/fold/analyzer.h"
#include "model/report/formats/csv.h"
#include "model/timeline/storage/history.h"
#include "tests/support/json.h"
#include "tests/support/stories/generatedrun.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

#include <future>

using namespace leaseline;
using namespace leaseline::test;

namespace {

static_assert(std::random_access_iterator<History<int>::Iterator>);

/// Counts its copies.
struct CountedItem {
    explicit CountedItem(size_t& counter)
        : copies(&counter)
    {
    }
    CountedItem(const CountedItem& other)
        : copies(other.copies)
    {
        ++*copies;
    }
    CountedItem(CountedItem&&) = default;
    CountedItem& operator=(const CountedItem&) = delete;

    size_t* copies;
};

/// So large that a chunk holds few, and a test crosses many borders between chunks.
using WideItem = std::array<quint32, 64>;

void changeAtRandom(History<WideItem>& history, std::vector<WideItem>& expected, QRandomGenerator& random)
{
    const WideItem item{random.generate()};
    const int choice = expected.empty() ? 0 : random.bounded(100);
    const size_t index = expected.empty() ? 0 : random.bounded(quint32(expected.size()));
    if (choice < 65) {
        history.push_back(item);
        expected.push_back(item);
    } else if (choice < 80) {
        history.pop_back();
        expected.pop_back();
    } else if (choice < 87) {
        history.editLast() = expected.back() = item;
    } else if (choice < 95) {
        history.edit(index) = expected[index] = item;
    } else if (choice < 99) {
        history.removeAt(index);
        expected.erase(expected.begin() + std::ptrdiff_t(index));
    } else {
        history.truncate(index);
        expected.resize(index);
    }
}

QByteArray summaryAndCsvOf(const Timeline& timeline)
{
    const report::Csv csv(timeline, timeline.whole());
    return QJsonDocument(summaryOf(timeline)).toJson() + csv.header() + csv.rows(0, csv.rowCount());
}

} // namespace

class SnapshotsTest : public QObject {
    Q_OBJECT

private slots:
    void aHistoryAndEachOfItsCopiesBehaveAsVectors()
    {
        QRandomGenerator random(1);
        std::vector<std::pair<History<WideItem>, std::vector<WideItem>>> lists(1);
        for (int step = 0; step < 6000; ++step) {
            // Mostly the newest is changed, as the fold does, but a copy may be changed too.
            auto& [history, expected] =
                lists[random.bounded(5) > 0 ? lists.size() - 1 : random.bounded(quint32(lists.size()))];
            changeAtRandom(history, expected, random);
            if (random.bounded(20) == 0)
                lists.push_back(lists.back());
        }
        size_t longest = 0;
        for (const auto& [history, expected] : lists) {
            QCOMPARE(history.size(), expected.size());
            QCOMPARE(history.empty(), expected.empty());
            QVERIFY(std::ranges::equal(history, expected));
            QVERIFY(std::equal(history.rbegin(), history.rend(), expected.rbegin()));
            for (size_t index = 0; index < expected.size(); ++index)
                QVERIFY(history[index] == expected[index]);
            longest = std::max(longest, expected.size());
        }
        QVERIFY(longest > 4 * History<WideItem>::chunkSize);
    }

    void aCopyCopiesNoItemAndTheNextChangeOneChunk()
    {
        constexpr size_t chunkSize = History<CountedItem>::chunkSize;
        size_t copies = 0;
        History<CountedItem> history;
        while (history.size() < 100 * chunkSize - 1)
            history.push_back(CountedItem(copies));
        const auto snapshot = history;
        QCOMPARE(copies, 0U);
        while (history.size() < 200 * chunkSize)
            history.push_back(CountedItem(copies));
        QCOMPARE(copies, chunkSize - 1);
        QCOMPARE(&history.front(), &snapshot.front());
    }

    void aSnapshotSharesTheLongPartsOfATimeline()
    {
        Story story;
        tellFailover(story);
        const auto& timeline = story.timeline();
        const auto snapshot = std::make_unique<const Timeline>(timeline);
        // Every list is in use, and its items are the very same objects in both.
        const auto isShared = [&](const auto& listOf) {
            return !listOf(timeline).empty() && &*listOf(timeline).begin() == &*listOf(*snapshot).begin();
        };
        QVERIFY(
            isShared([](const Timeline& each) -> auto& { return each.series(metric::backlog, "pending").points(); }));
        QVERIFY(
            isShared([](const Timeline& each) -> auto& { return each.series(metric::backlog, "pending").blocks(); }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.healthOf(Source::MetricsServer).good(); }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.healthOf(Source::MetricsServer).gaps(); }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.schedulerLease()->renewals; }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.schedulerLease()->terms; }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.leadership.changes; }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.scheduling.scrapes; }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.pods.intervals; }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.nodes.current; }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.nodes.history; }));
        QVERIFY(isShared([](const Timeline& each) -> auto& { return each.nodes.usage; }));
    }

    void aSnapshotKeepsItsSummaryAndCsv_data()
    {
        QTest::addColumn<quint32>("seed");
        for (quint32 seed = 1; seed <= 16; ++seed)
            QTest::addRow("seed %u", seed) << seed;
    }

    void aSnapshotKeepsItsSummaryAndCsv()
    {
        QFETCH(quint32, seed);
        QRandomGenerator random(seed);
        // A source that fails makes the fold take back what it had already added.
        constexpr std::array sources{Source::Pods, Source::Leases, Source::Scheduler, Source::Nodes};
        const double from = 10 + random.bounded(70);
        const auto story =
            GeneratedRun(seed).record({.hidden = sources.at(seed % sources.size()), .from = from, .to = from + 20});
        const auto& observations = story->observations();

        struct Taken {
            std::shared_ptr<const Timeline> snapshot;
            QByteArray text;
            std::future<QByteArray> readMeanwhile;
        };
        std::vector<Taken> taken;
        analysis::Analyzer analyzer;
        for (const auto& observation : observations) {
            analyzer.add(observation);
            if (observation.time == Instant() || random.bounded(quint32(observations.size())) >= 12)
                continue;
            const auto snapshot = std::make_shared<const Timeline>(analyzer.timeline());
            taken.push_back({snapshot, summaryAndCsvOf(analyzer.timeline()),
                             std::async(std::launch::async, [snapshot] { return summaryAndCsvOf(*snapshot); })});
        }

        QVERIFY(taken.size() >= 3);
        for (auto& each : taken) {
            QCOMPARE(each.readMeanwhile.get(), each.text);
            QCOMPARE(summaryAndCsvOf(*each.snapshot), each.text);
        }
        // Taking snapshots has not changed the run either.
        QCOMPARE(summaryAndCsvOf(analyzer.timeline()), summaryAndCsvOf(story->timeline()));
    }
};

LEASELINE_SUITE(SnapshotsTest)
#include "tst_snapshots.moc"
