#include "tests/support/json.h"
#include "tests/support/lab.h"
#include "tests/support/window.h"

#include <QPushButton>

using namespace leaseline;
using namespace leaseline::test;

/// The shipped RBAC manifest, what each missing rule costs, and who may see a token.
class RightsTest : public QObject {
    Q_OBJECT

    Lab m_lab{{"--api-servers", "2"}};
    const QByteArray m_manifest = readFile(LEASELINE_SOURCE_DIR "/resources/rbac.yaml");

    QList<QJsonObject> failingSources(const QString& kubeconfig, const QStringList& more = {}) const
    {
        const auto sources = Leaseline(QStringList{"check", "--json", "--kubeconfig", m_lab.file(kubeconfig)} + more)
                                 .json()
                                 .value("sources");
        return sources.isArray() ? matching(sources, {{"ok", false}}) : QList<QJsonObject>{{}};
    }

    static QStringList namesOf(const QList<QJsonObject>& sources)
    {
        QStringList names;
        for (const auto& source : sources)
            names << source["source"].toString() + ' ' + source["state"].toString();
        names.removeDuplicates();
        return names;
    }

private slots:
    void initTestCase() { REQUIRE_LAB(m_lab); }

    void withNoRightsTheApiServerCannotBeUsed()
    {
        Leaseline check({"check", "--kubeconfig", m_lab.file("kubeconfig-guest")});
        QCOMPARE(check.wait(), 1);
        VERIFY_CONTAINS(check.output(), "next: Grant list and watch on nodes in a ClusterRole.");
    }

    void theManifestIsEnough()
    {
        m_lab.apply(m_manifest);
        QVERIFY(eventually([&] { return failingSources("kubeconfig-guest").isEmpty(); }));
    }

    void aMissingRuleCostsOnlyWhatNeedsIt_data()
    {
        QTest::addColumn<QByteArray>("rule");
        QTest::addColumn<QByteArray>("instead");
        QTest::addColumn<QString>("sources");
        QTest::addColumn<QString>("advice");
        const auto row = [](const char* rule, const char* instead, const char* sources, const char* advice) {
            QTest::newRow(advice) << QByteArray(rule) << QByteArray(instead) << sources << advice;
        };
        row("[leases]\n    verbs: [get, list, watch]", "[leases]\n    verbs: [list]", "leases",
            "Grant list and watch on leases.coordination.k8s.io in the namespace kube-system");
        row("[metrics.k8s.io]", "[none]", "metrics-server", "Grant list on nodes.metrics.k8s.io");
        row("[pods/portforward]", "[none]", "scheduler controller-manager api-server etcd",
            "Grant get and create on pods/portforward in the namespace kube-system");
        row("etcd-cp-1,", "", "etcd", "Grant get and create on pods/portforward");
        row("[nodes, pods]", "[pods]", "nodes", "Grant list and watch on nodes");
        row("[horizontalpodautoscalers]", "[none]", "autoscalers", "Grant list and watch on horizontalpodautoscalers");
        row("[/metrics]", "[/none]", "scheduler controller-manager api-server",
            "Grant get on the non-resource URL /metrics");
    }

    void aMissingRuleCostsOnlyWhatNeedsIt()
    {
        QFETCH(QByteArray, rule);
        QFETCH(QByteArray, instead);
        QFETCH(QString, sources);
        QFETCH(QString, advice);
        QVERIFY(m_manifest.contains(rule));
        m_lab.apply(QByteArray(m_manifest).replace(rule, instead));
        // A scheduler remembers a decision for ten seconds. Without the nodes, only the user can vouch for its pod.
        QList<QJsonObject> failing;
        const auto matches = [&] {
            failing = failingSources("kubeconfig-guest",
                                     sources == "nodes"
                                         ? QStringList{"--trust-scheduler-pods", "--trust-controller-manager-pods"}
                                         : QStringList());
            return namesOf(failing) == sources.split(' ').replaceInStrings(QRegularExpression("$"), " denied")
                   && std::ranges::all_of(
                       failing, [&](const QJsonObject& each) { return each["detail"].toString().contains(advice); });
        };
        QVERIFY2(eventually(matches), qPrintable(namesOf(failing).join(", ") + toText(failing.value(0))));
    }

