#include "model/catalog/recordedseries.h"
#include "model/catalog/scrapeindex.h"
#include "tests/support/stories/story.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

using namespace leaseline;
using namespace leaseline::catalog;
using namespace leaseline::test;

namespace {

ScrapeIndex indexOf(const metrics::Scrape& scrape)
{
    return {component(Source::Scheduler), scrape.layout};
}

QByteArray buckets(const QByteArray& family, const QByteArray& labels, int quick, int all)
{
    const QByteArray series = "scheduler_" + family + "_duration_seconds_bucket{" + labels + "le=";
    return series + "\"0.02\"} " + QByteArray::number(quick) + '\n' + series + "\"+Inf\"} " + QByteArray::number(all)
           + '\n';
}

metrics::Histogram latencyIn(const QByteArray& body)
{
    const auto scrape = parseScrape(body);
    return indexOf(scrape).histogram(metric::attemptLatency, scrape.values);
}

} // namespace

/// The rules that each row of the catalogues must keep, and how scrapes are read by them.
class CatalogTest : public QObject {
    Q_OBJECT

private slots:
    void eachSourceHasARowAndItsOwnId()
    {
        QStringList ids;
        for (const auto source : allSources()) {
            // A number that has no row could not be read from a recording.
            QCOMPARE(int(source), ids.size());
            ids << nameOf(source);
        }
        QCOMPARE(ids.removeDuplicates(), 0);
        for (const auto& each : components())
            QCOMPARE(nameOf(each.source), each.id);
    }

    void eachComponentCanBeFoundAndRecognised()
    {
        for (const auto& each : components()) {
            QVERIFY2(!each.discoveries.empty() && each.port.usual > 0, each.id);
            QVERIFY2(QRegularExpression(each.port.flagPattern).captureCount() == 1, each.id);
            QVERIFY2(metricOf(each.cpu).source == each.source && metricOf(each.memory).source == each.source, each.id);
            const auto isOwn = [&](const Metric* row) {
                return !row->names.empty() && row->names.front().starts_with(each.metricPrefix);
            };
            QVERIFY2(std::ranges::any_of(scrapedMetricsOf(each.source), isOwn), each.id);
        }
    }

    void eachMetricIsConsistent_data()
    {
        QTest::addColumn<QString>("id");
        for (const auto& row : allMetrics())
            QTest::newRow(qPrintable(row.id.toString())) << row.id.toString();
    }

    void eachMetricIsConsistent()
    {
        QFETCH(const QString, id);
        const auto hasId = [&](const Metric& each) { return each.id.toString() == id; };
        QCOMPARE(std::ranges::count_if(allMetrics(), hasId), 1);
        const auto& row = *std::ranges::find_if(allMetrics(), hasId);
        QCOMPARE(std::ranges::count(allMetrics(), row.id, &Metric::id), 1);
        const auto derivation = row.derivation;
        if (derivation != Derivation::None)
            QVERIFY2(row.source && *row.unit != '\0', "a row that gives series needs a source and a unit");
        if (!row.isScraped()) {
            QVERIFY2(infoOf(row.source.value()) != nullptr, "its source is not watched or polled");
            return;
        }
        QVERIFY2(row.names.empty() == (row.compute != nullptr), "it needs either names or a function");
        QVERIFY2(*row.splitBy == '\0' || std::ranges::count(row.labels, row.splitBy) == 1,
                 "it must keep the label that splits it");
        if (derivation == Derivation::None)
            return;
        QVERIFY2(row.scope != Scope::Leader || component(row.source.value()).hasElection(),
                 "its component has no leader");
        const auto fitting = derivation == Derivation::Level  ? MetricType::Gauge
                             : derivation == Derivation::Rate ? MetricType::Counter
                                                              : MetricType::Histogram;
        QVERIFY2(row.compute != nullptr || row.type == fitting, "its derivation does not fit its type");
    }

