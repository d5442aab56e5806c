#include "model/timeline/storage/histogramlog.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;

class CountLogTest : public QObject {
    Q_OBJECT

private slots:
    void keepsAnyKeyWithAnyCount()
    {
        const std::array<size_t, 7> keys{0, 2047, 2048, 4096, 5, 4'194'303, 4'194'304};
        CountLog log;
        for (const auto time : {1s, 2s, 3s}) {
            for (const auto key : keys)
                log.add(Instant(time), key, double(key + 1));
        }
        const auto counts = log.sum({Instant(1s), Instant(3s)});
        for (const auto key : keys)
            QCOMPARE(counts.at(key), 2 * double(key + 1));
        QCOMPARE(std::ranges::count(counts, 0), std::ssize(counts) - std::ssize(keys));
    }

    void addsUpAnyRangeAsAPlainListDoes()
    {
        QRandomGenerator random(20);
        CountLog log;
        QCOMPARE(log.sum({Instant(), Instant(1h)}), std::vector<double>{0});
        std::vector<std::tuple<Instant, size_t, double>> added{{Instant(-5s), 299, 1}};
        while (added.size() < 5000) {
            const Duration step(random.bounded(3) == 0 ? 1LL << random.bounded(36) : 0);
            added.emplace_back(std::get<Instant>(added.back()) + step, random.bounded(300), 1 << random.bounded(30));
        }
        for (const auto& [time, key, count] : added)
            log.add(time, key, count);
        const auto anyTime = [&] {
            return std::get<Instant>(added[random.bounded(5000)]) + 1us * random.bounded(-1, 2);
        };
        for (int round = 0; round < 200; ++round) {
            const Span range{round == 0 ? Instant(-1h) : anyTime(), anyTime()};
            std::vector<double> expected(300);
            for (const auto& [time, key, count] : added)
                expected[key] += time > range.from && time <= range.to ? count : 0;
            QCOMPARE(log.sum(range), expected);
        }
    }

    void keepsEveryBucketOfManyHistograms()
    {
        std::vector<metrics::Histogram::CumulativeBucket> buckets;
        for (int bucket = 1; bucket <= 20; ++bucket)
            buckets.push_back({bucket < 20 ? bucket : qInf(), 3.0 * bucket});
        const auto histogram = metrics::Histogram::fromCumulative(buckets);
        HistogramLog log;
        for (const auto time : {1s, 2s}) {
            for (int name = 0; name < 500; ++name)
                log.add(Instant(time), QString::number(name), histogram);
        }
        const auto sums = log.sum({Instant(), Instant(2s)});
        QCOMPARE(sums.size(), 500U);
        for (const auto& [name, sum] : sums) {
            QCOMPARE(sum.count(), 120);
            QCOMPARE(sum.quantile(0.5).value().value, 10);
        }
    }
};

LEASELINE_SUITE(CountLogTest)
#include "tst_countlog.moc"
