#include "model/collect/scrape/routesearch.h"

namespace leaseline::collect {

namespace {

constexpr Duration searchAgainAfter = 5min;

kube::WatchSpec watchFor(const catalog::Discovery& discovery)
{
    return {.path = QString("/api/v1/namespaces/%1/pods").arg(discovery.location),
            .labelSelector = discovery.labelSelector,
            .rights = kube::grantAdvice("list and watch", "pods", discovery.location)};
}

} // namespace

ScrapeRoute frontDoorOf(const catalog::Component& component)
{
    return {component.wholeName, RouteKind::FrontDoor, component.discoveries.back().location};
}

RouteSearch::RouteSearch(const Context& context, const catalog::Component& component, Handlers handlers)
    : m_context(context)
    , m_component(component)
    , m_handlers(std::move(handlers))
    , m_channel(context.credentials)
    , m_pacer(
          context.clock, std::min<Duration>(context.settings.interval, 1s),
          [this] {
              m_denial.reset();
              if (!m_done)
                  tryDiscovery(0);
          },
          [this] { m_channel.reset(); })
{
    m_pacer.hurry();
}

void RouteSearch::tryDiscovery(size_t index)
{
    if (index == m_component.discoveries.size()) {
        giveUp();
        return;
    }
    const auto& discovery = m_component.discoveries.at(index);
    if (discovery.kind == RouteKind::FrontDoor) {
        choose(index);
        return;
    }
    if (discovery.goesByMarker) {
        askForMarker(index);
        return;
    }
    const QString target = discovery.kind == RouteKind::PortForward
                               ? watchFor(discovery).path + "?resourceVersion=0&labelSelector="
                                     + QUrl::toPercentEncoding(discovery.labelSelector)
                               : discovery.location;
    m_channel.fetch({target, m_context.settings.answerTime(),
                     discovery.kind == RouteKind::PortForward ? "application/json" : "*/*"},
                    [this, index](const auto& response) { answered(index, response); });
}

void RouteSearch::answered(size_t index, const Result<kube::Response, kube::Failure>& response)
{
    const auto& discovery = m_component.discoveries.at(index);
    if (response) {
        const auto& body = response->body;
        const bool found =
            discovery.kind == RouteKind::PortForward
                ? body.contains("\"containers\"")
                : discovery.kind == RouteKind::Eks || body.contains('\n' + QByteArray(m_component.metricPrefix));
        found ? choose(index) : tryDiscovery(index + 1);
        return;
    }
    auto failure = response.error();
    if (failure.status == 404 || (discovery.kind == RouteKind::ApiServer && failure.fault == kube::Fault::Malformed)) {
        tryDiscovery(index + 1);
    } else if (failure.status == 403 && QByteArrayView(discovery.markerPath).isEmpty()) {
        m_denial = failure;
        m_denial->nextStep = watchFor(discovery).rights;
        tryDiscovery(index + 1);
    } else if (failure.status == 403 || (discovery.kind == RouteKind::Eks && failure.status == 503)) {
        askForMarker(index);
    } else {
        // Asking a large cluster for all its metrics again and again would add to its trouble.
        if (discovery.kind == RouteKind::ApiServer)
            failure.retryAfter = std::max<Duration>(failure.retryAfter, 30s);
        fail(failure);
    }
}

void RouteSearch::askForMarker(size_t index)
{
    // If the marker shows this kind of cluster, the discovery is chosen, and its own requests then report what is
    // wrong.
    m_channel.fetch({m_component.discoveries.at(index).markerPath}, [this, index](const auto& marker) {
        if (marker && marker->body.contains(m_component.discoveries.at(index).markerText))
            choose(index);
        else if (marker || marker.error().status == 403 || marker.error().status == 404)
            tryDiscovery(index + 1);
        else
            fail(marker.error());
    });
}

void RouteSearch::fail(kube::Failure failure)
{
    failure.detail.prepend(QString("can't ask the API server for the %1s: ").arg(m_component.noun));
    failure.upstream = true;
    m_context.fail(Target::whole(m_component.source), failure, m_pacer.started());
    m_pacer.failed(failure.retryAfter);
}

void RouteSearch::choose(size_t index)
{
    m_done = true;
    m_channel.reset();
    const auto& discovery = m_component.discoveries.at(index);
    if (discovery.kind == RouteKind::PortForward)
        m_handlers.foundPods(watchFor(discovery));
    else if (discovery.kind == RouteKind::FrontDoor)
        m_handlers.foundRoute(frontDoorOf(m_component));
    else
        m_handlers.foundRoute(
            {discovery.kind == RouteKind::Eks ? "eks" : "in-process", discovery.kind, discovery.location});
}

void RouteSearch::giveUp()
{
    m_channel.reset();
    if (m_denial) {
        m_context.fail(Target::whole(m_component.source), *m_denial, m_pacer.started());
        m_pacer.rest(m_component.mayBeHidden ? restAfterRefusal : 5s);
        return;
    }
    m_context.observe(SourceFailed{Target::whole(m_component.source), GapCause::NotExposed,
                                   QString("this cluster offers no route to its %1's metrics").arg(m_component.id),
                                   m_component.advice.withoutRoute, m_pacer.started()});
    m_pacer.rest(searchAgainAfter);
}

} // namespace leaseline::collect
