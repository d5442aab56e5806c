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
    , m_trustsPods(context.settings.trustedPods.contains(component.source))
{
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

void ComponentCollector::noteOutcome(const Fact& fact)
{
    const auto* probed = std::get_if<ReplicaProbed>(&fact);
    const auto target = probed != nullptr ? probed->target : targetOf(fact);
    const auto replica = std::ranges::find(m_replicas, target,
                                           [](const Replica& each) { return std::optional(each.scraper->target()); });
    if (replica == m_replicas.end())
        return;
    if (probed != nullptr) {
        // Scrapes may lie far apart. One is made when a replica goes or comes, so that its gap has the right ends.
        const auto answers = [](Readiness readiness) {
            return readiness == Readiness::Ready || readiness == Readiness::NotReady;
        };
        const auto before = std::exchange(replica->readiness, probed->readiness);
        if (before && answers(*before) != answers(probed->readiness))
            replica->scraper->hurry();
    } else if (m_component.hasFrontDoor() && replica->scraper->address().route.kind == RouteKind::PortForward) {
        m_hasAnswered[target->name] |= std::holds_alternative<Scraped>(fact);
        usePods();
    }
}

void ComponentCollector::scrapeNow()
{
    for (const auto& replica : m_replicas)
        replica.scraper->hurry();
}

std::vector<Target> ComponentCollector::targets() const
{
    std::vector<Target> all;
    all.reserve(m_replicas.size());
    for (const auto& replica : m_replicas)
        all.push_back(replica.scraper->target());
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
    m_podAddresses = addresses;
    usePods();
    for (size_t index = 0; index < pods.size(); ++index) {
        const auto& name = addresses[index].route.name;
        if (const auto& container = pods[index].container; std::exchange(m_containers[name], container) != container)
            m_context.observe(ReplicaDescribed{{m_component.source, name}, container});
    }
    if (m_routes.empty())
        m_context.observe(SourceFailed{Target::whole(m_component.source), GapCause::Unreachable,
                                       QString("no %1 pod is running").arg(m_component.id),
                                       "Check the control-plane nodes.", m_context.clock.now()});
}

void ComponentCollector::usePods()
{
    const auto wasTried = [this](const ReplicaAddress& each) { return m_hasAnswered.contains(each.route.name); };
    const auto works = [&](const ReplicaAddress& each) { return wasTried(each) && m_hasAnswered.at(each.route.name); };
    m_usesFrontDoor = m_component.hasFrontDoor() && std::ranges::none_of(m_podAddresses, works)
                      && (m_usesFrontDoor || std::ranges::all_of(m_podAddresses, wasTried));
    auto addresses = m_podAddresses;
    if (m_usesFrontDoor)
        addresses.push_back({frontDoorOf(m_component)});
    use(addresses);
}

void ComponentCollector::use(const std::vector<ReplicaAddress>& addresses)
{
    auto before = std::exchange(m_replicas, {});
    std::vector<ScrapeRoute> routes;
    for (const auto& address : addresses) {
        routes.push_back(address.route);
        const auto kept = std::ranges::find_if(
            before, [&](const Replica& old) { return old.scraper && old.scraper->address() == address; });
        if (kept != before.end()) {
            m_replicas.push_back(std::move(*kept));
            continue;
        }
        m_replicas.push_back({std::make_unique<Scraper>(m_context, m_component, address)});
        if (m_component.readinessPath != nullptr && address.route.kind == RouteKind::PortForward)
            m_replicas.back().probe = std::make_unique<ReadinessProbe>(m_context, m_component, address);
    }
    if (std::exchange(m_routes, routes) != routes)
        m_context.observe(RoutesFound{routes, m_component.source});
    assignRoles();
}

void ComponentCollector::assignRoles()
{
    const auto* leader = m_holder.isEmpty() ? nullptr : routeToHost(m_routes, hostOfHolder(m_holder));
    for (const auto& replica : m_replicas)
        replica.scraper->setStandby(leader != nullptr && leader->name != replica.scraper->address().route.name);
}

} // namespace leaseline::collect
