#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"
#include "tests/support/witness.h"

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

/// All four components, against their own counters and the lab's record of what it did.
class PlaneTest : public QObject {
    Q_OBJECT

    static QStringList tenTargets() { return {"--whole-plane", "--api-servers", "2", "--controller-managers", "2"}; }

    static QString apiMetrics(const Lab& lab)
    {
        return lab.run({"metrics", "api-server-cp-1"}) + '\n' + lab.run({"metrics", "api-server-cp-2"});
    }

    static QJsonObject replicaIn(const QJsonObject& summary, const char* component, const char* host)
    {
        return matching(summary["components"], {{"component", component}, {"host", host}}).value(0);
    }

    static QJsonObject bindsIn(const QJsonObject& summary)
    {
        return matching(summary["apiCalls"], {{"verb", "POST"}, {"resource", "pods"}, {"subresource", "binding"}})
            .value(0);
    }

    /// When the lab last did that to the process, in Unix time.
    static double timeOfAction(const Lab& lab, const char* action, const char* process)
    {
        const auto actions = matching(lab.json({"witness"})["actions"], {{"action", action}, {"process", process}});
        return actions.isEmpty() ? qQNaN() : actions.last()["at"].toDouble();
    }

    static double unixTime(const QJsonValue& text) { return toSeconds(timeOf(text).time_since_epoch()); }

    /// The replicas that were blamed for a gap.
    static QStringList blamed(const Run& run)
    {
        QStringList names;
        for (const auto& gap : run.timeline().gapsIn(run.timeline().whole())) {
            if (gap.target.scrapedComponent() != nullptr && !gap.upstream)
                names << nameOf(gap.target.source) + ' ' + gap.target.name;
        }
        names.removeDuplicates();
        names.sort();
        return names;
    }

    static void verifyProcesses(const Lab& lab, const QJsonObject& summary, const QString& version)
    {
        QCOMPARE(summary["components"].toArray().size(), 10);
        for (const auto& replica : matching(summary["components"])) {
            const auto component = replica["component"].toString();
            const auto host = replica["host"].toString();
            const auto own = lab.run({"metrics", component == "scheduler" ? host : component + '-' + host});
            QCOMPARE(replica["coverage"], 1);
            QCOMPARE(toText(replica["restarts"]), "[]");
            if (component == "etcd")
                VERIFY_CONTAINS(own, "server_version=\"" + replica["version"].toString() + '"');
            QVERIFY(component == "etcd" || replica["version"] == 'v' + version);
            const double resident = counterIn(own, "process_resident_memory_bytes");
            VERIFY_NEAR(numberIn(replica["memoryBytes"]["max"]), resident, resident / 4);
        }
    }

private slots:
    void withNoFlagsTheFiguresAreTheComponentsOwn_data()
    {
        QTest::addColumn<QString>("version");
        QTest::newRow("newest") << "1.34.3";
        QTest::newRow("oldest") << "1.17.2";
    }

