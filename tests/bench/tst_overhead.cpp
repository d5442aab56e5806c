#include "tests/bench/measure.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::bench;
using namespace leaseline::test;

namespace {

/// Three etcd members, two API servers, two controller-managers and three schedulers.
QStringList tenTargets()
{
    return {"--whole-plane", "--api-servers", "2", "--controller-managers", "2"};
}

/// The least that start-up times would need without Leaseline.
std::unique_ptr<Program> watchWithKubectl(const Lab& lab)
{
    return std::make_unique<Program>(
        "sh", QStringList{"-c", "exec \"$0\" --kubeconfig \"$1\" get pods --all-namespaces --watch >/dev/null",
                          lab.json({"status"}).value("kubectl").toString(), lab.kubeconfig()});
}

/// If LEASELINE_BENCH_FILES names a folder, the recording is kept there.
QString pathFor(const QString& name, const Lab& lab)
{
    auto path = QDir(qEnvironmentVariable("LEASELINE_BENCH_FILES", lab.scratch({}))).filePath(name);
    QFile::remove(path);
    return path;
}

/// A recorder that saw nothing would be cheap too, so this checks that it saw all ten.
QJsonObject endRecording(Program& recorder, const QString& path)
{
    recorder.signal(SIGINT);
    const auto summary = recorder.wait() == 0 ? summaryOf(path) : QJsonObject();
    if (summary["components"].toArray().size() != 10)
        QTest::qFail(qPrintable("It did not see ten targets: " + recorder.errors()), __FILE__, __LINE__);
    return summary;
}

/// The API servers' count of the lists of what Leaseline watches. The nodes stand still, so their watch checks its
/// version by listing a name that none has. The size of the answer tells that from a list of them all.
double listsIn(const Lab& lab)
{
    static const QRegularExpression line(
        "apiserver_response_sizes_(?:count\\{.*group=\"(?!metrics)[^\"]*\",resource=\"(?:pods|nodes|leases|"
        "horizontalpodautoscalers)\",scope.*verb=\"LIST\".*|(bucket)\\{.*group=\"\",resource=\"nodes\",scope.*"
        "verb=\"LIST\".*le=\"1000\".) (\\S+)");
    double lists = 0;
    for (const char* server : {"api-server-cp-1", "api-server-cp-2"}) {
        for (const auto& match : line.globalMatch(lab.run({"metrics", server})))
            lists += match.captured(2).toDouble() * (match.hasCaptured(1) ? -1 : 1);
    }
    return lists;
}

} // namespace

/// What `record` costs the workstation, the cluster and the link, on the lab's whole plane.
class OverheadBench : public QObject {
    Q_OBJECT

private slots:
    void besideThePeers()
    {
        Lab lab(tenTargets());
        lab.addPrometheus({"--as-often"});
        REQUIRE_LAB(lab);
        lab.run({"starts", "200", "1200"});
        lab.run({"pods", "60", "--rate", "30"});
        const auto path = pathFor("ten-targets.leaseline", lab);
        Leaseline recorder({"record", "--kubeconfig", lab.kubeconfig(), "--output", path});
        const auto kubectl = watchWithKubectl(lab);
        const auto load = lab.start({"pods", "5400", "--rate", "30"});
        QVERIFY(recorder.waitForError("Recording"));
        QElapsedTimer recorded;
        recorded.start();
        runFor(15s);

        const qint64 prometheus = lab.json({"status"}).value("pids")["prometheus"].toInteger();
        const auto uses = [&] { return std::array{useOf(recorder.pid()), useOf(prometheus), useOf(kubectl->pid())}; };
        const double listsBefore = listsIn(lab);
        const auto before = uses();
        constexpr auto length = 160s;
        runFor(length);
        const auto after = uses();
        QVERIFY(load->isRunning() && kubectl->isRunning() && listsBefore > 0);
        printAndCheck("lists of what is watched, after the first", listsIn(lab) - listsBefore, "", 0);
        const auto summary = endRecording(recorder, path);
        QCOMPARE(toText(summary["gaps"]), "[]");
        QCOMPARE(toText(summary["shed"]), "[]");
        QVERIFY(summary["podStartup"]["count"].toInt() > 5000);

        std::array<double, 3> cpu{};
        for (size_t index = 0; const QString name : {"record", "Prometheus", "kubectl"}) {
            cpu.at(index) = 100 * (after.at(index).cpuSeconds - before.at(index).cpuSeconds) / toSeconds(length);
            printMeasurement(name + ": CPU", cpu.at(index), "% of a core");
            printMeasurement(name + ": resident", after.at(index++).residentMebibytes, "MiB");
        }
        printAndCheck("record: CPU, by itself", cpu[0], "% of a core", 5);
        printAndCheck("record: resident, by itself", after[0].residentMebibytes, "MiB", 60);
        printAndCheck("record: CPU, against the two peers", cpu[0] / (cpu[1] + cpu[2]), "x", 0.5);
        printAndCheck("record: resident, against Prometheus", after[0].residentMebibytes / after[1].residentMebibytes,
                      "x", 0.35);
        printAndCheck("a recording, an hour", 3.6 * double(QFileInfo(path).size()) / double(recorded.elapsed()), "MB",
                      6);
    }

