#include "model/collect/scrape/routesearch.h"

namespace leaseline::collect {

namespace {

using Kind = SchedulerRoute::Kind;

struct Way {
    Kind kind = Kind::PortForward;
    /// The pods' namespace, or the path of the metrics.
    const char* place = "";
    const char* label = "";
    /// A 403 comes also for what does not exist. It counts only if this path, which anyone may read, answers
    /// with this text. With no path it always counts.
    const char* markerPath = "";
    const char* markerText = "";
};

constexpr std::array ways{
    // kubeadm, kind, minikube, RKE2 and Talos
    Way{Kind::PortForward, "kube-system", "component=kube-scheduler"},
    // kops
    Way{Kind::PortForward, "kube-system", "k8s-app=kube-scheduler"},
    Way{Kind::PortForward, "openshift-kube-scheduler", "app=openshift-kube-scheduler", "/apis", "config.openshift.io"},
    Way{Kind::Eks, "/apis/metrics.eks.amazonaws.com/v1/ksh/container/metrics", "", "/apis",
        "metrics.eks.amazonaws.com"},
    // k3s runs all components in one process. This body is large, so it comes last.
    Way{Kind::ApiServer, "/metrics", "", "/version", "k3s"},
};

constexpr Duration searchAgainAfter = 5min;

kube::WatchSpec watchFor(const Way& way)
{
    return {.path = QString("/api/v1/namespaces/%1/pods").arg(way.place),
            .labelSelector = way.label,
            .rights = kube::grantAdvice("list and watch", "pods", way.place)};
}

} // namespace

SchedulerSearch::SchedulerSearch(const Context& context, Handlers handlers)
    : m_context(context)
    , m_handlers(std::move(handlers))
    , m_channel(context.credentials)
    , m_pacer(
          context.clock, std::min<Duration>(context.settings.interval, 1s),
          [this] {
              m_denial.reset();
              if (!m_done)
                  tryWay(0);
          },
          [this] { m_channel.reset(); })
{
    m_pacer.hurry();
}

void SchedulerSearch::tryWay(size_t index)
{
    if (index == ways.size()) {
        giveUp();
        return;
    }
    const auto& way = ways.at(index);
    const QString target = way.kind == Kind::PortForward ? watchFor(way).path + "?resourceVersion=0&labelSelector="
                                                               + QUrl::toPercentEncoding(way.label)
                                                         : way.place;
    m_channel.fetch(
        {target, m_context.settings.answerTime(), way.kind == Kind::PortForward ? "application/json" : "*/*"},
        [this, index](const auto& response) { answered(index, response); });
}

void SchedulerSearch::answered(size_t index, const Result<kube::Response, kube::Failure>& response)
{
    const auto& way = ways.at(index);
    if (response) {
        const auto& body = response->body;
        const bool found = way.kind == Kind::PortForward ? body.contains("\"containers\"")
                                                         : way.kind == Kind::Eks || body.contains("\nscheduler_");
        found ? choose(index) : tryWay(index + 1);
        return;
    }
    auto failure = response.error();
    if (failure.status == 404 || (way.kind == Kind::ApiServer && failure.fault == kube::Fault::Malformed)) {
        tryWay(index + 1);
    } else if (failure.status == 403 && QByteArrayView(way.markerPath).isEmpty()) {
        m_denial = failure;
        m_denial->nextStep = watchFor(way).rights;
        tryWay(index + 1);
    } else if (failure.status == 403 || (way.kind == Kind::Eks && failure.status == 503)) {
        askForMarker(index);
    } else {
        // Asking a large cluster for all its metrics again and again would add to its trouble.
        if (way.kind == Kind::ApiServer)
            failure.retryAfter = std::max<Duration>(failure.retryAfter, 30s);
        fail(failure);
    }
}

void SchedulerSearch::askForMarker(size_t index)
{
    // If it is this kind of cluster, the way is chosen, and its own requests tell what is wrong.
    m_channel.fetch({ways.at(index).markerPath}, [this, index](const auto& marker) {
        if (marker && marker->body.contains(ways.at(index).markerText))
            choose(index);
        else if (marker || marker.error().status == 403 || marker.error().status == 404)
            tryWay(index + 1);
        else
            fail(marker.error());
    });
}

void SchedulerSearch::fail(kube::Failure failure)
{
    failure.detail.prepend("can't ask the API server for the schedulers: ");
    failure.upstream = true;
    m_context.fail(Target::anyScheduler(), failure, m_pacer.started());
    m_pacer.failed(failure.retryAfter);
}

void SchedulerSearch::choose(size_t index)
{
    m_done = true;
    m_channel.reset();
    const auto& way = ways.at(index);
    if (way.kind == Kind::PortForward)
        m_handlers.foundPods(watchFor(way));
    else
        m_handlers.foundRoute({way.kind == Kind::Eks ? "eks" : "in-process", way.kind, way.place});
}

void SchedulerSearch::giveUp()
{
    m_channel.reset();
    if (m_denial) {
        m_context.fail(Target::anyScheduler(), *m_denial, m_pacer.started());
        m_pacer.rest(5s);
        return;
    }
    m_context.observe(SourceFailed{Target::anyScheduler(), GapCause::NotExposed,
                                   "this cluster offers no route to its scheduler's metrics",
                                   "That is usual on GKE and AKS. If you know an address, pass --scheduler-url, or if "
                                   "a store has them, --prometheus.",
                                   m_pacer.started()});
    m_pacer.rest(searchAgainAfter);
}

} // namespace leaseline::collect
