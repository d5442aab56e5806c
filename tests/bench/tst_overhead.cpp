#include "tests/bench/measure.h"
#include "tests/support/fakes/relay.h"
#include "tests/support/lab.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

/// What `record` costs the workstation and the cluster, on the lab at 30 pods a second.
class OverheadBench : public QObject {
    Q_OBJECT

    /// The API server's count of the requests that only read, and of the lists among them.
    static std::pair<double, double> readsOf(const Lab& lab)
    {
        static const QRegularExpression line(
            "apiserver_request_total\\{.*resource=\"(\\w*)\",scope.*verb=\"(GET|LIST|WATCH|CONNECT)\".* (\\S+)");
        std::pair<double, double> reads;
        for (const auto& match : line.globalMatch(lab.run({"kubectl", "get", "--raw", "/metrics"}))) {
            const bool isWatched = match.captured(2) == u"LIST" && !match.captured(1).isEmpty()
                                   && !match.captured().contains("metrics.k8s.io");
            reads.first += match.captured(3).toDouble();
            reads.second +=
                isWatched && QString("pods nodes leases horizontalpodautoscalers").contains(match.captured(1))
                    ? match.captured(3).toDouble()
                    : 0;
        }
        return reads;
    }

    /// Checks that the run was really recorded, because a recorder that saw nothing would be cheap too.
    static void endAndVerify(Program& recorder, const QString& recording)
    {
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        const auto summary = summaryOf(recording);
        QCOMPARE(summary["coverage"]["scheduler"], 1);
        QVERIFY(summary["scheduling"]["podsBound"].toInt() > 500);
    }

private slots:
    void besidePrometheus()
    {
        Lab lab;
        lab.addPrometheus();
        REQUIRE_LAB(lab);
        // The Prometheus scrapes only the schedulers.
        const QStringList record{"record", "--kubeconfig", lab.kubeconfig(), "--components", "scheduler", "--output"};
        Leaseline whole(record + QStringList(lab.scratch("whole")));
        Leaseline light(record + QStringList{lab.scratch("light"), "--no-pod-watch"});
        QVERIFY(whole.waitForError("Recording") && light.waitForError("Recording"));
        const qint64 prometheus = lab.json({"status"}).value("pids")["prometheus"].toInteger();

        const std::array before{useOf(prometheus), useOf(whole.pid()), useOf(light.pid())};
        lab.run({"pods", "1800", "--rate", "30"});
        const std::array after{useOf(prometheus), useOf(whole.pid()), useOf(light.pid())};
        const auto cpuOf = [&](size_t index) { return after.at(index).cpuSeconds - before.at(index).cpuSeconds; };
        printMeasurement("Prometheus: CPU in 60 s", cpuOf(0), "s");
        printMeasurement("record: CPU in 60 s", cpuOf(1), "s");
        printMeasurement("record: CPU, against Prometheus", cpuOf(1) / cpuOf(0), "x");
        printAndCheck("record --no-pod-watch: CPU, against Prometheus", cpuOf(2) / cpuOf(0), "x", 0.5);
        printMeasurement("Prometheus: resident", after[0].residentMebibytes, "MiB");
        printMeasurement("record: resident", after[1].residentMebibytes, "MiB");
        printAndCheck("record: resident, against Prometheus", after[1].residentMebibytes / after[0].residentMebibytes,
                      "x", 0.75);

        endAndVerify(whole, lab.scratch("whole"));
        endAndVerify(light, lab.scratch("light"));
        printAndCheck("a recording, an hour: 60 times this file",
                      60e-6 * double(QFileInfo(lab.scratch("whole")).size()), "MB", 5);
    }