    void withTheFirstReleasesManifestTheRestIsOutOfReachAndNoFault()
    {
        m_lab.apply(readFile(fixture("rbac-1.yaml")));
        QList<QJsonObject> failing;
        QVERIFY2(
            eventually([&] {
                failing = failingSources("kubeconfig-guest");
                return namesOf(failing) == QStringList{"controller-manager denied", "api-server denied", "etcd denied"};
            }),
            qPrintable(namesOf(failing).join(", ")));
        QCOMPARE(failing.size(), 3);
        for (const auto& source : std::as_const(failing))
            QCOMPARE(source["isFault"], false);

        const auto path = m_lab.scratch("released");
        QCOMPARE(Leaseline({"record", "--kubeconfig", m_lab.file("kubeconfig-guest"), "--output", path, "--duration",
                            "6s", "--api-interval", "1s"})
                     .wait(),
                 0);
        Leaseline gate(
            {"summary", path, "--json", "--require", "count(gaps) == 0", "--require", "count(findings) == 0"});
        const auto summary = gate.json();
        QVERIFY2(gate.wait() == 0, qPrintable(toText(summary["requirements"]) + toText(summary["gaps"])));
        QCOMPARE(summary["coverage"]["etcd"], 0);
        QCOMPARE(summary["coverage"]["controller-manager"], 0);
        // The front door stands in for the API servers' own ports.
        QCOMPARE(toText(summary["apiServers"]), toText(QJsonObject{{"seen", 2}, {"known", 2}}));
    }

    void aPodThatOnlyClaimsToBeAnApiServerIsSentNothing()
    {
        // The scheduler listens on that port, and would answer to this token.
        m_lab.apply("{apiVersion: v1, kind: Pod, metadata: {name: impostor, namespace: kube-system, labels: "
                    "{component: kube-apiserver}}, spec: {nodeName: cp-1, hostNetwork: true, containers: [{name: a, "
                    "image: a, args: [--secure-port=10259]}]}}");
        const auto failing =
            failingSources("kubeconfig-token", {"--trust-scheduler-pods", "--trust-controller-manager-pods"});
        QCOMPARE(failing.size(), 1);
        QCOMPARE(failing[0]["target"], "impostor");
        VERIFY_CONTAINS(failing[0]["detail"].toString(), "TLS failed");
        m_lab.run({"kubectl", "delete", "pod", "impostor", "--namespace=kube-system", "--force"});
    }

    void aTokenGoesOnlyToAMirrorPodOnAControlPlaneNode()
    {
        m_lab.run({"kubectl", "label", "node", "cp-2", "node-role.kubernetes.io/control-plane-"});
        m_lab.apply("{apiVersion: v1, kind: Pod, metadata: {name: look-alike, namespace: kube-system, labels: "
                    "{component: kube-scheduler}},"
                    " spec: {nodeName: cp-3, hostNetwork: true, containers: [{name: a, image: a}]}}");
        const auto failing = failingSources("kubeconfig-token");
        QCOMPARE(failing.size(), 2);
        QCOMPARE(failing[0]["target"], "cp-2");
        QCOMPARE(failing[1]["target"], "look-alike");
        for (const auto& source : failing) {
            VERIFY_CONTAINS(source["detail"].toString(), "system:anonymous");
            VERIFY_CONTAINS(source["detail"].toString(), "--trust-scheduler-pods");
        }
        QVERIFY(failingSources("kubeconfig-token", {"--trust-scheduler-pods"}).isEmpty());
        QVERIFY(failingSources("kubeconfig").isEmpty());
    }

    void theUserCanAgreeInTheWindow()
    {
        m_lab.run({"kubectl", "label", "node", "cp-1", "node-role.kubernetes.io/control-plane-"});
        Window shown({.kubeconfig = m_lab.file("kubeconfig-token")});
        auto& session = shown.session;
        session.connectTo();
        const auto buttons = shown.window.findChildren<QPushButton*>();
        const auto offer = [&] { return std::ranges::find(buttons, "Trust these pods", &QPushButton::text); };
        QVERIFY(eventually([&] { return offer() != buttons.end(); }));
        QVERIFY(!session.feed()->timeline().scheduler().leaderHealth.isGood());
        QTest::mouseClick(*offer(), Qt::LeftButton);
        QVERIFY(eventually(
            [&] { return session.feed()->timeline().scheduler().leaderHealth.isGood() && offer() == buttons.end(); }));
    }

    void trustInTheSchedulersPodsIsNoTrustInOthers()
    {
        const auto failing = failingSources("kubeconfig-token", {"--trust-scheduler-pods"});
        QCOMPARE(namesOf(failing), QStringList("controller-manager denied"));
        VERIFY_CONTAINS(failing[0]["detail"].toString(), "--trust-controller-manager-pods");
        QVERIFY(failingSources("kubeconfig-token", {"--trust-scheduler-pods", "--trust-controller-manager-pods"})
                    .isEmpty());
    }

    void aSchedulerUrlGetsCredentialsOnlyIfTheUserInsists()
    {
        const QStringList url{"--scheduler-url",
                              "cp-1=" + m_lab.json({"status"}).value("schedulerUrls")["cp-1"].toString()};
        VERIFY_CONTAINS(failingSources("kubeconfig", url).value(0)["detail"].toString(), "--insecure-scheduler-tls");
        QVERIFY(failingSources("kubeconfig", url + QStringList("--insecure-scheduler-tls")).isEmpty());
    }
};

LEASELINE_SUITE(RightsTest)
#include "tst_rights.moc"