    void onAnIdlePlane()
    {
        Lab lab(tenTargets());
        lab.addPrometheus({"--as-often"});
        REQUIRE_LAB(lab);
        lab.run({"stop", "prometheus"});
        const auto processes = lab.json({"status"}).value("processes").toObject();
        const auto server = lab.access().api.base;
        const Relay relay(Relay::Kind::Plain, server, QHostAddress(server.host()));
        auto relayed = server;
        relayed.setPort(relay.port());
        const auto kubeconfig = writeFile(lab.scratch("relayed"),
                                          readFile(lab.kubeconfig()).replace(server.toEncoded(), relayed.toEncoded()));

        // The rounds mirror each other, so that a steady drift cancels out.
        constexpr auto length = 30s;
        std::map<QString, std::map<QString, double>> percent;
        double bytes = 0;
        for (int round = 0; const QString who : {"nobody", "record", "peers", "peers", "record", "nobody"}) {
            const auto path = lab.scratch(QString::number(++round));
            std::unique_ptr<Program> watcher;
            if (who == "record") {
                watcher =
                    std::make_unique<Leaseline>(QStringList{"record", "--kubeconfig", kubeconfig, "--output", path});
                QVERIFY(watcher->waitForError("Recording"));
            } else if (who == "peers") {
                lab.run({"cont", "prometheus"});
                watcher = watchWithKubectl(lab);
            }
            runFor(3s);
            const auto count = [&](double sign) {
                for (const auto& name : processes.keys()) {
                    const auto process = processes[name].toObject();
                    if (catalog::findComponent(process["component"].toString()) == nullptr)
                        continue;
                    const double share = sign * 50 * useOf(process["pid"].toInteger()).cpuSeconds / toSeconds(length);
                    percent[name][who] += share;
                    percent["all ten"][who] += share;
                }
                bytes += sign * double(relay.bytesPassed()) / toSeconds(2 * length);
            };
            count(-1);
            runFor(length);
            count(1);
            if (who == "record")
                QCOMPARE(toText(endRecording(*watcher, path)["gaps"]), "[]");
            lab.run({"stop", "prometheus"});
        }
        QCOMPARE(percent.size(), 11);
        for (const QString name : {"api-server-cp-1", "api-server-cp-2", "all ten"}) {
            auto& by = percent[name];
            printMeasurement(name + ": CPU, unwatched", by["nobody"], "% of a core");
            printMeasurement(name + ": added by the peers", by["peers"] - by["nobody"], "% of a core");
            printAndCheck(name + ": added by record", by["record"] - by["nobody"], "% of a core",
                          name == "all ten" ? by["peers"] - by["nobody"] : 3);
        }
        const double estimate = Leaseline({"check", "--json", "--kubeconfig", kubeconfig})
                                    .json()["traffic"]
                                    .toObject()["bytesPerSecond"]
                                    .toDouble();
        printMeasurement("bytes on the link", bytes / 1000, "kB a second");
        printAndCheck("the error of check's estimate", 100 * std::abs(estimate / bytes - 1), "%", 25);
    }

    void overANarrowLink()
    {
        const Lab lab(tenTargets());
        REQUIRE_LAB(lab);
        lab.run({"starts", "200", "1200"});
        const auto path = pathFor("narrow.leaseline", lab);
        Leaseline recorder(
            {"record", "--output", path, "--kubeconfig", lab.run({"link", "--delay", "150", "--rate", "5"})});
        QVERIFY(recorder.waitForError("Recording"));
        const auto load = lab.start({"pods", "3000", "--rate", "50", "--padding", "7"});
        lab.run({"wait-bound", "1000"});
        lab.run({"kill", "leader"});
        lab.run({"wait-started", "3000"});
        runFor(2s);
        const auto summary = endRecording(recorder, path);
        const auto name = lab.run({"kubectl", "get", "pods", "-o", "jsonpath={.items[0].metadata.name}"});
        printMeasurement("a pod",
                         double(lab.run({"kubectl", "get", "--raw", "/api/v1/namespaces/default/pods/" + name}).size())
                             / 1000,
                         "kB");
        QCOMPARE(summary["leadershipChanges"].toArray().size(), 1);
        printAndCheck("binds not counted, of 3,000", std::abs(3000 - numberIn(summary["scheduling"]["podsBound"])), "",
                      0);
        printAndCheck("start-ups not counted", std::abs(3000 - numberIn(summary["podStartup"]["count"])), "", 0);
        printAndCheck("lagging gaps", double(matching(summary["gaps"], {{"cause", "lagging"}}).size()), "", 0);
    }
};

LEASELINE_SUITE(OverheadBench)
#include "tst_overhead.moc"
