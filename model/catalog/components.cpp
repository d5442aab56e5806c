#include "model/catalog/components.h"

namespace leaseline::catalog {

std::span<const Component> components()
{
    static const QStringList ofElectedClients{"kube-api-qps",
                                              "kube-api-burst",
                                              "leader-elect",
                                              "leader-elect-lease-duration",
                                              "leader-elect-renew-deadline",
                                              "leader-elect-retry-period"};
    // clang-format off
    static const std::vector<Component> rows{
        {.source = Source::Scheduler, .id = "scheduler", .noun = "scheduler", .program = "kube-scheduler",
         .metricPrefix = "scheduler_",
         .wholeName = "kube-scheduler", .wholeTitle = "Scheduler metrics",
         .discoveries = {
             // kubeadm, kind, minikube, RKE2 and Talos
             {RouteKind::PortForward, "kube-system", "component=kube-scheduler"},
             // kops
             {RouteKind::PortForward, "kube-system", "k8s-app=kube-scheduler"},
             {RouteKind::PortForward, "openshift-kube-scheduler", "app=openshift-kube-scheduler",
              "/apis", "config.openshift.io"},
             {RouteKind::Eks, "/apis/metrics.eks.amazonaws.com/v1/ksh/container/metrics", "",
              "/apis", "metrics.eks.amazonaws.com"},
             // k3s runs all components in one process. That body is large, so it is tried last.
             {RouteKind::ApiServer, "/metrics", "", "/version", "k3s"}},
         .port = {.usual = 10259, .ignored = 10251},
         .credentials = Credentials::IfTrusted, .trustFlag = "trust-scheduler-pods",
         .advice = {
             .withoutRoute = "That is usual on GKE and AKS. If you know an address, pass --scheduler-url, or if a "
                             "store has them, --prometheus.",
             .withoutLeader = "If this lasts, give a route to each replica with --scheduler-url HOST=URL.",
             .ifPortIsClosed = "If the scheduler is running, check its --bind-address and --secure-port: a "
                               "port-forward reaches only loopback.",
             .withoutWebSockets = "Without them, use --scheduler-url or --prometheus."},
         // If a cluster has both, the usual one is a leftover.
         .leases = {openShiftLease, usualSchedulerLease},
         .leaderWork = metric::leaderThroughput,
         .cpu = metric::schedulerCpu, .memory = metric::schedulerMemory, .tuningFlags = ofElectedClients,
         .flagsIgnoredWithConfig = {"kube-api-qps", "kube-api-burst"},
         .inStores = schedulerInStores()},

        {.source = Source::ControllerManager, .id = "controller-manager", .noun = "controller-manager",
         .program = "kube-controller-manager",
         // A standby runs no controllers, but it does ask for its Lease.
         .metricPrefix = "rest_client_",
         .wholeName = "kube-controller-manager", .wholeTitle = "Controller metrics", .replicaPrefix = "Controllers on ",
         .discoveries = {
             {RouteKind::PortForward, "kube-system", "component=kube-controller-manager"},
             {RouteKind::PortForward, "kube-system", "k8s-app=kube-controller-manager"},
             {RouteKind::PortForward, "openshift-kube-controller-manager", "app=kube-controller-manager",
              "/apis", "config.openshift.io"},
             {RouteKind::Eks, "/apis/metrics.eks.amazonaws.com/v1/kcm/container/metrics", "",
              "/apis", "metrics.eks.amazonaws.com"},
             {RouteKind::ApiServer, "/metrics", "", "/version", "k3s", true}},
         .port = {.usual = 10257, .ignored = 10252},
         .credentials = Credentials::IfTrusted, .trustFlag = "trust-controller-manager-pods",
         .advice = {
             .withoutRoute = "That is usual on GKE and AKS. If a store has them, pass --prometheus.",
             .ifPortIsClosed = "If the controller-manager is running, check its --bind-address and --secure-port: a "
                               "port-forward reaches only loopback.",
             .withoutWebSockets = "Without them, use --prometheus."},
         .leases = {controllerManagerLease},
         .intervalsPerScrape = 2, .mayBeHidden = true,
         .cpu = metric::controllerCpu, .memory = metric::controllerMemory,
         .tuningFlags = ofElectedClients + QStringList{"concurrent-deployment-syncs", "concurrent-replicaset-syncs",
             "concurrent-job-syncs", "concurrent-gc-syncs", "concurrent-namespace-syncs",
             "node-monitor-grace-period"},
         .inStores = controllerManagerInStores()},

        // Its body is megabytes, so it has an interval of its own.
        {.source = Source::ApiServer, .id = "api-server", .noun = "API server", .program = "kube-apiserver",
         .metricPrefix = "apiserver_",
         .wholeName = "metrics", .wholeTitle = "API metrics", .replicaPrefix = "API server on ",
         .discoveries = {
             {RouteKind::PortForward, "kube-system", "component=kube-apiserver"},
             {RouteKind::PortForward, "kube-system", "k8s-app=kube-apiserver"},
             {RouteKind::PortForward, "openshift-kube-apiserver", "app=openshift-kube-apiserver",
              "/apis", "config.openshift.io"},
             {RouteKind::FrontDoor, "/metrics"}},
         .port = {.usual = 6443, .ignored = 8080},
         .credentials = Credentials::IfVerified,
         .advice = {
             .ifPortIsClosed = "If the API server is running, check its --bind-address: a port-forward reaches only "
                               "loopback.",
             .withoutWebSockets = "Without them, only the kubeconfig's own address is scraped."},
         .readinessPath = "/readyz", .mayBeHidden = true,
         .cpu = metric::apiCpu, .memory = metric::apiMemory,
         .tuningFlags = {"max-requests-inflight", "max-mutating-requests-inflight", "enable-priority-and-fairness",
                         "watch-cache", "goaway-chance", "request-timeout", "etcd-compaction-interval", "event-ttl"},
         .inStores = apiServerInStores()},

        // Its client port needs a certificate that can read every Secret, so only its metrics port is ever asked.
        {.source = Source::Etcd, .id = "etcd", .noun = "etcd member", .program = "etcd",
         .metricPrefix = "etcd_server_",
         .wholeName = "etcd", .wholeTitle = "etcd metrics", .replicaPrefix = "etcd on ",
         .discoveries = {
             // kubeadm, kind, minikube and RKE2
             {RouteKind::PortForward, "kube-system", "component=etcd"},
             // kops, if its metrics are switched on
             {RouteKind::PortForward, "kube-system", "k8s-app=etcd-manager-main"}},
         .port = {.flagPattern = R"((?:--listen-metrics-urls[= ]|ETCD_LISTEN_METRICS_URLS=)\S*?http://[^\s,]*:(\d+))",
                  .usual = 2381, .ignored = 2379, .usesTls = false},
         .credentials = Credentials::Never,
         .advice = {
             .withoutRoute = "That is usual on a managed cluster, k3s, Talos and OpenShift. If a store has them, "
                             "pass --prometheus.",
             .ifPortIsClosed = "If etcd is running, check that its --listen-metrics-urls has an http:// address on "
                               "loopback.",
             .withoutWebSockets = "Without them, use --prometheus."},
         .intervalsPerScrape = 2, .mayBeHidden = true,
         .cpu = metric::etcdCpu, .memory = metric::etcdMemory,
         .tuningFlags = {"quota-backend-bytes", "heartbeat-interval", "election-timeout", "snapshot-count",
                         "auto-compaction-mode", "auto-compaction-retention", "unsafe-no-fsync"},
         .inStores = etcdInStores()},
    };
    // clang-format on
    return rows;
}

const Component* findComponent(Source source)
{
    const auto rows = components();
    const auto found = std::ranges::find(rows, source, &Component::source);
    return found != rows.end() ? &*found : nullptr;
}

const Component* findComponent(QStringView id)
{
    const auto rows = components();
    const auto found =
        std::ranges::find_if(rows, [&](const Component& row) { return id == QLatin1StringView(row.id); });
    return found != rows.end() ? &*found : nullptr;
}

const Component& component(Source source)
{
    const auto* found = findComponent(source);
    if (found == nullptr)
        qFatal("Source %d has no row in the catalogue of components", int(source));
    return *found;
}

bool Component::isUsualPod(const QString& pod, const QString& node) const
{
    const QString usual = program + ('-' + node);
    return pod == usual || pod == "openshift-" + usual;
}

} // namespace leaseline::catalog