    void theRowsAgreeWithTheTypesOfARealScrape()
    {
        const std::map<QString, MetricType> types{
            {"gauge", MetricType::Gauge}, {"counter", MetricType::Counter}, {"histogram", MetricType::Histogram}};
        int compared = 0;
        const QString body = readFile(fixture("scheduler-1.34.prom"));
        for (const auto& line : QRegularExpression("# TYPE (\\w+) (\\w+)").globalMatch(body)) {
            const QString name = line.captured(1) + (line.captured(2) == "histogram" ? "_bucket" : "");
            if (const auto type = RecordedSeries::of(Source::Scheduler).typeOf(name.toStdString())) {
                QCOMPARE(*type, types.at(line.captured(2)));
                ++compared;
            }
        }
        QCOMPARE(compared, 8);
    }

    void aNameSaysNothingOfAType()
    {
        const Metric gauge{.names = {"etcd_debugging_mvcc_keys_total", "queue_count"}, .type = MetricType::Gauge};
        const Metric counter{.names = {"scheduler_total_preemption_attempts"}, .type = MetricType::Counter};
        const Metric histogram{.names = {"size_bytes"}, .type = MetricType::Histogram};
        const RecordedSeries recorded(std::array{&gauge, &counter, &histogram});
        for (const char* name : {"etcd_debugging_mvcc_keys_total", "queue_count", "size_bytes_sum", "unknown_total"})
            QVERIFY2(!recorded.neverFalls(name), name);
        for (const char* name : {"scheduler_total_preemption_attempts", "size_bytes_bucket", "size_bytes_count"})
            QVERIFY2(recorded.neverFalls(name), name);
    }

    void labelsThatNoRowKeepsAreAddedUp()
    {
        const auto scrape = parseScrape("scheduler_pending_pods{queue=\"active\",later=\"a\"} 1\n"
                                        "scheduler_pending_pods{queue=\"active\",later=\"b\"} 2\n"
                                        "scheduler_unknown 5\n");
        QVERIFY(*scrape.layout == (metrics::Layout{{"scheduler_pending_pods", {{"queue", "active"}}}}));
        QCOMPARE(scrape.values.at(0), 3);
    }

    void readsARealScrape()
    {
        const auto scrape = parseScrape(readFile(fixture("scheduler-1.34.prom")));
        const auto index = indexOf(scrape);
        QCOMPARE(index.leaderStatus(scrape.values), true);
        QCOMPARE(index.sums(metric::queues, scrape.values).size(), 4);
        QCOMPARE(index.histogram(metric::attemptLatency, scrape.values).count(), 250);
        QCOMPARE(index.bucketsOf(metric::attemptLatency).count(scrape.values), 250);
    }

    void choosesTheLatencyHistogramByPresence()
    {
        const auto old = buckets("e2e_scheduling", "result=\"scheduled\",", 5, 5);
        QCOMPARE(latencyIn(buckets("e2e_scheduling", "", 3, 3)).count(), 3);
        QCOMPARE(latencyIn(old).count(), 5);
        QCOMPARE(latencyIn(old + buckets("scheduling_attempt", "result=\"scheduled\",", 7, 7)).count(), 7);
    }

    void addsProfilesAndLeavesOutFailedAttempts()
    {
        const auto latency =
            latencyIn(buckets("scheduling_attempt", R"(profile="a",result="scheduled",)", 1, 50)
                      + buckets("scheduling_attempt", R"(profile="b",result="scheduled",)", 1, 50)
                      + buckets("scheduling_attempt", R"(profile="a",result="unschedulable",)", 900, 900));
        QCOMPARE(latency.count(), 100);
        for (const double share : {0.5, 0.99}) {
            QVERIFY(latency.quantile(share).value().aboveTopBucket);
            QCOMPARE(latency.quantile(share).value().value, 0.02);
        }
    }

    void choosesTheLeaderGaugeByName()
    {
        const auto shared = parseScrape("leader_election_master_status{name=\"kube-controller-manager\"} 1\n"
                                        "leader_election_master_status{name=\"kube-scheduler\"} 0\n"
                                        "leader_election_master_status{name=\"k3s\"} 1\n");
        QCOMPARE(indexOf(shared).leaderStatus(shared.values), false);
        const auto silent = parseScrape("scheduler_pending_pods{queue=\"active\"} 1\n");
        QVERIFY(!indexOf(silent).leaderStatus(silent.values));
    }
};

LEASELINE_SUITE(CatalogTest)
#include "tst_catalog.moc"
