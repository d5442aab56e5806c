#include "model/timeline/storage/histogramlog.h"
#include "tests/support/suite.h"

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
