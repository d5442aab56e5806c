#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"
#include "tests/support/witness.h"

#include <QDir>

#include <csignal>

using namespace leaseline;
using namespace leaseline::test;

/// Start-ups, verdicts and availability, against the lab's record of the pods that it started and of its faults.
class ObjectivesTest : public QObject {
    Q_OBJECT

    Lab m_lab{{"--api-servers", "2", "--election", "8,6,1", "--nodes", "5"}};
    int m_started = 0;

    /// Of the lab's last so many start-ups, from one of their moments to another.
    void verifyQuantiles(const QJsonValue& figures, int count, const char* from, const char* to) const
    {
        std::vector<double> times;
        for (const auto& pod : matching(m_lab.json({"witness"})["startups"]).last(count))
            times.push_back(numberIn(pod[to]) - numberIn(pod[from]));
        std::ranges::sort(times);
        for (const auto& [name, share] : quantiles) {
            const double truth = times.at(size_t(std::ceil(share * count - 1e-9)) - 1);
            qInfo("%s to %s, %s: %.3f s, by the lab %.3f s", from, to, name, numberIn(figures[name]), truth);
            VERIFY_NEAR(numberIn(figures[name]), truth, std::max(0.05, truth * 0.05));
        }
    }

    void awaitStarts(int more) { m_lab.run({"wait-started", QString::number(m_started += more)}); }

    double bindsByTheServers() const
    {
        return counterIn(m_lab.run({"metrics", "api-server-cp-1"}) + '\n' + m_lab.run({"metrics", "api-server-cp-2"}),
                         "apiserver_request_total", {"subresource=\"binding\""});
    }

    static void verifyPerfData(const QDir& folder, const QJsonObject& summary)
    {
        const auto contentOf = [&](const QString& prefix) {
            return QJsonDocument::fromJson(
                readFile(folder.filePath(folder.entryList({prefix + "_load_*.json"}).value(0))));
        };
        const auto itemOf = [&](const QString& prefix, const char* label, const char* value) {
            const auto items = matching(contentOf(prefix)["dataItems"]);
            const auto found =
                std::ranges::find_if(items, [&](const QJsonObject& item) { return item["labels"][label] == value; });
            return found != items.end() ? QJsonValue(*found) : QJsonValue();
        };
        VERIFY_NEAR(numberIn(itemOf("PodStartupLatency_PodStartupLatency", "Metric", "pod_startup")["data"]["Perc99"]),
                    1000 * numberIn(summary["podStartup"]["p99"]), 0.01);
        QCOMPARE(itemOf("APIResponsivenessPrometheus_simple", "Subresource", "binding")["labels"]["Count"],
                 QString::number(summary["scheduling"]["podsBound"].toInt()));
        QCOMPARE(contentOf("APIAvailability")["clusterMetrics"]["availabilityPercentage"], 100);
        QCOMPARE(contentOf("APIAvailability")["hostMetrics"][1]["longestUnavailablePeriod"], "0s");
    }

private slots:
    void initTestCase() { REQUIRE_LAB(m_lab); }

    void aHealthyTestMeetsThemAndASlowPhaseDoesNot()
    {
        const auto path = m_lab.scratch("healthy");
        Leaseline recorder({"record", "--kubeconfig", m_lab.kubeconfig(), "--output", path});
        QVERIFY(recorder.waitForError("Recording"));
        const Run light(m_lab.access(), {.podStartup = false});
        QCOMPARE(Leaseline({"mark", path, "quick", "--phase"}).wait(), 0);
        m_lab.run({"starts", "300", "1500"});
        m_lab.run({"pods", "180", "--rate", "30"});
        m_lab.run({"kubectl", "get", "deployments", "--all-namespaces"});
        awaitStarts(180);
        QCOMPARE(Leaseline({"mark", path, "slow", "--phase"}).wait(), 0);
        const auto isCounted = [&] { return summaryOf(path).value("phases")[1].isObject(); };
        QVERIFY(eventually(isCounted));
        const auto quick = summaryOf(path).value("phases")[0]["podStartup"];
        QCOMPARE(quick["count"], 180);
        QCOMPARE(toText(quick["lowerBounds"]), "[]");
        verifyQuantiles(quick, 180, "created", "started");
        verifyQuantiles(quick["createToSchedule"], 180, "created", "bound");
        verifyQuantiles(quick["scheduleToRun"], 180, "bound", "started");

        m_lab.run({"starts", "6000"});
        m_lab.run({"pods", "10"});
        awaitStarts(10);
        recorder.signal(SIGINT);
        QCOMPARE(recorder.wait(), 0);
        Leaseline gate({"summary", path, "--phase", "quick", "--require-objectives"});
        QVERIFY2(gate.wait() == 0, qPrintable(gate.errors()));
        QCOMPARE(Leaseline({"summary", path, "--require-objectives"}).wait(), 3);
        QCOMPARE(Leaseline({"summary", path, "--require-objectives", "--limit", "pod-startup=10s"}).wait(), 0);
        const auto summary = summaryOf(path);
        QCOMPARE(numberIn(matching(summary["apiCalls"], {{"subresource", "binding"}}).value(0)["count"]),
                 bindsByTheServers());
        VERIFY_NEAR(CsvColumns(path).highest("pod_startup.p99"), 6.2, 0.25);
        QCOMPARE(Leaseline({"export", path, "--format", "clusterloader2", "--name", "load", "--output",
                            m_lab.scratch("files")})
                     .wait(),
                 0);
        verifyPerfData(m_lab.scratch("files"), summary);

        // The lighter watch counts the same binds.
        QCOMPARE(summary["scheduling"]["podsBound"], 190);
        QCOMPARE(light.summary().value("scheduling")["podsBound"], 190);
        QVERIFY(light.summary().value("podStartup").isNull());
    }