    void withNoFlagsTheFiguresAreTheComponentsOwn()
    {
        QFETCH(const QString, version);
        const bool isNewest = version == "1.34.3";
        const Lab lab(tenTargets() + QStringList{"--version", version, "--controller-qps", "10"});
        REQUIRE_LAB(lab);
        const auto cpuOfLeader = [&] {
            return counterIn(lab.run({"metrics", "controller-manager-cp-1"}), "process_cpu_seconds_total");
        };
        const auto path = lab.scratch("run");
        const double cpuBefore = cpuOfLeader();
        Leaseline recorder({"record", "--kubeconfig", lab.kubeconfig(), "--output", path});
        QVERIFY(recorder.waitForError("Recording"));
        const double cpuAtStart = cpuOfLeader();
        lab.run({"deployment", "100"});
        lab.run({"wait-bound", "100"});
        lab.run({"webhook", "200"});
        lab.run({"pods", "5"});
        lab.run({"wait-bound", "105"});
        const auto fairness = isNewest ? lab.json({"priority-level", "--seconds", "3"}) : QJsonObject();
        const double cpuAtEnd = cpuOfLeader();
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        const double cpuAfter = cpuOfLeader();

        const auto summary = summaryOf(path);
        const CsvColumns csv(path);
        const auto own = apiMetrics(lab);
        QCOMPARE(toText(summary["gaps"]), "[]");
        for (const char* source : {"etcd", "api-server", "controller-manager", "scheduler"})
            QCOMPARE(summary["coverage"][source], 1);
        verifyProcesses(lab, summary, version);

        const auto binds = bindsIn(summary);
        QCOMPARE(numberIn(binds["count"]), counterIn(own, "apiserver_request_total", {"subresource=\"binding\""}));
        QCOMPARE(binds["count"], 105);
        QCOMPARE(toText(binds["responses"]), toText(QJsonArray{QJsonObject{{"code", "201"}, {"count", 105}}}));
        QCOMPARE(toText(binds["lowerBounds"]), "[]");
        // The p99 lies in the bucket that the servers' own histogram gives for it.
        const QString buckets =
            isNewest ? "apiserver_request_sli_duration_seconds_bucket" : "apiserver_request_duration_seconds_bucket";
        for (const char* bound : {"0.05", "0.1", "0.2", "0.4", "1"})
            QCOMPARE(numberIn(binds["p99"]) <= QString(bound).toDouble(),
                     counterIn(own, buckets, {"subresource=\"binding\"", QString("le=\"%1\"").arg(bound)})
                         >= 0.99 * 105);
        const double webhook = std::max(csv.highest("api_webhook_mean.cp-1 slow.lab.test"),
                                        csv.highest("api_webhook_mean.cp-2 slow.lab.test"));
        QVERIFY2(webhook > 0.05, qPrintable(QString::number(webhook)));
        QCOMPARE(csv.highest("api_ready.cp-2"), 1);
        // Scripts that were written for one API server still find their column.
        QVERIFY(csv.highest("api.requests") > 0);

        const auto controller = replicaIn(summary, "controller-manager", "cp-1");
        QCOMPARE(controller["flags"]["kube-api-qps"], "10");
        const double used = numberIn(controller["cpuCores"]["mean"])
                            * (unixTime(summary["range"]["to"]) - unixTime(summary["range"]["from"]));
        QVERIFY2(used > 0.8 * (cpuAtEnd - cpuAtStart) && used < 1.2 * (cpuAfter - cpuBefore),
                 qPrintable(QString::number(used)));
        QVERIFY(csv.highest("controller_queue.replicaset") >= 0);
        QVERIFY(csv.highest("controller_queue_wait.deployment") > 0);
        QVERIFY(csv.highest("controller_requests.POST") >= 10);
        if (!isNewest)
            return;

        QVERIFY(csv.highest("controller_limiter_wait.POST") > 0.2);
        double refused = 0;
        for (const auto& call : matching(summary["apiCalls"]) + matching(summary["otherApiCalls"]))
            refused += matching(call["responses"], {{"code", "429"}}).value(0)["count"].toDouble();
        QVERIFY(fairness["rejected"].toInt() > 0);
        QCOMPARE(refused, fairness["rejected"].toDouble());
        QVERIFY(std::max(csv.highest("api_rejected.cp-1 lab-tiny"), csv.highest("api_rejected.cp-2 lab-tiny")) > 0);
        QCOMPARE(matching(summary["findings"], {{"id", "api-throttling"}}).size(), 1);
    }

