#include "tests/support/fakes/fakecluster.h"
#include "tests/support/json.h"
#include "tests/support/program.h"
#include "tests/support/suite.h"

using namespace leaseline;
using namespace leaseline::test;

namespace {

const char* const openShiftRoute = "/apis/route.openshift.io/v1/namespaces/openshift-monitoring/routes/thanos-querier";
const char* const storesTime = "{\"status\":\"success\",\"data\":{\"resultType\":\"scalar\",\"result\":[1,\"1\"]}}";

/// A cluster with these services, each `NAMESPACE/NAME:PORT`. None answers until the test says so.
struct ClusterWithServices : FakeCluster {
    explicit ClusterWithServices(const QStringList& services)
    {
        QJsonArray items;
        for (const auto& service : services) {
            const auto parts = service.split(QRegularExpression("[/:]"));
            const QJsonObject port{{"name", "web"}, {"port", parts[2].toInt()}};
            items.append(QJsonObject{{"metadata", QJsonObject{{"namespace", parts[0]}, {"name", parts[1]}}},
                                     {"spec", QJsonObject{{"ports", QJsonArray{port}}}}});
        }
        on("/api/v1/services", 200, QJsonDocument(QJsonObject{{"items", items}}).toJson());
    }

    void answerAt(const QString& service, int status, const QByteArray& body, const QString& prefix = {})
    {
        on(QString("/api/v1/namespaces/%1/services/%2/proxy%3/api/v1/query")
               .arg(service.section('/', 0, 0), service.section('/', 1), prefix),
           status, body);
    }

    /// The state, detail and next step that `check` gives for the store.
    QString check(const QStringList& options = {}) const
    {
        const QTemporaryDir folder;
        Leaseline program(
            QStringList{"check", "--json", "--kubeconfig", writeFile(folder.filePath("kubeconfig"), kubeconfig())}
            + options);
        const auto store = matching(program.json().value("sources"), {{"source", "prometheus"}}).value(0);
        return QString("%1: %2 %3")
            .arg(store["state"].toString(), store["detail"].toString(), store["nextStep"].toString());
    }
};

} // namespace

/// `check` suggests only a way to a store that can work.
class StoreSearchTest : public QObject {
    Q_OBJECT

private slots:
    void openShiftsStoreIsReachedByItsRoute()
    {
        ClusterWithServices cluster({"openshift-monitoring/prometheus-k8s:9091",
                                     "openshift-monitoring/thanos-querier:9091",
                                     "openshift-user-workload-monitoring/prometheus-operated:9090"});
        VERIFY_CONTAINS(cluster.check(), "--prometheus https://$(oc get route thanos-querier -n openshift-monitoring");

        cluster.on(openShiftRoute, 200, "{\"spec\":{\"host\":\"thanos-querier.apps.test\"}}");
        const QString advice =
            "--prometheus https://thanos-querier.apps.test --prometheus-token-file <(oc whoami -t). That takes the "
            "ClusterRole cluster-monitoring-view";
        const auto said = cluster.check();
        VERIFY_CONTAINS(said, advice);
        QVERIFY2(said.startsWith("not-exposed") && !said.contains("prometheus-k8s"), qPrintable(said));

        cluster.on(openShiftRoute, 200, "{\"spec\":{\"host\":\"not a host\"}}");
        VERIFY_CONTAINS(cluster.check(), "https://$(oc get route");
    }

    void openShiftsServiceIsAnsweredWithItsRoute()
    {
        ClusterWithServices cluster({});
        const QString service = "openshift-monitoring/prometheus-k8s:9091";
        cluster.answerAt(service, 400, "Client sent an HTTP request to an HTTPS server.");
        VERIFY_CONTAINS(cluster.check({"--prometheus", service}), "oc get route thanos-querier");
    }

    void aServiceThatRefusesIsPassedOver()
    {
        ClusterWithServices cluster({"monitoring/prometheus-k8s:9090", "metrics/vmselect-main:8481"});
        cluster.answerAt("monitoring/prometheus-k8s:9090", 401, "Unauthorized");
        VERIFY_CONTAINS(cluster.check(), "not-exposed: the cluster has the service monitoring/prometheus-k8s:9090, "
                                         "which can't be read: 401 Unauthorized");

        cluster.answerAt("metrics/vmselect-main:8481", 200, storesTime, "/select/0/prometheus");
        VERIFY_CONTAINS(cluster.check(), "pass --prometheus metrics/vmselect-main:8481/select/0/prometheus");
    }

    void aServiceThatMayNotBeTriedIsStillSuggested()
    {
        ClusterWithServices cluster({"monitoring/prometheus-k8s:9090"});
        cluster.answerAt("monitoring/prometheus-k8s:9090", 403, "cannot get resource services/proxy");
        VERIFY_CONTAINS(cluster.check(), "pass --prometheus monitoring/prometheus-k8s:9090");
    }
};

LEASELINE_SUITE(StoreSearchTest)
#include "tst_storesearch.moc"