    void ofTenTargets()
    {
        const Lab lab({"--whole-plane", "--api-servers", "2", "--controller-managers", "2"});
        REQUIRE_LAB(lab);
        const auto path = lab.scratch("plane");
        Leaseline recorder({"record", "--kubeconfig", lab.kubeconfig(), "--output", path});
        QVERIFY(recorder.waitForError("Recording"));
        QElapsedTimer timer;
        timer.start();
        const auto before = useOf(recorder.pid());
        for (int minute = 0; minute < 2; ++minute)
            lab.run({"pods", "1770", "--rate", "30"});
        const auto after = useOf(recorder.pid());
        const double seconds = double(timer.elapsed()) / 1000;
        endAndVerify(recorder, path);
        QVERIFY(summaryOf(path).value("components").toArray().size() == 10
                && summaryOf(path).value("gaps") == QJsonArray());

        printAndCheck("ten targets: CPU", 100 * (after.cpuSeconds - before.cpuSeconds) / seconds, "% of a core", 5);
        printAndCheck("ten targets: resident", after.residentMebibytes, "MiB", 60);
        printAndCheck("ten targets: a recording, an hour", 3600e-6 * double(QFileInfo(path).size()) / seconds, "MB",
                      10);
    }

    void onTheCluster()
    {
        const Lab lab;
        REQUIRE_LAB(lab);
        const auto status = lab.json({"status"});
        const QUrl server(status["server"].toString());
        const Relay relay(Relay::Kind::Plain, server, QHostAddress(server.host()));
        auto relayed = server;
        relayed.setPort(relay.port());
        const auto kubeconfig = writeFile(lab.scratch("relayed"),
                                          readFile(lab.kubeconfig()).replace(server.toEncoded(), relayed.toEncoded()));
        lab.run({"pods", "150", "--rate", "30"});

        // The rounds go without Leaseline, with, with and without, so that a steady drift cancels out. Each result is
        // the mean for a second with Leaseline, minus the mean without.
        constexpr double seconds = 20;
        std::map<QString, double> added;
        double lists = 0;
        double bytes = 0;
        for (const int phase : {0, 1, 2, 3}) {
            std::optional<Leaseline> recorder;
            if (phase == 1 || phase == 2)
                QVERIFY(recorder
                            .emplace(QStringList{"record", "--kubeconfig", kubeconfig, "--output",
                                                 lab.scratch(QString::number(phase))})
                            .waitForError("Recording"));
            const auto count = [&](double sign) {
                const double weight = sign * (recorder ? 1 : -1) / (2 * seconds);
                for (const char* name : {"api-server", "cp-1"}) {
                    const double percent = 100 * useOf(status["pids"][name].toInteger()).cpuSeconds;
                    added[name] += weight * percent;
                    added[name + QString(" alone")] += recorder ? 0 : -weight * percent;
                }
                bytes += sign * double(relay.bytesPassed()) / (2 * seconds);
            };
            const auto readsBefore = readsOf(lab);
            count(-1);
            lab.run({"pods", "600", "--rate", "30"});
            count(1);
            const auto readsAfter = readsOf(lab);
            added["reads"] += (recorder ? 1 : -1) * (readsAfter.first - readsBefore.first) / (2 * seconds);
            lists += recorder ? readsAfter.second - readsBefore.second : 0;
            QVERIFY(readsBefore.second > 0);
            if (recorder)
                endAndVerify(*recorder, lab.scratch(QString::number(phase)));
        }
        printMeasurement("added requests to the API server", added["reads"], "a second");
        printMeasurement("bytes to and from it, scrapes included", bytes / 1000, "kB a second");
        for (const auto& [name, title] : {std::pair("api-server", "the API server"), {"cp-1", "the leader"}}) {
            printMeasurement(title + QString(": CPU without Leaseline"), added[name + QString(" alone")],
                             "% of a core");
            printMeasurement(title + QString(": added CPU"), added[name], "% of a core");
        }
        printAndCheck("lists of what is watched, after the first", lists, "", 0);
    }
};

LEASELINE_SUITE(OverheadBench)
#include "tst_overhead.moc"
