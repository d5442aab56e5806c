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

bool wantAll(std::string_view /*name*/)
{
    return true;
}

/// The series and their values, or the error.
QString textOf(const Result<Scrape>& scrape)
{
    if (!scrape)
        return scrape.error().message;
    QStringList lines;
    for (size_t position = 0; position < scrape->values.size(); ++position) {
        const auto& key = scrape->layout->at(position);
        QByteArray line = key.name;
        for (const auto& [name, value] : key.labels)
            line += ' ' + name + '=' + value;
        lines << QString(line) + ' ' + QString::number(scrape->values[position]);
    }
    return lines.join(", ");
}

Result<Scrape> parseInPieces(ExpositionParser& parser, std::string_view body, size_t pieceBytes)
{
    parser.begin();
    for (size_t offset = 0; offset < body.size(); offset += pieceBytes) {
        if (const auto error = parser.feed(body.substr(offset, pieceBytes)))
            return *error;
    }
    const auto scrape = parser.finish();
    if (!scrape)
        return scrape.error();
    return *scrape ? Result<Scrape>(**scrape) : Error{"read it again"};
}

Result<Scrape> parseAll(const QByteArray& body)
{
    return ExpositionParser({wantAll, keepKey}).parse(body.toStdString());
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
        ExpositionParser parser({[](std::string_view name) { return name != "other"; }, keepKey});
        const auto first = *parser.parse("other 1\nprocess_cpu_seconds_total 1\n");
        QCOMPARE(first.values.size(), 1);
        QCOMPARE(parser.parse("process_cpu_seconds_total 2\n")->layout, first.layout);
        QVERIFY(parser.parse("process_start_time_seconds 2\n")->layout != first.layout);
    }

    /// A parser that has seen other bodies takes a short cut, which must give what a new parser gives.
    void whatItParsedBeforeChangesNoResult()
    {
        ExpositionParser parser({wantAll, [](SeriesKey key) -> std::optional<SeriesKey> {
                                     if (key.label("n") == "0")
                                         return std::nullopt;
                                     return SeriesKey{key.name};
                                 }});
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

    void whereAPieceEndsMakesNoDifference_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("expected");
        const QByteArray huge(200'000, 'x');
        QTest::newRow("good") << QByteArray("# HELP\n\n\na{x=\"1\"} 12\nother{y=\"2\"} 3\n b 4\n") << "a x=1 12, b 4";
        QTest::newRow("cut") << QByteArray("a 1\n\n\nb 12") << "the body is cut in the middle of line 4";
        QTest::newRow("one line of HTML") << QByteArray("<html>") << "the body is HTML, not metrics";
        QTest::newRow("prose that is not wanted") << QByteArray("other words\n") << "line 1 is not a metric";
        QTest::newRow("huge comment") << "# " + huge + "\na 1\n"
                                      << "a 1";
        QTest::newRow("huge and not wanted") << "other{x=\"" + huge + "\"} 1\na 1\n"
                                             << "a 1";
        QTest::newRow("huge and wanted") << "a{x=\"" + huge + "\"} 1\n"
                                         << "the series in line 1 is longer than the limit of 4 KiB";
        QTest::newRow("swapped values") << QByteArray("a{x=\"1\",y=\"2\"} 1\na{x=\"2\",y=\"1\"} 2\n")
                                        << "a x=1 y=2 1, a x=2 y=1 2";
    }

    void whereAPieceEndsMakesNoDifference()
    {
        QFETCH(QByteArray, body);
        QFETCH(QString, expected);
        ExpositionParser parser({[](std::string_view name) { return name != "other"; }, keepKey});
        for (const size_t pieceBytes : {1, 2, 3, 7, 4096, 1 << 20})
            QCOMPARE(textOf(parseInPieces(parser, viewOf(body), pieceBytes)), expected);
    }

    void aBodyThatWasNotFinishedLeavesNoTrace()
    {
        ExpositionParser parser({wantAll, keepKey});
        const auto first = *parser.parse("a 1\n");
        parser.begin();
        QVERIFY(!parser.feed("b 5\na 7\nc{"));
        const auto second = parser.parse("a 2\n");
        QCOMPARE(textOf(second), "a 2");
        QCOMPARE(second->layout, first.layout);
        QCOMPARE(textOf(parser.parse("a 3\nb 6\n")), "a 3, b 6");
    }

    void aNewSeriesCostsOnlyItsOwnKey()
    {
        int keysMade = 0;
        ExpositionParser parser({wantAll, [&](SeriesKey key) {
                                     ++keysMade;
                                     return keepKey(std::move(key));
                                 }});
        QByteArray body;
        for (int number = 0; number < 3000; ++number)
            body += "a{n=\"" + QByteArray::number(number) + "\",verb=\"GET\"} " + QByteArray::number(number) + '\n';
        VERIFY_OK(parser.parse(viewOf(body)));
        body.prepend("a{n=\"new\",verb=\"GET\"} -1\n");
        const auto scrape = *parser.parse(viewOf(body));
        QCOMPARE(keysMade, 3001);
        QCOMPARE(textOf(scrape), textOf(parseAll(body)));
        // Equal strings share their bytes, also between an old key and a new one.
        QVERIFY(scrape.layout->front().label("verb").isSharedWith(scrape.layout->back().label("verb")));
        QVERIFY(scrape.layout->front().name.isSharedWith(scrape.layout->back().name));
    }

    void seriesThatComeAndGoGiveWhatANewParserGives()
    {
        ExpositionParser parser({wantAll, keepKey});
        for (const int first : {0, 1500, 9000, 0, 0, 100}) {
            QByteArray body;
            for (int number = first; number < first + 2000; ++number)
                body += "a{n=\"" + QByteArray::number(number) + "\"} " + QByteArray::number(number + first) + '\n';
            QVERIFY(textOf(parser.parse(viewOf(body))) == textOf(parseAll(body)));
        }
    }

    void ofTwoNamesOnlyThePreferredIsKept()
    {
        int keysMade = 0;
        ExpositionParser parser({wantAll,
                                 [&](SeriesKey key) {
                                     ++keysMade;
                                     return keepKey(std::move(key));
                                 },
                                 [](std::string_view name) {
                                     return name == "old" ? std::vector<std::string>{"new"}
                                                          : std::vector<std::string>();
                                 }});
        const auto read = [&](std::string_view body) { return textOf(parseInPieces(parser, body, 5)); };
        // A histogram has no series until its first observation, so the preferred name may come later in a run.
        QCOMPARE(read("old 1\n"), "old 1");
        QCOMPARE(read("old 2\nnew 1\n"), "new 1");
        keysMade = 0;
        QCOMPARE(read("old 3\nnew 2\n"), "new 2");
        QCOMPARE(keysMade, 0);
        // An older release has answered. A scrape without either name would make the next one count from zero.
        QCOMPARE(read("old 900\n"), "read it again");
        QCOMPARE(read("old 901\n"), "old 901");
        QCOMPARE(read("new 3\nold 4\n"), "new 3");
        QCOMPARE(read("other 1\n"), "other 1");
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
