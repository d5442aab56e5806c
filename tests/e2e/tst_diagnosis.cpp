#include "model/analysis/figures/apiserver/apicalls.h"
#include "model/analysis/findings/findingtracker.h"
#include "model/report/wording/findingtext.h"
#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/run.h"

using namespace leaseline;
using namespace leaseline::test;

namespace {

class LabRun : public Run {
public:
    explicit LabRun(const Lab& lab, const QString& kubeconfig = "kubeconfig")
        : Run(*kube::loadAccess(lab.file(kubeconfig)),
              {.interval = 500ms, .usageInterval = 500ms, .apiMetrics = true, .apiInterval = 3s})
    {
    }

    /// Waits for a finding whose message has this text, and tells what there is if none comes.
    QString lacks(const QString& id, const QString& target, const QString& text) const
    {
        const bool found = eventually(
            [&] {
                return std::ranges::any_of(analysis::findingsIn(timeline(), timeline().whole()),
                                           [&](const Finding& finding) {
                                               const auto said = report::textOf(finding, timeline());
                                               return finding.id == id && finding.target == target
                                                      && said.message.contains(text) && !said.nextStep.isEmpty();
                                           });
            },
            45);
        if (!found)
            qWarning("%s", qPrintable(toText(summary().value("findings")) + toText(summary().value("gaps"))));
        return found ? QString() : id;
    }
};

} // namespace

/// Each finding, produced for real.
class DiagnosisTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Lab> m_lab;