    void eachFaultIsPutOnItsOwnReplica()
    {
        const Lab lab(tenTargets() + QStringList{"--election", "8,6,1"});
        REQUIRE_LAB(lab);
        const Run run(lab.access(), {});
        const auto& timeline = run.timeline();
        const auto restartsOf = [&](const char* component, const char* host) {
            return matching(replicaIn(run.summary(), component, host)["restarts"]);
        };
        const auto hasReason = [&](const char* component, const char* host) {
            return restartsOf(component, host).value(0)["reason"].isString();
        };

        // A frozen standby delays no other target.
        lab.run({"stop", "controller-manager-cp-2"});
        const Instant frozenAt = timeline.end;
        QVERIFY(eventually([&] {
            return timeline.healthOf({Source::ControllerManager, "cp-2"}).openGap() != nullptr;
        }));
        QCOMPARE(run.gaps(), QStringList("controller-manager cp-2 timeout open"));
        const auto samples = timeline.series(metric::apiReplicaProbe, "cp-1").around({frozenAt, timeline.end});
        QVERIFY(double(samples.size()) >= toSeconds(timeline.end - frozenAt) - 1);
        lab.run({"cont", "controller-manager-cp-2"});

        // The queues follow the Lease, and have no value while nobody leads.
        lab.run({"kill", "controller-manager-cp-1"});
        QVERIFY(eventually([&] {
            return timeline.component(Source::ControllerManager).leaderRoute == "cp-2"
                   && run.isGood(Source::ControllerManager);
        }));
        QCOMPARE(replicaIn(run.summary(), "controller-manager", "cp-1").value("stopped")["exitCode"], 137);
        const auto& queue = [&]() -> const Series& { return timeline.series({"controller_queue"}, "replicaset"); };
        QVERIFY(!queue().valueAt(timeline.leadership.changes.back().at - 1s));
        QVERIFY(eventually([&] { return queue().valueAt(timeline.end).has_value(); }));
        lab.run({"restart", "controller-manager-cp-1", "--reason", "OOMKilled"});

        lab.run({"kill", "api-server-cp-2"});
        QVERIFY(eventually([&] { return timeline.healthOf({Source::ApiServer, "cp-2"}).openGap() != nullptr; }));
        lab.run({"restart", "api-server-cp-2"});
        QVERIFY(eventually([&] {
            return hasReason("api-server", "cp-2") && hasReason("controller-manager", "cp-1")
                   && std::ranges::all_of(timeline.health,
                                          [](const auto& each) { return each.second.openGap() == nullptr; });
        }));

        const auto summary = run.summary();
        QCOMPARE(blamed(run), (QStringList{"api-server cp-2", "controller-manager cp-1", "controller-manager cp-2"}));
        QVERIFY2(holds("count(components.restarts) == 2", timeline), qPrintable(toText(summary["components"])));
        for (const auto& [component, host, reason] :
             {std::tuple("controller-manager", "cp-1", "OOMKilled"), {"api-server", "cp-2", "Error"}}) {
            const auto restart = restartsOf(component, host).first();
            const QByteArray process = component + ('-' + QByteArray(host));
            QCOMPARE(restart["reason"], reason);
            QCOMPARE(restart["exitCode"], 137);
            VERIFY_NEAR(unixTime(restart["at"]), timeOfAction(lab, "start", process.constData()), 2);
        }
        const auto unready = matching(replicaIn(summary, "api-server", "cp-2")["notReady"]);
        QVERIFY(!unready.isEmpty());
        QCOMPARE(toText(replicaIn(summary, "api-server", "cp-1")["notReady"]), "[]");
        QCOMPARE(matching(summary["findings"], {{"id", "api-not-ready"}, {"target", "cp-2"}}).size(), 0);

        // Each replica names the check that it fails.
        lab.run({"stop", "etcd"});
        QVERIFY(eventually([&] {
            return std::ranges::all_of(std::array{"cp-1", "cp-2"}, [&](const char* host) {
                return toText(replicaIn(run.summary(), "api-server", host)["notReady"]).contains("\"etcd\"");
            });
        }));
    }

    void anyOtherMetricIsRecordedFromEachReplica()
    {
        const Lab lab({"--api-servers", "2", "--controller-managers", "1"});
        REQUIRE_LAB(lab);
        const auto path = lab.scratch("run");
        Leaseline recorder({"record", "--kubeconfig", lab.kubeconfig(), "--output", path, "--duration", "3s",
                            "--metric=api-server:process_max_fds", "--metric=etcd:etcd_mvcc_put_total",
                            "--metric=controller-manager:workqueue_add_total"});
        QCOMPARE(recorder.wait(), 0);
        VERIFY_CONTAINS(recorder.errors(), "workqueue_adds_total");
        const CsvColumns csv(path);
        for (const QString host : {"cp-1", "cp-2"})
            QCOMPARE(csv.highest("api-server:process_max_fds." + host),
                     counterIn(lab.run({"metrics", "api-server-" + host}), "process_max_fds"));
        // The Leases alone are written about once a second.
        const double puts = csv.highest("etcd:etcd_mvcc_put_total.cp-1");
        QVERIFY2(puts > 0 && puts < 100, qPrintable(QString::number(puts)));
    }

    void behindABalancerEachProcessIsCountedByItself()
    {
        const Lab lab({"--api-servers", "2", "--layout", "managed"});
        REQUIRE_LAB(lab);
        const Run run(lab.access(), {.apiInterval = 500ms});
        QVERIFY(eventually([&] { return run.summary()["apiServers"].toObject()["seen"] == 2; }));
        lab.run({"pods", "60", "--rate", "20"});
        lab.run({"wait-bound", "60"});
        const Instant done = run.timeline().end;
        QVERIFY(eventually([&] {
            return std::ranges::all_of(run.timeline().apiCalls.replicas,
                                       [&](const auto& each) { return each.second.lastAsked > done + 1s; });
        }));

        const auto summary = run.summary();
        QCOMPARE(toText(summary["apiServers"]), toText(QJsonObject{{"seen", 2}, {"known", 2}}));
        QCOMPARE(bindsIn(summary)["count"], 60);
        QCOMPARE(matching(summary["components"], {{"component", "api-server"}, {"host", QJsonValue()}}).size(), 2);
        // As in the first release, only the scheduler's absence is a gap.
        QCOMPARE(run.gaps(), QStringList("scheduler kube-scheduler not-exposed open"));
        QCOMPARE(summary["coverage"]["etcd"], 0);
    }
};

LEASELINE_SUITE(PlaneTest)
#include "tst_plane.moc"
