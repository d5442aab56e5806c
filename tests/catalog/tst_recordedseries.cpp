#include "model/catalog/recordedseries.h"
#include "model/metrics/layoutchange.h"
#include "tests/support/fakes/apiscrape.h"
#include "tests/support/suite.h"

#include <set>

using namespace leaseline;
using namespace leaseline::catalog;
using namespace leaseline::test;

namespace {

/// The sums of one metric's series by their `group`.
std::map<QByteArray, double> byGroup(const metrics::Scrape& scrape, const char* name)
{
    std::map<QByteArray, double> sums;
    for (size_t position = 0; position < scrape.values.size(); ++position) {
        if (const auto& key = scrape.layout->at(position); key.name == name)
            sums[key.label("group")] += scrape.values[position];
    }
    return sums;
}

} // namespace

class RecordedSeriesTest : public QObject {
    Q_OBJECT

private slots:
    void ofARowsNamesOnlyTheOneInUseIsKept()
    {
        const auto scrape = RecordedSeries::of(Source::ApiServer).parser().parse(metrics::viewOf(ApiScrape().text()));
        VERIFY_OK(scrape);
        std::set<QByteArray> latencies;
        for (const auto& key : *scrape->layout) {
            if (key.name.endsWith("_bucket"))
                latencies.insert(key.name);
        }
        QCOMPARE(latencies, std::set<QByteArray>{"apiserver_request_sli_duration_seconds_bucket"});
    }

    void aNameThatAnotherRowNeedsIsKept()
    {
        const Metric either{.id = {"either"}, .names = {"new", "old"}};
        const Metric older{.id = {"older"}, .names = {"old"}};
        QCOMPARE(RecordedSeries(std::array{&either}).parser().parse("new 1\nold 2\n")->values, std::vector{1.0});
        QCOMPARE(RecordedSeries(std::array{&either, &older}).parser().parse("new 1\nold 2\n")->values.size(), 2);
        QCOMPARE(RecordedSeries(std::array{&older, &either}).parser().parse("new 1\nold 2\n")->values.size(), 2);
    }

    void customResourcesPastTheBudgetAreAddedUpAndCrowdOutNoBuiltInOne()
    {
        const auto& recorded = RecordedSeries::of(Source::ApiServer);
        const auto admissions = std::make_shared<Admissions>();
        const auto first = recorded.parser(admissions).parse(metrics::viewOf(ApiScrape{.customResources = 60}.text()));
        VERIFY_OK(first);
        // Five new ones come first in the body, and a new parser reads it, as after a change of route.
        const auto second = recorded.parser(admissions)
                                .parse(metrics::viewOf(ApiScrape{.customResources = 65, .firstNumber = 995}.text()));
        VERIFY_OK(second);
        for (const char* name : {"apiserver_request_total", "apiserver_request_sli_duration_seconds_count"}) {
            auto expected = byGroup(*first, name);
            QCOMPARE(expected.size(), 2 + 50 + 1);
            QCOMPARE(expected.at("storage.k8s.io"), 3);
            QCOMPARE(expected.at("(others)"), 3 * 10);
            expected["(others)"] = 3 * 15;
            QCOMPARE(byGroup(*second, name), expected);
        }
    }

    void twoLayoutsAreMatchedWhateverChanged_data()
    {
        QTest::addColumn<QByteArray>("after");
        QTest::addColumn<QString>("expected");
        QTest::newRow("added") << QByteArray("a=0 a=1 b=1 a=2 a=3 a=4") << "- 0 - 1 2 - | ";
        QTest::newRow("removed") << QByteArray("a=1 a=3") << "0 2 | 1";
        QTest::newRow("moved") << QByteArray("a=3 a=1 a=2") << "2 0 1 | ";
        QTest::newRow("spelled otherwise") << QByteArray("a=1 a=2.0 b=2 a=3e0") << "0 1 - 2 | ";
    }

    void twoLayoutsAreMatchedWhateverChanged()
    {
        QFETCH(QByteArray, after);
        QFETCH(QString, expected);
        const auto layoutOf = [](const QByteArray& buckets) {
            metrics::Layout layout;
            for (const auto& bucket : buckets.split(' '))
                layout.push_back({bucket.first(1), {{"le", bucket.sliced(2)}}});
            return layout;
        };
        const metrics::LayoutChange change(layoutOf("a=1 a=2 a=3"), layoutOf(after));
        QString actual;
        for (const auto position : change.earlierPositions)
            actual += (position ? QString::number(*position) : QString("-")) + ' ';
        actual += "| ";
        for (const auto position : change.removed)
            actual += QString::number(position);
        QCOMPARE(actual, expected);
    }
};

LEASELINE_SUITE(RecordedSeriesTest)
#include "tst_recordedseries.moc"
