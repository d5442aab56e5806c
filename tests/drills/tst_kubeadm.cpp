#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"
#include "tests/support/witness.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

/// Leaseline with no flags, on a real kubeadm cluster with a real kubelet and containerd. tests/drills/kubeadm runs it.
class KubeadmDrill : public QObject {
    Q_OBJECT

    const QString m_version = qEnvironmentVariable("LEASELINE_KUBEADM");
    const QStringList m_components{"scheduler", "controller-manager", "api-server", "etcd"};
    QTemporaryDir m_folder;

    static QString run(const QString& program, const QStringList& arguments)
    {
        Program child(program, arguments);
        [&] { QVERIFY2(child.wait() == 0, qPrintable(child.errors())); }();
        return child.output();
    }
    static QString metricsOf(const QString& component) { return run("lab-component", {"metrics", component}); }

    static QJsonObject replicaIn(const QJsonObject& summary, const QString& component)
    {
        return matching(summary["components"], {{"component", component}, {"host", "cp-1"}}).value(0);
    }

private slots:
    void initTestCase()
    {
        QVERIFY2(!m_version.isEmpty(), "Run this with: sudo tests/drills/kubeadm");
        // Other suites must never see the user's cluster. Here the variable names the drill's own.
        qputenv("KUBECONFIG", qgetenv("LEASELINE_TEST_REAL_KUBECONFIG"));
        // The controllers start a moment after their pod is ready.
        QVERIFY(eventually(
            [] { return counterIn(metricsOf("controller-manager"), "workqueue_adds_total", {"name=\"node"}) > 0; },
            60));
    }

    void eachComponentHasItsOwnRoute()
    {
        const auto sources = Leaseline({"check", "--json"}).json().value("sources");
        for (const auto& component : m_components)
            QVERIFY2(
                matching(sources, {{"source", component}, {"target", "cp-1"}, {"route", "port-forward"}, {"ok", true}})
                        .size()
                    == 1,
                qPrintable(component + toText(sources)));
    }

    void theFiguresAreTheComponentsOwn()
    {
        const auto path = m_folder.filePath("load");
        const auto binds = [] {
            return counterIn(metricsOf("api-server"), "apiserver_request_total", {"subresource=\"binding\""});
        };
        const auto syncs = [] { return counterIn(metricsOf("etcd"), "etcd_disk_wal_fsync_duration_seconds_count"); };
        const double bindsBefore = binds();
        const double syncsBefore = syncs();
        Leaseline recorder({"record", "--output", path});
        QVERIFY(recorder.waitForError("Recording"));
        const double syncsAtStart = syncs();
        run("kubectl", {"create", "deployment", "load", "--image", qEnvironmentVariable("LEASELINE_PAUSE_IMAGE")});
        run("kubectl", {"scale", "deployment", "load", "--replicas=20"});
        run("kubectl", {"rollout", "status", "deployment", "load"});
        const double syncsAtEnd = syncs();
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);