    void eachKindOfPodIsCountedAsWhatItIs()
    {
        const Run run(m_lab.access(), {});
        m_lab.run({"starts", "200"});
        for (const auto& options : {QStringList{"1", "--fate", "succeed"},
                                    {"2", "--fate", "crash"},
                                    {"4", "--bound"},
                                    {"3", "--fate", "fail"},
                                    {"5", "--fate", "hang"},
                                    {"6", "--unfit"},
                                    {"1", "--gated"},
                                    {"8", "--fate", "run"}})
            m_lab.run(QStringList("pods") + options);
        awaitStarts(15);
        const auto counts = [&] {
            const QJsonValue summary = run.summary();
            const auto startup = summary["podStartup"];
            return QString("%1 created, %2 bound, %3 started, %4 not, %5 failed, %6 deleted, %7 apart")
                .arg(toText(summary["scheduling"]["podsCreated"]), toText(summary["scheduling"]["podsBound"]),
                     toText(startup["count"]), toText(startup["notStarted"]), toText(startup["failed"]),
                     toText(startup["deleted"]), toText(startup["apart"]["notStarted"]));
        };
        QVERIFY2(eventually([&] {
                     return counts() == u"30 created, 19 bound, 15 started, 5 not, 3 failed, 0 deleted, 7 apart";
                 }),
                 qPrintable(counts()));
        // Running pods that fail or go, and failed ones that go, are no news.
        for (const auto& name :
             m_lab.run({"kubectl", "get", "pods", "-l", "fate=run", "-o", "name"}).split('\n').first(2))
            m_lab.run({"kubectl", "patch", name, "--subresource=status", "-p", "{\"status\":{\"phase\":\"Failed\"}}"});
        m_lab.run({"kubectl", "delete", "pods", "-l", "fate", "--force", "--wait=false"});
        m_lab.run({"kubectl", "delete", "pods", "--field-selector=spec.nodeName=", "--wait=false"});
        QVERIFY2(eventually([&] {
                     return counts() == u"30 created, 19 bound, 15 started, 0 not, 3 failed, 12 deleted, 0 apart";
                 }),
                 qPrintable(counts()));
        QCOMPARE(run.gaps(Source::Pods), QStringList());
    }

    void theTimesHoldThroughAFailoverAndARestart()
    {
        const Run run(m_lab.access(), {.apiInterval = 2s});
        m_lab.run({"starts", "300", "1500"});
        const auto load = m_lab.start({"pods", "500", "--rate", "20", "--retry"});
        m_lab.run({"wait-started", QString::number(m_started + 40)});
        m_lab.run({"kill", "leader"});
        m_lab.run({"wait-started", QString::number(m_started + 330)});
        m_lab.run({"restart", "api-server-cp-2"});
        QCOMPARE(load->wait(), 0);
        awaitStarts(500);
        QVERIFY2(eventually([&] { return run.summary().value("podStartup")["count"] == 500; }),
                 qPrintable(toText(run.summary()["podStartup"])));
        const auto summary = run.summary();
        verifyQuantiles(summary["podStartup"], 500, "created", "started");
        QCOMPARE(summary["objectives"][0]["verdict"], "missed");
        const auto replicas = summary["apiAvailability"]["replicas"];
        QCOMPARE(replicas[0]["longestOutageSeconds"], 0);
        const auto actions = matching(m_lab.json({"witness"})["actions"], {{"process", "api-server-cp-2"}});
        const auto timeOfLast = [&](const char* action) {
            return numberIn((*std::find_if(actions.rbegin(), actions.rend(),
                                           [&](const QJsonObject& each) { return each["action"] == action; }))["at"]);
        };
        VERIFY_NEAR(numberIn(replicas[1]["longestOutageSeconds"]), timeOfLast("ready") - timeOfLast("exit"), 2.5);
    }

    void ourOwnLinksOutageIsNotTheClusters()
    {
        const Run run(*kube::loadAccess(m_lab.run({"link"})), {});
        const auto recovers = [&](const QStringList& fault, const QStringList& cure) {
            const Instant start = run.timeline().end;
            if (!eventually([&] { return run.timeline().end > start + 4s; }))
                return false;
            m_lab.run(fault);
            QTest::qWait(7000);
            m_lab.run(cure);
            const Instant cured = run.now();
            return eventually([&] {
                return run.isGood(Source::ApiServer) && run.timeline().schedulerLease()->watchedUntil > cured + 2s;
            });
        };
        QVERIFY(recovers({"link", "cut"}, {"link", "resume"}));
        VERIFY_CONTAINS(verdictOn("apiAvailability.share == 1", run.timeline()),
                        "our own link to the cluster was down");
        QCOMPARE(run.summary().value("apiAvailability")["share"], 1);
        QCOMPARE(run.summary().value("apiAvailability")["replicas"][0]["share"], 1);
        QVERIFY(recovers({"stop", "api-server"}, {"cont", "api-server"}));
        VERIFY_NEAR(numberIn(run.summary().value("apiAvailability")["longestOutageSeconds"]), 7.3, 1.5);
    }
};

LEASELINE_SUITE(ObjectivesTest)
#include "tst_objectives.moc"
