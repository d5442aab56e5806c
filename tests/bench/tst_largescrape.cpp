#include "model/catalog/recordedseries.h"
#include "tests/bench/measure.h"
#include "tests/support/fakes/apiscrape.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

namespace {

struct ParseTimes {
    double first = 0;
    double again = 0;
    double longestStep = 0;
};

/// In milliseconds. The second body has one more custom resource, which sorts before the others.
ParseTimes timeToParse(ApiScrape scrape)
{
    auto parser = catalog::RecordedSeries::of(Source::ApiServer).parser();
    ParseTimes times;
    for (double* total : {&times.first, &times.again}) {
        const auto body = scrape.text();
        const auto step = [&](const std::function<void()>& work) {
            const double took = millisecondsOf(work);
            *total += took;
            times.longestStep = std::max(times.longestStep, took);
        };
        step([&] { parser.begin(); });
        for (qsizetype offset = 0; offset < body.size(); offset += 32768)
            step([&] { parser.feed(metrics::viewOf(body).substr(size_t(offset), 32768)); });
        step([&] {
            if (const auto parsed = parser.finish(); !parsed || !*parsed)
                qFatal("The benchmark's body was refused");
        });
        ++scrape.customResources;
        --scrape.firstNumber;
    }
    return times;
}

struct RecordingCost {
    ProcessUse use;
    qsizetype scrapes = 0;
    qint64 fileBytes = 0;
};

/// Records that body for 15 s, in a process of its own.
RecordingCost costToRecord(const QByteArray& text, bool isGzipped)
{
    const QTemporaryDir folder;
    FakeCluster cluster;
    cluster.on("/metrics", 200, isGzipped ? gzip(text) : text, isGzipped ? "Content-Encoding: gzip\r\n" : "");
    writeFile(folder.filePath("config"), cluster.kubeconfig());
    Leaseline recorder({"record", "--kubeconfig", folder.filePath("config"), "--components", "api-server",
                        "--api-interval", "1s", "--duration", "17s", "--output", folder.filePath("run")});
    runFor(15s);
    RecordingCost cost{useOf(recorder.pid()), cluster.calls("/metrics").size()};
    if (recorder.wait() != 0 || cost.scrapes < 2)
        qFatal("The recording failed: %s", qPrintable(recorder.errors()));
    const auto summary = summaryOf(folder.filePath("run"));
    for (const auto& gap : summary["gaps"].toArray()) {
        if (gap.toObject()["source"] == "api-server")
            qFatal("A scrape failed: %s", QJsonDocument(gap.toObject()).toJson().constData());
    }
    cost.fileBytes = QFileInfo(folder.filePath("run")).size();
    return cost;
}

} // namespace

/// An API server's scrape of 30 MB: with hundreds of custom resources, and mostly of a family that is not kept.
class LargeScrapeBench : public QObject {
    Q_OBJECT

private slots:
    void parsing()
    {
        const auto usual = timeToParse({.customResources = 550});
        printMeasurement("30 MB, first scrape", usual.first, "ms");
        printAndCheck("30 MB, a later scrape with new series", usual.again, "ms", 200);
        printAndCheck("30 MB, the longest step", usual.longestStep, "ms", 20);
        const auto huge = timeToParse({.customResources = 2200});
        printMeasurement("120 MB and 2,200 resources, a later scrape", huge.again, "ms");
        printAndCheck("four times the body takes, at first", huge.first / usual.first, "times as long", 6);
        printAndCheck("four times the body takes, later", huge.again / usual.again, "times as long", 6);
        printMeasurement("30 MB that are not kept", timeToParse({.unwantedBytes = 30'000'000}).again, "ms");
    }

    void recording()
    {
        const auto small = costToRecord(ApiScrape().text(), true);
        const auto measure = [&](const QString& name, const ApiScrape& scrape, bool isGzipped) {
            const auto cost = costToRecord(scrape.text(), isGzipped);
            printAndCheck(name + ", more memory at the peak", cost.use.peakMebibytes - small.use.peakMebibytes, "MiB",
                          20);
            printMeasurement(name + ", CPU for a scrape",
                             1000 * (cost.use.cpuSeconds - small.use.cpuSeconds) / double(cost.scrapes), "ms");
            printMeasurement(name + ", recording", double(cost.fileBytes) / 1000, "kB");
        };
        measure("30 MB gzipped", {.customResources = 550}, true);
        measure("30 MB plain", {.customResources = 550}, false);
        measure("120 MB gzipped", {.customResources = 2200}, true);
    }
};

LEASELINE_SUITE(LargeScrapeBench)
#include "tst_largescrape.moc"
