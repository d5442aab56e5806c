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

/// Looks for a text in a body that may be an API server's whole `/metrics`, without holding the body.
class TextSearch {
public:
    explicit TextSearch(QByteArray text)
        : m_text(std::move(text))
    {
    }

    bool isFound() const { return m_isFound; }

    std::optional<kube::Failure> read(QByteArrayView piece)
    {
        constexpr auto limit = kube::limits::apiServerScrape.inflatedBytes;
        if ((m_bytesRead += piece.size()) > limit)
            return kube::bodyTooLarge(limit);
        // The text may begin in the piece before.
        m_recent = m_recent.right(m_text.size()).append(piece);
        m_isFound = m_isFound || metrics::viewOf(m_recent).find(metrics::viewOf(m_text)) != std::string_view::npos;
        return std::nullopt;
    }

private:
    QByteArray m_text;
    QByteArray m_recent;
    qsizetype m_bytesRead = 0;
    bool m_isFound = false;
};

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
    const bool isOfPods = discovery.kind == RouteKind::PortForward;
    const QString target = isOfPods ? watchFor(discovery).path + "?resourceVersion=0&labelSelector="
                                          + QUrl::toPercentEncoding(discovery.labelSelector)
                                    : discovery.location;
    const auto search = std::make_shared<TextSearch>(isOfPods ? QByteArray("\"containers\"")
                                                              : '\n' + QByteArray(m_component.metricPrefix));
    const auto finished = [this, index, search, kind = discovery.kind](const std::optional<kube::Failure>& failure) {
        if (failure)
            requestFailed(index, *failure);
        else
            search->isFound() || kind == RouteKind::Eks ? choose(index) : tryDiscovery(index + 1);
    };
    m_channel.stream({target, m_context.settings.answerTime(), isOfPods ? "application/json" : "*/*"},
                     {.data = [search](QByteArrayView piece) { return search->read(piece); },
                      .finished = finished,
                      .gzipLimit = kube::limits::apiServerScrape.gzippedBytes,
                      .takesTurns = true});
}

void RouteSearch::requestFailed(size_t index, kube::Failure failure)
{
    const auto& discovery = m_component.discoveries.at(index);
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
