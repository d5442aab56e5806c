#include "model/collect/scrape/componentcollector.h"

namespace leaseline::collect {

namespace {

/// No control plane has more replicas. Without a limit, anyone who may create pods could make us open any number of
/// tunnels.
constexpr size_t replicasLimit = 32;

std::vector<ReplicaAddress> addressesOf(const std::vector<SchedulerUrl>& urls)
{
    std::vector<ReplicaAddress> addresses;
    for (const auto& [host, url] : urls) {
        const auto shown = url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery);
        auto name = host.isEmpty() ? shown.authority() : host;
        if (std::ranges::any_of(addresses, [&](const auto& other) { return other.route.name == name; }))
            name += QString(" (%1)").arg(addresses.size() + 1);
        addresses.push_back({.route = {name, RouteKind::Url, shown.toString(), !host.isEmpty()}, .url = url});
    }
    return addresses;
}

} // namespace

ComponentCollector::ComponentCollector(const Context& context, const catalog::Component& component,
                                       const NodeCollector& nodes)
    : m_context(context)
    , m_component(component)
    , m_nodes(nodes)
    , m_trustsPods(context.settings.trustSchedulerPods)
{
    if (component.isAtFrontDoor()) {
        const ScrapeRoute route{component.wholeName, RouteKind::FrontDoor, component.discoveries.front().location};
        m_scrapers.push_back(std::make_unique<Scraper>(context, component, ReplicaAddress{route}));
        return;
    }
    if (const auto urls = context.settings.urlsOf(component); !urls.empty()) {
        use(addressesOf(urls));
        return;
    }
    const auto listed = [this] {
        m_podsListed = true;
        podsChanged();
    };
    const auto failed = [this](const kube::Failure& failure, Instant since) {
        // Routes that are known already go on working without this watch, and report their own failures.
        if (m_routes.empty())
            m_context.fail(Target::whole(m_component.source), failure, since);
    };
    m_search.emplace(
        context, component,
        RouteSearch::Handlers{[this, listed, failed](const kube::WatchSpec& spec) {
                                  m_pods.emplace(m_context, m_component, spec, ComponentPods::Handlers{listed, failed});
                              },
                              [this](const ScrapeRoute& route) { use({{route}}); }});
}

void ComponentCollector::nodesChanged()
{
    m_nodesAnswered = true;
    podsChanged();
}

void ComponentCollector::leaseSeen(const LeaseRecord& lease)
{
    if (!m_component.leases.contains(lease.name) || std::exchange(m_holder, lease.holder) == lease.holder)
        return;
    assignRoles();
    scrapeNow();
}

void ComponentCollector::scrapeNow()
{
    for (const auto& scraper : m_scrapers)
        scraper->hurry();
}

std::vector<Target> ComponentCollector::targets() const
{
    std::vector<Target> all;
    all.reserve(m_scrapers.size());
    for (const auto& scraper : m_scrapers)
        all.push_back(scraper->target());
    return all;
}

void ComponentCollector::trustPods()
{
    m_trustsPods = true;
    podsChanged();
}

void ComponentCollector::podsChanged()
{
    if (!m_pods || !m_podsListed || !m_nodesAnswered)
        return;
    std::vector<ComponentPod> pods;
    for (const auto& [name, pod] : m_pods->pods())
        pods.push_back(pod);
    // The usual pods come first. Then no other pod with the same label can take their node's name, or push them past
    // the limit.
    std::ranges::stable_sort(pods, std::greater(), [this](const ComponentPod& pod) {
        return std::pair(pod.isMirror, m_component.isUsualPod(pod.port.pod, pod.node));
    });
    pods.resize(std::min(pods.size(), replicasLimit));

    std::vector<ReplicaAddress> addresses;
    for (const auto& pod : pods) {
        const auto node = m_nodes.nodes() != nullptr ? m_nodes.nodes()->value(pod.node) : NodeInfo();
        // A replica calls itself by its host name, which is the pod's unless it shares the node's network.
        const bool namedByNode = pod.hostNetwork && std::ranges::none_of(addresses, [&](const auto& other) {
                                     return other.route.name == pod.node;
                                 });
        const auto& port = pod.port;
        addresses.push_back(
            {.route = {namedByNode ? pod.node : port.pod, RouteKind::PortForward,
                       QString("%1/%2:%3").arg(port.podNamespace, port.pod, QString::number(port.port)), true,
                       namedByNode && !node.hostname.isEmpty() ? QStringList(node.hostname) : QStringList(),
                       m_component.credentials == catalog::Credentials::IfTrusted && !m_trustsPods
                           && !(pod.isMirror && node.controlPlane)},
             .pod = port});
    }
    use(addresses);
    if (addresses.empty())
        m_context.observe(SourceFailed{Target::whole(m_component.source), GapCause::Unreachable,
                                       QString("no %1 pod is running").arg(m_component.noun),
                                       "Check the control-plane nodes.", m_context.clock.now()});
}

void ComponentCollector::use(const std::vector<ReplicaAddress>& addresses)
{
    auto before = std::exchange(m_scrapers, {});
    std::vector<ScrapeRoute> routes;
    for (const auto& address : addresses) {
        const auto kept =
            std::ranges::find_if(before, [&](const auto& old) { return old && old->address() == address; });
        m_scrapers.push_back(kept != before.end() ? std::move(*kept)
                                                  : std::make_unique<Scraper>(m_context, m_component, address));
        routes.push_back(address.route);
    }
    if (std::exchange(m_routes, routes) != routes)
        m_context.observe(RoutesFound{routes, m_component.source});
    assignRoles();
}

void ComponentCollector::assignRoles()
{
    const auto* leader = m_holder.isEmpty() ? nullptr : routeToHost(m_routes, hostOfHolder(m_holder));
    for (const auto& scraper : m_scrapers)
        scraper->setStandby(leader != nullptr && leader->name != scraper->address().route.name);
}

} // namespace leaseline::collect