        const auto summary = summaryOf(path);
        QCOMPARE(summary["scheduling"]["podsBound"], 20);
        QCOMPARE(numberIn(matching(summary["apiCalls"], {{"subresource", "binding"}}).value(0)["count"]),
                 binds() - bindsBefore);
        const double counted = numberIn(summary["etcd"]["walFsync"]["count"]);
        QVERIFY2(counted >= syncsAtEnd - syncsAtStart && counted <= syncs() - syncsBefore,
                 qPrintable(toText(summary["etcd"])));
        QCOMPARE(numberIn(summary["etcd"]["quotaBytes"]),
                 counterIn(metricsOf("etcd"), "etcd_server_quota_backend_bytes"));
        QCOMPARE(toText(summary["etcd"]["leaderChanges"]), "[]");
        QCOMPARE(matching(summary["gaps"]).size(), matching(summary["gaps"], {{"source", "metrics-server"}}).size());
        for (const auto& component : m_components) {
            const auto replica = replicaIn(summary, component);
            const auto own = metricsOf(component);
            QCOMPARE(replica["coverage"], 1);
            if (component == u"etcd")
                VERIFY_CONTAINS(own, "server_version=\"" + replica["version"].toString() + '"');
            else
                QCOMPARE(replica["version"], 'v' + m_version);
            const double resident = counterIn(own, "process_resident_memory_bytes");
            VERIFY_NEAR(numberIn(replica["memoryBytes"]["max"]), resident, resident / 4);
        }
        QCOMPARE(replicaIn(summary, "etcd")["flags"].toObject()["snapshot-count"], "10000");
        QVERIFY(CsvColumns(path).highest("controller_requests.POST") > 0);
    }

    void startupsAreThoseOfKubectlsOwnWatch()
    {
        const auto path = m_folder.filePath("starts");
        Leaseline recorder({"record", "--output", path});
        QVERIFY(recorder.waitForError("Recording"));
        Program watch("kubectl", {"get", "pods", "--selector=app=timed", "--watch",
                                  "--output=jsonpath={.metadata.name} {.status.phase}{'\\n'}"});
        QTest::qWait(1500);
        Program create("kubectl",
                       {"create", "deployment", "timed", "--image", qEnvironmentVariable("LEASELINE_PAUSE_IMAGE")});
        std::optional<Program> scale;
        std::map<QString, WallTime> firstSeen;
        std::map<QString, double> took;
        qsizetype read = 0;
        for (const auto deadline = wallNow() + 2min; took.size() < 20 && wallNow() < deadline; QTest::qWait(2)) {
            const auto lines = watch.output().split('\n');
            for (; read + 1 < lines.size(); ++read) {
                const auto name = lines[read].section(' ', 0, 0);
                const auto since = firstSeen.try_emplace(name, wallNow()).first->second;
                if (lines[read].endsWith(u" Running"))
                    took.try_emplace(name, toSeconds(wallNow() - since));
            }
            if (!took.empty() && !scale)
                scale.emplace("kubectl", QStringList{"scale", "deployment", "timed", "--replicas=20"});
        }
        QCOMPARE(took.size(), 20);
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        std::vector<double> times;
        std::ranges::transform(took, std::back_inserter(times), [](const auto& each) { return each.second; });
        std::ranges::sort(times);
        const auto startup = summaryOf(path).value("podStartup");
        QCOMPARE(startup["count"], 20);
        QCOMPARE(toText(startup["lowerBounds"]), "[]");
        for (const auto& [name, truth] : {std::pair("p50", times[9]), {"p90", times[17]}, {"p99", times[19]}}) {
            qInfo("%s: %.3f s, by kubectl %.3f s", name, numberIn(startup[name]), truth);
            VERIFY_NEAR(numberIn(startup[name]), truth, std::max(0.05, truth * 0.05));
        }
    }

    void eachRestartHasTheKubeletsReason()
    {
        const auto path = m_folder.filePath("restarts");
        const auto statusOf = [](const QString& component) {
            return QJsonDocument::fromJson(run("lab-component", {"wait", component}).toUtf8()).object();
        };
        std::map<QString, int> before;
        for (const auto& component : m_components)
            before[component] = statusOf(component)["restartCount"].toInt();
        Leaseline recorder({"record", "--output", path});
        QVERIFY(recorder.waitForError("Recording"));
        for (const auto& component : m_components) {
            run("lab-component", {"kill", component});
            statusOf(component);
        }

        // An outage of etcd or the API server can end the others again, so the kubelet's own count is the truth.
        const auto mismatch = [&]() -> QString {
            for (const auto& component : m_components) {
                const auto status = statusOf(component);
                const auto last = status["lastState"]["terminated"];
                const auto restarts = matching(replicaIn(summaryOf(path), component)["restarts"]);
                if (restarts.isEmpty() || restarts.size() != status["restartCount"].toInt() - before[component]
                    || restarts.first()["exitCode"] != 137 || restarts.last()["exitCode"] != last["exitCode"]
                    || restarts.last()["reason"] != last["reason"]
                    || std::chrono::abs(timeOf(restarts.last()["at"]) - timeOf(status["state"]["running"]["startedAt"]))
                           > 3s)
                    return component + toText(status) + toText(replicaIn(summaryOf(path), component));
            }
            return {};
        };
        QVERIFY(eventually([&] { return matching(summaryOf(path)["gaps"], {{"to", QJsonValue()}}).size() == 1; }, 90));
        QVERIFY2(eventually([&] { return mismatch().isEmpty(); }), qPrintable(mismatch()));
    }
};

LEASELINE_SUITE(KubeadmDrill)
#include "tst_kubeadm.moc"
