#include "tests/bench/measure.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

#include <QUuid>

#include <csignal>

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

/// The memory of `record` with 50,000 pods in flight, while many more come and go.
class WaitingBench : public QObject {
    Q_OBJECT

private slots:
    void run()
    {
        const QTemporaryDir folder;
        FakeCluster cluster;
        Call watch;
        cluster.on("/api/v1/pods", [&](const Call& call) {
            call.isWatch() ? (watch = call).beginStream() : call.answer(200, "{\"kind\":\"PodList\",\"items\":[]}");
        });
        const auto path = folder.filePath("run");
        Leaseline recorder(
            {"record", "--kubeconfig", writeFile(folder.filePath("config"), cluster.kubeconfig()), "--output", path});
        QVERIFY(recorder.waitForError("Recording") && eventually([&] { return watch.isOpen(); }));
        const auto send = [&](int pods, bool theyRun) {
            for (int sent = 0; sent < pods; sent += 1000) {
                QByteArray bytes;
                for (int pod = 0; pod < 1000; ++pod) {
                    const QByteArray object = "\",\"object\":{\"metadata\":{\"resourceVersion\":\"7\",\"uid\":\""
                                              + QUuid::createUuid().toByteArray(QUuid::WithoutBraces)
                                              + "\"},\"spec\":{\"nodeName\":\"";
                    bytes += "{\"type\":\"ADDED" + object + "\"}}}\n";
                    if (theyRun)
                        bytes += "{\"type\":\"MODIFIED" + object + "w\"}}}\n{\"type\":\"DELETED" + object + "w\"}}}\n";
                }
                watch.stream(bytes);
                runFor(50ms);
            }
            runFor(2s);
        };
        send(50000, false);
        const double waiting = useOf(recorder.pid()).peakMebibytes;
        send(150000, true);
        const double later = useOf(recorder.pid()).peakMebibytes;
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        QCOMPARE(summaryOf(path).value("podStartup")["count"], 150000);
        QCOMPARE(summaryOf(path).value("podStartup")["notStarted"], 50000);
        printAndCheck("peak memory with 50,000 pods waiting", waiting, "MiB", 100);
        printAndCheck("more after 150,000 others have started", later - waiting, "MiB", 5);
    }
};

LEASELINE_SUITE(WaitingBench)
#include "tst_waiting.moc"
