#include "tests/bench/measure.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/run.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

/// 5,000 events a second on the pod watch, which no API server on a small machine can make: 1,667 pods of 2 KB that
/// are created, bound and started.
class StreamBench : public QObject {
    Q_OBJECT

private slots:
    void run()
    {
        // Each pod is created, bound and started, so that is 5,000 events a second.
        constexpr qint64 podRate = 1667;
        constexpr qint64 total = 30 * podRate;
        FakeCluster cluster;
        Call watch;
        cluster.on("/api/v1/pods", [&](const Call& call) {
            if (!call.isWatch()) {
                call.answer(200, "{\"kind\":\"PodList\",\"items\":[]}");
                return;
            }
            watch = call;
            watch.beginStream();
        });
        const Run run(cluster.access(), {});
        QVERIFY(eventually([&] { return watch.isOpen(); }));

        QJsonObject labels;
        for (int label = 0; label < 40; ++label)
            labels[QString("example.test/label-%1").arg(label)] = "a value of ordinary length";
        const auto rest = QJsonDocument(labels).toJson(QJsonDocument::Compact);
        const auto event = [&](const char* type, qint64 pod, const char* node) -> QByteArray {
            return "{\"type\":\"" + QByteArray(type) + "\",\"object\":{\"metadata\":{\"uid\":\""
                   + QByteArray::number(pod) + "\",\"resourceVersion\":\"7\",\"labels\":" + rest
                   + "},\"spec\":{\"nodeName\":\"" + node + "\"}}}\n";
        };

        // When each pod was due, so that a sender that is held up hides no lag.
        std::vector<Instant> sent;
        qint64 bound = 0;
        const Instant start = run.now();
        const double cpuBefore = ownUse().cpuSeconds;
        QTimer sender;
        connect(&sender, &QTimer::timeout, [&] {
            const auto due = qint64(toSeconds(run.now() - start) * podRate);
            QByteArray bytes;
            for (; std::ssize(sent) < std::min(due, total);
                 sent.push_back(start + fromSeconds(double(sent.size()) / podRate)))
                bytes += event("ADDED", std::ssize(sent), "");
            for (; bound < std::min(due - podRate / 10, total); ++bound)
                bytes += event("MODIFIED", bound, "w-1") + event("DELETED", bound, "w-1");
            if (!bytes.isEmpty())
                watch.stream(bytes);
        });
        sender.start(5ms);
        runFor(33s);

        // The lag at an interval's end is the age of the oldest pod that was sent, and not yet counted.
        std::vector<double> lags;
        size_t counted = 0;
        for (const auto& interval : run.timeline().pods.intervals) {
            for (const auto& scheduler : interval.schedulers)
                counted += size_t(scheduler.created);
            if (counted > 0 && counted < sent.size())
                lags.push_back(1000 * std::max(0.0, toSeconds(interval.span.to - sent[counted])));
        }
        QVERIFY(lags.size() > 25);
        printAndCheck("of 150,000 events, not counted",
                      std::abs(double(total) - double(counted))
                          + std::abs(double(total) - run.summary().value("scheduling")["podsBound"].toDouble())
                          + std::abs(double(total) - run.summary().value("podStartup")["count"].toDouble()),
                      "", 0);
        printMeasurement("lag, mean of the first 10 s", meanOf({lags.begin(), lags.begin() + 10}), "ms");
        printAndCheck("lag, mean of the last 10 s", meanOf({lags.end() - 10, lags.end()}), "ms",
                      meanOf({lags.begin(), lags.begin() + 10}) + 10);
        printMeasurement("CPU, the sender's included", 100 * (ownUse().cpuSeconds - cpuBefore) / 30, "% of a core");
    }
};

LEASELINE_SUITE(StreamBench)
#include "tst_stream.moc"