private slots:
    void initTestCase()
    {
        m_lab = std::make_unique<Lab>();
        REQUIRE_LAB(*m_lab);
        m_lab->run({"nodes", "2", "--os", "windows"});
    }

    void aHealthyRunUnderLoadHasNoneAndFillsEveryLane()
    {
        const LabRun run(*m_lab);
        for (const char* pods :
             {"pods 7 --unfit", "pods 2 --gated", "pods 3 --scheduler-name other", "nodes 30", "pods 500 --rate 30"})
            m_lab->run(QString(pods).split(' '));
        QCOMPARE(toText(run.summary().value("findings")), "[]");
        const auto& timeline = run.timeline();
        const auto most = [&](MetricId id, const QString& name) {
            const auto& points = timeline.series(id, name).points();
            return points.empty() ? -1 : std::ranges::max(points, {}, &Point::value).value;
        };
        QCOMPARE(most(metric::refusals, "NodeResourcesFit"), 7);
        for (const auto& [id, name, least] : {std::tuple(metric::attempts, "scheduled", 25.0),
                                              {metric::attempts, "unschedulable", 1},
                                              {metric::preemptions, "", 1},
                                              {metric::extensionPoints, "Bind", 0.001},
                                              {metric::schedulerMemory, "cp-3", 2e7},
                                              {metric::schedulerCpu, "cp-1", 0.01},
                                              {metric::apiRequests, "requests", 60},
                                              {metric::apiErrors, "5xx", 0},
                                              {metric::apiInFlight, "mutating", 1},
                                              {metric::etcdLatency, "p99", 0.001},
                                              {metric::apiCallLatency, "single objects", 0.001},
                                              {metric::apiCallLatency, "lists", 0.001}})
            QVERIFY2(most(id, name) >= least, name);
        QCOMPARE(analysis::apiServersIn(timeline, timeline.whole()).known, 1);
    }

    void nodesWithoutUsageOrCpu()
    {
        const LabRun run(*m_lab);
        m_lab->run({"metrics-server", "omit", "win-1", "win-2"});
        QCOMPARE(run.lacks("node-usage-missing", "metrics-server", "win-1 and win-2. What they share: Windows."), "");
        m_lab->run({"metrics-server", "zero-cpu", "win-1", "win-2"});
        QCOMPARE(run.lacks("node-cpu-zero", "metrics-server", "win-1 and win-2. What they share: Windows."), "");
    }

    void autoscalersWithoutMetricsForEitherReason()
    {
        m_lab->run({"metrics-server", "omit", "w-2"});
        for (const auto& [name, node, requests] :
             {std::tuple("bare", "w-1", ""), {"unseen", "w-2", "cpu: 1m"}, {"fine", "w-1", "cpu: 1m"}}) {
            m_lab->apply(
                QString("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %1}, spec: {selector: {matchLabels: "
                        "{app: %1}},"
                        " template: {metadata: {labels: {app: %1}}, spec: {containers: [{name: a, image: a}]}}}}\n---\n"
                        "{apiVersion: v1, kind: Pod, metadata: {name: %1, labels: {app: %1}}, spec: {nodeName: %2,"
                        " containers: [{name: a, image: a, resources: {requests: {%3}}}]}}")
                    .arg(name, node, requests)
                    .prepend("---\n")
                    .toUtf8());
            m_lab->run(
                {"kubectl", "patch", "pod", name, "--subresource=status", "-p",
                 R"({"status":{"phase":"Running","startTime":"2020-01-01T00:00:00Z","conditions":[{"type":"Ready","status":"True"}]}})"});
            m_lab->run({"kubectl", "autoscale", "deployment", name, "--max=1"});
        }
        const LabRun run(*m_lab);
        QCOMPARE(run.lacks("hpa-without-metrics", "metrics-api",
                           "default/unseen can't scale, because the metrics API returned nothing"),
                 "");
        QCOMPARE(run.lacks("hpa-without-metrics", "pod-requests",
                           "default/bare can't scale, because a pod has no CPU request"),
                 "");
        QCOMPARE(run.timeline().inactiveAutoscalers.size(), 2);
        m_lab->run({"kubectl", "delete", "hpa", "--all"});
        m_lab->run({"metrics-server", "ok"});
        QVERIFY(eventually([&] {
            return matching(run.summary().value("findings"), {{"to", QJsonValue()}}).isEmpty();
        }));
    }

    void aWriterWhoseClockIsAhead()
    {
        const LabRun run(*m_lab);
        for (int renewal = 0; renewal < 2; ++renewal)
            m_lab->apply("{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: cluster-autoscaler, "
                         "namespace: kube-system},"
                         " spec: {holderIdentity: scaler, leaseTransitions: 0, renewTime: '"
                         + QDateTime::currentDateTimeUtc().addSecs(90).toString("yyyy-MM-ddTHH:mm:ss.zzz000Z").toUtf8()
                         + "'}}");
        QCOMPARE(run.lacks("clock-skew", "scaler", "ahead of our clock"), "");
    }

    void aWebhookThatBlocksBindsAndAStandbyThatHearsNothing()
    {
        m_lab->run({"cut-off", "cp-3"});
        const LabRun run(*m_lab);
        m_lab->run({"nodes", "5"});

        // Port 1 of the API server's own address is closed.
        const auto closed = m_lab->json({"status"}).value("server").toString().replace(":6443", ":1").toUtf8();
        m_lab->apply(
            "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: a},"
            " webhooks: [{name: a.lab.test, clientConfig: {url: '"
            + closed
            + "'}, sideEffects: None, admissionReviewVersions: [v1],"
              " rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods/binding]}]}]}");
        m_lab->run({"pods", "10", "--rate", "5"});
        QCOMPARE(run.lacks("scheduling-stalled", "cp-1", "cp-1 leads, with"), "");
        QCOMPARE(run.lacks("cache-drift", "cp-3",
                           QString("nodes, and the API server has %1").arg(run.timeline().nodes.current.size())),
                 "");
        QCOMPARE(matching(run.summary().value("findings"), {{"id", "cache-drift"}}).size(), 1);
        m_lab->run({"kubectl", "delete", "validatingwebhookconfiguration", "a"});
        m_lab->run({"restart", "cp-3"});
        QCOMPARE(run.lacks("scheduler-restarted", "cp-3", "new process"), "");
    }

    void rejectedRequestsOursAndOthers()
    {
        m_lab->apply(readFile(LEASELINE_SOURCE_DIR "/resources/rbac.yaml"));
        const LabRun bystander(*m_lab);
        const LabRun guest(*m_lab, "kubeconfig-guest");
        // The guest gets a priority level with no seats and no queue.
        m_lab->apply(
            "---\n{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: "
            "none}, spec: {type: Limited,"
            " limited: {nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: {type: Reject}}}}\n---\n"
            "{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, metadata: {name: none}, spec: "
            "{matchingPrecedence: 500,"
            " priorityLevelConfiguration: {name: none}, rules: [{subjects: [{kind: User, user: {name: guest}}],"
            " resourceRules: [{verbs: ['*'], apiGroups: ['*'], resources: ['*'], clusterScope: true, namespaces: "
            "['*']}]}]}}");
        // Such a level still lets one request run at a time. This one takes that place, since its body never ends.
        const Program occupant(m_lab->json({"status"}).value("kubectl").toString(),
                               {"--kubeconfig", m_lab->file("kubeconfig-guest"), "create", "--raw",
                                "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", "-f", "-"});
        QCOMPARE(guest.lacks("api-throttling", "api-server", "rejects our requests with 429"), "");
        QCOMPARE(bystander.lacks("api-throttling", "api-server", "By its own count, it rejected"), "");
    }

    void aLeaderThatStandsStillBrieflyThenForLong()
    {
        const LabRun run(*m_lab);
        QVERIFY(eventually([&] { return run.timeline().schedulerLease()->usualPause.has_value(); }));
        m_lab->run({"stop", "cp-1"});
        QCOMPARE(run.lacks("lease-at-risk", "kube-system/kube-scheduler", "cp-1 went"), "");
        m_lab->run({"cont", "cp-1"});
        QVERIFY(eventually([&] { return run.timeline().schedulerLease()->lateRenewal.has_value(); }));
        QCOMPARE(matching(run.summary().value("leadershipChanges")).size(), 0);

        m_lab->run({"stop", "cp-1"});
        const auto next = m_lab->run({"wait-leader", "--other-than", "cp-1"});
        m_lab->run({"cont", "cp-1"});
        QCOMPARE(run.lacks("dual-leader", "cp-1", "while " + next + " holds the Lease"), "");
    }

    void anApiServerWithoutEtcd()
    {
        const LabRun run(*m_lab);
        m_lab->run({"stop", "etcd"});
        QCOMPARE(run.lacks("api-not-ready", "api-server", "etcd"), "");
    }

    void aColdStandbyAndWhatItCosts()
    {
        m_lab = nullptr;
        const Lab lab({"--schedulers", "2", "--cold-standbys", "--election", "5,3,1"});
        REQUIRE_LAB(lab);
        const LabRun run(lab);
        QCOMPARE(run.lacks("cold-standby", "cp-2", "It uses"), "");
        const auto load = lab.start({"pods", "300", "--rate", "30"});
        lab.run({"wait-bound", "30"});
        lab.run({"kill", "leader"});
        QCOMPARE(run.lacks("cold-standby", "cp-2", "When it took over, its first bind came after"), "");
        QCOMPARE(run.summary().value("leadershipChanges")[0]["standby"], "cold");
    }

    void theMetricsThatKubernetes1_17_2Lacks()
    {
        const Lab lab({"--schedulers", "1", "--version", "1.17.2"});
        REQUIRE_LAB(lab);
        const LabRun run(lab);
        QVERIFY(eventually([&] { return run.timeline().end > Instant(3s); }));
        QCOMPARE(toText(run.summary().value("findings")), "[]");
        lab.run({"pods", "10"});
        for (const char* metric : {"scheduler_pending_pods", "scheduler_schedule_attempts_total"})
            QCOMPARE(
                run.lacks("metric-not-recorded", metric, "kubernetes#87690. Its lane is drawn from the pod watch."),
                "");
    }
};

LEASELINE_SUITE(DiagnosisTest)
#include "tst_diagnosis.moc"
