#include "model/metrics/exposition.h"
#include "model/metrics/seriesindex.h"
#include "tests/support/suite.h"

#include <QRandomGenerator>

using namespace leaseline;
using namespace leaseline::metrics;

namespace {

std::optional<SeriesKey> keepKey(SeriesKey key)
{
    return key;
}

Result<Scrape> parseAll(const QByteArray& body)
{
    return ExpositionParser([](std::string_view) { return true; }, keepKey).parse(body.toStdString());
}

} // namespace

class ExpositionTest : public QObject {
    Q_OBJECT

private slots:
    void readsARealScrape()
    {
        const auto body = test::readFile(test::fixture("scheduler-1.34.prom"));
        const auto scrape = parseAll(body);
        VERIFY_OK(scrape);
        QCOMPARE(std::ssize(scrape->values), body.count('\n') - body.count("\n#") - 1);
    }

    void readsEveryFormOfALine()
    {
        const auto scrape = parseAll(
            "# HELP a x\n\n a { z = \"1\" , b=\"q\\\"\\\\\\n}\",} 1.5e3 1700000000\r\nb NaN\nc{} -Inf\nd +Inf\n");
        VERIFY_OK(scrape);
        QCOMPARE(scrape->layout->at(0).labels, (std::vector<Label>{{"b", "q\"\\\n}"}, {"z", "1"}}));
        QCOMPARE(scrape->values[0], 1500);
        QVERIFY(std::isnan(scrape->values[1]));
        QCOMPARE(scrape->values[2], -qInf());
        QCOMPARE(scrape->values[3], qInf());
    }

    void refusesWhatIsNotMetrics_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("message");
        QTest::newRow("HTML") << QByteArray("\n<html>Sign in</html>\n") << "HTML";
        QTest::newRow("cut in a number") << QByteArray("a 1\nb 12") << "cut in the middle of line 2";
        QTest::newRow("prose") << QByteArray("hello world\n") << "line 1 is not a metric";
        QTest::newRow("JSON") << QByteArray("{\"a\": 1}\n") << "line 1 is not a metric";
        QTest::newRow("open quote") << QByteArray("a{b=\"c} 1\n") << "line 1 is not a metric";
        QTest::newRow("twice") << QByteArray("a{x=\"1\",y=\"2\"} 1\na{y=\"2\",x=\"1\"} 1\n") << "twice";
        QTest::newRow("long series") << "a{b=\"" + QByteArray(5000, 'x') + "\"} 1\n"
                                     << "limit of 4 KiB";
        QByteArray many;
        for (size_t number = 0; number <= seriesLimit; ++number)
            many += "a{n=\"" + QByteArray::number(quint64(number)) + "\"} 1\n";
        QTest::newRow("many series") << many << "limit of 20,000";
    }

    void refusesWhatIsNotMetrics()
    {
        QFETCH(QByteArray, body);
        QFETCH(QString, message);
        const auto scrape = parseAll(body);
        QVERIFY(!scrape);
        VERIFY_CONTAINS(scrape.error().message, message);
    }

    void aCutBodyNeverGivesAWrongValue()
    {
        const auto body = test::readFile(test::fixture("scheduler-1.34.prom"));
        const auto whole = *parseAll(body);
        QRandomGenerator random(1);
        for (int round = 0; round < 300; ++round) {
            const auto cut = body.first(1 + random.bounded(body.size()));
            const auto scrape = parseAll(cut);
            QCOMPARE(bool(scrape), cut.endsWith('\n'));
            QVERIFY(!scrape || std::equal(scrape->values.begin(), scrape->values.end(), whole.values.begin()));
        }
    }

    void sharesTheLayoutWhileTheSeriesStay()
    {
        ExpositionParser parser([](std::string_view name) { return name != "other"; }, keepKey);
        const auto first = *parser.parse("other 1\nprocess_cpu_seconds_total 1\n");
        QCOMPARE(first.values.size(), 1);
        QCOMPARE(parser.parse("process_cpu_seconds_total 2\n")->layout, first.layout);
        QVERIFY(parser.parse("process_start_time_seconds 2\n")->layout != first.layout);
    }

    /// A parser that has seen other bodies takes a short cut, which must give what a new parser gives.
    void whatItParsedBeforeChangesNoResult()
    {
        ExpositionParser parser([](std::string_view) { return true; },
                                [](SeriesKey key) -> std::optional<SeriesKey> {
                                    if (key.label("n") == "0")
                                        return std::nullopt;
                                    return SeriesKey{key.name};
                                });
        QRandomGenerator random(1);
        quint32 present = 0;
        for (int round = 0; round < 500; ++round) {
            if (random.bounded(3) == 0)
                present ^= 1U << random.bounded(6);
            QByteArray body;
            std::map<QByteArray, double> expected;
            for (int series = 0; series < 6; ++series) {
                if ((present & (1U << series)) == 0)
                    continue;
                const QByteArray name = series < 3 ? "a" : "b";
                const int value = random.bounded(100);
                body += name + "{n=\"" + QByteArray::number(series) + "\"} " + QByteArray::number(value) + '\n';
                if (series > 0)
                    expected[name] += value;
            }
            const auto scrape = parser.parse(body.toStdString());
            VERIFY_OK(scrape);
            std::map<QByteArray, double> actual;
            for (size_t position = 0; position < scrape->values.size(); ++position)
                actual[scrape->layout->at(position).name] = scrape->values[position];
            QVERIFY2(actual == expected, body.constData());
        }
    }

    void labelValuesPastTheLimitAreCountedTogether()
    {
        QByteArray body;
        for (int queue = 0; queue < 164; ++queue)
            body += "scheduler_pending_pods{queue=\"" + QByteArray::number(queue) + "\"} 2\n";
        const auto scrape = *parseAll(body);
        const std::array<std::string_view, 1> names{"scheduler_pending_pods"};
        const SeriesIndex queues(*scrape.layout, {.names = names, .label = "queue"});
        QCOMPARE(queues.sums(scrape.values).size(), 129);
        QCOMPARE(queues.sum(scrape.values, "others"), 72);
    }

    void interpolatesAsPrometheusDoes()
    {
        using Buckets = std::vector<Histogram::CumulativeBucket>;
        const auto histogram = Histogram::fromCumulative(Buckets{{1, 10}, {2, 10}, {4, 9}, {8, 20}, {qInf(), 20}});
        QCOMPARE(histogram.quantile(0.25).value().value, 0.5);
        QCOMPARE(histogram.quantile(0.5).value().value, 1);
        QCOMPARE(histogram.quantile(0.75).value().value, 6);
        QVERIFY(!Histogram::fromCumulative(Buckets{{1, 0}, {qInf(), 0}}).quantile(0.5));
        QVERIFY(!Histogram::fromCumulative(Buckets{{1, 1}, {2, 2}}).quantile(0.5));
    }

    void mergesBucketsAndNotQuantiles()
    {
        using Buckets = std::vector<Histogram::CumulativeBucket>;
        auto merged = Histogram::fromCumulative(Buckets{{1, 0}, {2, 10}, {qInf(), 10}});
        merged += Histogram::fromCumulative(Buckets{{1, 90}, {2, 90}, {qInf(), 90}});
        QCOMPARE(merged.quantile(0.45).value().value, 0.5);
        QCOMPARE(merged.quantile(0.95).value().value, 1.5);
    }
};

LEASELINE_SUITE(ExpositionTest)
#include "tst_exposition.moc"
