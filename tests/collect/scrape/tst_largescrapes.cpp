#include "model/collect/scrape/scrapecost.h"
#include "model/report/status/sources.h"
#include "tests/support/fakes/apiscrape.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

#include "tests/support/json.h"
#include <QJsonArray>
#include <QSignalSpy>

using namespace leaseline;
using namespace leaseline::test;

namespace {

collect::Settings apiServerOnly()
{
    auto settings = Run::quick();
    settings.leftOut = {Source::Scheduler, Source::ControllerManager, Source::Etcd};
    settings.apiMetrics = true;
    settings.apiInterval = 200ms;
    return settings;
}

QString detailOfApiMetrics(const Run& run)
{
    const auto sources = report::sourcesOf(run.timeline());
    return std::ranges::find(sources, Target::apiMetrics(), &report::SourceStatus::target)->detail;
}

} // namespace

/// An API server's scrapes at the front door. tests/bench has their time and memory.
class LargeScrapesTest : public QObject {
    Q_OBJECT

private slots:
    void manyCustomResourcesLeaveNoGapAndNoFalseCount()
    {
        FakeCluster cluster;
        const auto before = gzip(ApiScrape{.customResources = 100, .calls = 1000}.text(), 1);
        const auto after = gzip(ApiScrape{.customResources = 100, .calls = 1007}.text(), 1);
        int scrapes = 0;
        cluster.on("/metrics", [&](const Call& call) {
            call.answer(200, ++scrapes == 1 ? before : after, "Content-Encoding: gzip\r\n");
        });
        auto settings = apiServerOnly();
        // A build with sanitizers needs the time.
        settings.apiInterval = 1min;
        Run run(cluster.access(), settings);
        QVERIFY(eventually([&] { return run.timeline().hasSeen(Source::ApiServer); }, 60));
        const QSignalSpy finished(&run, &Run::finished);
        run.finish();
        QVERIFY(eventually([&] { return !finished.isEmpty(); }, 60));
        run.stop();
        QCOMPARE(run.gaps(Source::ApiServer), QStringList());
        std::map<QString, int> counts;
        for (const auto& row : matching(run.summary()["apiCalls"]) + matching(run.summary()["otherApiCalls"]))
            counts[row["resource"].toString()] += row["count"].toInt();
        QCOMPARE(counts,
                 (std::map<QString, int>{{"pods", 21}, {"csinodes", 21}, {"widgets", 50 * 21}, {"(others)", 50 * 21}}));
    }

    void aCostlyBodyIsScrapedMoreRarelyAndSourcesSaysSo()
    {
        FakeCluster cluster;
        auto body = ApiScrape().text();
        cluster.on("/metrics", [&](const Call& call) { call.answer(200, body); });
        const Run run(cluster.access(), apiServerOnly());
        QVERIFY(eventually([&] { return run.timeline().hasSeen(Source::ApiServer); }));
        QVERIFY(!detailOfApiMetrics(run).contains("costly"));

        // It is also past the limit for other components.
        body += QByteArray("# " + QByteArray(1 << 20, 'x') + '\n').repeated(65);
        QVERIFY(eventually([&] { return detailOfApiMetrics(run).endsWith("scraped every 1.2 s"); }));
        const auto seen = cluster.calls("/metrics").size();
        body = ApiScrape().text();
        QVERIFY(eventually([&] { return !detailOfApiMetrics(run).contains("costly"); }));
        const auto calls = cluster.calls("/metrics");
        QCOMPARE_GE(calls.at(seen).time - calls.at(seen - 1).time, 600);
        QCOMPARE(run.gaps(Source::ApiServer), QStringList());
    }

    void thePeriodGrowsWithSizeAndWithLastingSlowness()
    {
        collect::ScrapeCost cost;
        const auto after = [&](qint64 megabytes, Duration took) {
            cost.note(megabytes * 1'000'000, took);
            return cost.intervals();
        };
        QCOMPARE(after(9, 900ms), 1);
        QCOMPARE(after(35, 900ms), 4);
        QCOMPARE(after(200, 900ms), 6);
        QCOMPARE(after(2, 8s), 1);
        QCOMPARE(after(2, 2500ms), 3);
        QCOMPARE(after(2, 100ms), 1);
    }

    void anOlderReleaseAtTheSameAddressGivesNoFalseCount()
    {
        FakeCluster cluster;
        auto older = ApiScrape{.calls = 5000}.text().replace("_sli_", "_x_").replace("1.7e9", "1.6e9");
        int scrapes = 0;
        cluster.on("/metrics", [&](const Call& call) {
            call.answer(200, ++scrapes < 3 ? ApiScrape().text() : older, "Date: Tue, 01 Jan 2030 10:00:00 GMT\r\n");
        });
        const Run run(cluster.access(), apiServerOnly());
        QVERIFY(eventually([&] { return scrapes >= 8; }));
        QCOMPARE(run.gaps(Source::ApiServer), QStringList());
        QCOMPARE(run.timeline().apiCalls.replicas.size(), 2);
        // No call was made during the run, so there is no latency to draw.
        for (const auto& [name, series] : run.timeline().family(metric::apiCallLatency).series)
            QVERIFY2(series.points().empty(), qPrintable(name));
    }

    void k3sIsRecognisedInABodyThatComesInPieces()
    {
        FakeCluster cluster;
        cluster.lead("cp-1");
        cluster.on("/metrics", [](const Call& call) {
            call.beginStream();
            for (const char byte : QByteArray("apiserver_request_total 1\n" + fakeScrape(5)))
                call.stream(QByteArray(1, byte));
            call.stream({});
        });
        const Run run(cluster.access());
        QVERIFY(run.isGood(Source::Scheduler));
    }
};

LEASELINE_SUITE(LargeScrapesTest)
#include "tst_largescrapes.moc"
