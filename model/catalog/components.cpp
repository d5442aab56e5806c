#include "model/catalog/components.h"

namespace leaseline::catalog {

std::span<const Component> components()
{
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
         .credentials = Credentials::IfTrusted,
         .advice = {
             .withoutRoute = "That is usual on GKE and AKS. If you know an address, pass --scheduler-url, or if a "
                             "store has them, --prometheus.",
             .withoutLeader = "If this lasts, give a route to each replica with --scheduler-url HOST=URL.",
             .ifPortIsClosed = "If the scheduler is running, check its --bind-address and --secure-port: a "
                               "port-forward reaches only loopback.",
             .withoutWebSockets = "Without them, use --scheduler-url or --prometheus."},
         // If a cluster has both, the usual one is a leftover.
         .leases = {openShiftLease, usualSchedulerLease},
         .leaderWork = metric::leaderThroughput},

        // Its body is megabytes, so it is scraped only on request, and seldom.
        {.source = Source::ApiServer, .id = "api-server", .noun = "API server", .program = "kube-apiserver",
         .metricPrefix = "apiserver_",
         .wholeName = "metrics", .wholeTitle = "API metrics",
         .discoveries = {{RouteKind::FrontDoor, "/metrics"}},
         .credentials = Credentials::IfTrusted,
         .enablingFlag = "--api-metrics"},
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
