#include "model/collect/scrape/componentcollector.h"

namespace leaseline::collect {

namespace {

/// No control plane has more replicas. Without a limit, anyone who may create pods could make us open any number of
/// tunnels.
constexpr size_t replicasLimit = 32;
constexpr size_t otherSchedulerPodsLimit = 16;

/// We can do without another scheduler, so one that refuses us is left alone for a while.
const catalog::Component& otherSchedulerRow()
{
    static const auto row = [] {
        auto copy = catalog::component(Source::Scheduler);
        copy.mayBeHidden = true;
        return copy;
    }();
    return row;
}

std::vector<ScrapeRoute> routesOf(const std::vector<ReplicaAddress>& addresses)
{
    std::vector<ScrapeRoute> routes;
    std::ranges::transform(addresses, std::back_inserter(routes), &ReplicaAddress::route);
    return routes;
}

bool hasRouteNamed(const std::vector<ReplicaAddress>& addresses, const QString& name)
{
    return std::ranges::any_of(addresses, [&](const ReplicaAddress& each) { return each.route.name == name; });
}

bool showsLeaderGauge(const metrics::Scrape& scrape)
{
    const auto name = catalog::metricOf(metric::leaderGauge).names.front();
    return std::ranges::any_of(*scrape.layout, [&](const auto& key) { return metrics::viewOf(key.name) == name; });
}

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
    if (component.source == Source::Scheduler)
        m_schedulerSearch.emplace(context, nodes, [this] { otherSchedulersChanged(); });
}

void ComponentCollector::nodesChanged()
{
    if (!std::exchange(m_nodesAnswered, true) && m_schedulerSearch)
        m_schedulerSearch->nodesAnswered();
    podsChanged();
    otherSchedulersChanged();
}

void ComponentCollector::leaseSeen(const LeaseRecord& lease)
{
    if (m_schedulerSearch && !m_component.leases.contains(lease.name) && !lease.isIdentity)
        otherLeaseSeen(lease);
    if (!m_component.leases.contains(lease.name) || std::exchange(m_holder, lease.holder) == lease.holder)
        return;
    assignRoles();
    scrapeNow();
}

void ComponentCollector::otherLeaseSeen(const LeaseRecord& lease)
{
    if (std::exchange(m_otherHolders[lease.name], lease.holder) == lease.holder || lease.holder.isEmpty())
        return;
    m_schedulerSearch->holderSeen(lease.name, lease.holder);
    const auto host = hostOfHolder(lease.holder);
    for (auto& replica : m_replicas) {
        const auto& address = replica.scraper->address();
        if (address.route.hostNames.contains(host) && !m_component.isUsualPod(address.pod.pod, address.route.name)) {
            replica.mayLeadUntil = m_context.clock.now() + 3s;
            replica.scraper->hurry();
        }
    }
    assignRoles();
}

void ComponentCollector::noteOutcome(const Fact& fact)
{
    const auto* probed = std::get_if<ReplicaProbed>(&fact);
    const auto target = probed != nullptr ? probed->target : targetOf(fact);
    const auto replica = std::ranges::find(m_replicas, target,
                                           [](const Replica& each) { return std::optional(each.scraper->target()); });
    if (replica == m_replicas.end())
        return;
    replica->wasTried = true;
    if (const auto* scraped = std::get_if<Scraped>(&fact); scraped != nullptr && m_schedulerSearch) {
        replica->hasLeaderGauge = showsLeaderGauge(scraped->scrape);
        assignRoles();
    } else if (probed != nullptr) {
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
    otherSchedulersChanged();
}

bool ComponentCollector::isSearching() const
{
    // A run does not wait long for what it can do without.
    constexpr Instant latest{4s};
    return m_schedulerSearch && m_context.clock.now() < latest
           && (m_schedulerSearch->isBusy() || !std::ranges::all_of(m_replicas, &Replica::wasTried));
}

ReplicaAddress ComponentCollector::addressOf(const ComponentPod& pod, const QString& name) const
{
    const auto node = m_nodes.nodes() != nullptr ? m_nodes.nodes()->value(pod.node) : NodeInfo();
    const auto nodeAliases = node.hostname.isEmpty() ? QStringList() : QStringList(node.hostname);
    const auto& port = pod.port;
    ScrapeRoute route{.name = name,
                      .kind = RouteKind::PortForward,
                      .address = QString("%1/%2:%3").arg(port.podNamespace, port.pod, QString::number(port.port)),
                      .isHost = true,
                      .aliases = name == pod.node ? nodeAliases : QStringList(),
                      .tokenWithheld = m_component.credentials == catalog::Credentials::IfTrusted && !m_trustsPods
                                       && !(pod.isMirror && node.controlPlane)};
    if (m_component.source == Source::Scheduler) {
        route.workload = pod.scheduler.workload;
        // A host name is cut off at 63 characters.
        route.hostNames = pod.hostNetwork ? QStringList(pod.node) + nodeAliases : QStringList(port.pod.left(63));
        route.lease = pod.scheduler.lease;
    }
    return {.route = route, .pod = port};
}

void ComponentCollector::describe(const std::vector<ComponentPod>& pods, const std::vector<ReplicaAddress>& addresses)
{
    for (size_t index = 0; index < pods.size(); ++index) {
        const auto& name = addresses[index].route.name;
        if (const auto& container = pods[index].container; std::exchange(m_containers[name], container) != container)
            m_context.observe(ReplicaDescribed{{m_component.source, name}, container});
    }
}

void ComponentCollector::otherSchedulersChanged()
{
    if (!m_schedulerSearch || !m_nodesAnswered)
        return;
    auto pods = m_schedulerSearch->pods();
    pods.resize(std::min(pods.size(), otherSchedulerPodsLimit));
    std::vector<ReplicaAddress> addresses;
    for (const auto& pod : pods) {
        const auto& name = pod.port.pod;
        const bool isTaken = hasRouteNamed(addresses, name) || hasRouteNamed(m_addresses, name)
                             || (m_nodes.nodes() != nullptr && m_nodes.nodes()->contains(name));
        addresses.push_back(addressOf(pod, isTaken ? pod.port.podNamespace + '/' + name : name));
        m_otherWorkloads.insert(pod.scheduler.workload);
    }
    if (std::exchange(m_otherAddresses, addresses) != addresses) {
        updateReplicas();
        m_context.observe(RoutesFound{routesOf(addresses), Source::Scheduler, true});
        assignRoles();
    }
    describe(pods, addresses);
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
        const auto isUsualOnItsNode = [&](const ComponentPod& each) {
            return m_component.isUsualPod(each.port.pod, pod.node);
        };
        if (m_schedulerSearch && pod.isMirror && !isUsualOnItsNode(pod) && std::ranges::any_of(pods, isUsualOnItsNode))
            m_otherWorkloads.insert(pod.scheduler.workload);
    }
    for (const auto& pod : pods) {
        // A replica calls itself by its host name, which is the pod's unless it shares the node's network. A node's
        // name is kept for the default scheduler, also while that one's pod is away.
        const bool namedByNode =
            pod.hostNetwork && !hasRouteNamed(addresses, pod.node)
            && (m_component.isUsualPod(pod.port.pod, pod.node) || !m_otherWorkloads.contains(pod.scheduler.workload));
        addresses.push_back(addressOf(pod, namedByNode ? pod.node : pod.port.pod));
    }
    m_podAddresses = addresses;
    usePods();
    describe(pods, addresses);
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
    m_addresses = addresses;
    updateReplicas();
    if (const auto routes = routesOf(addresses); std::exchange(m_routes, routes) != routes)
        m_context.observe(RoutesFound{routes, m_component.source});
    assignRoles();
}

void ComponentCollector::updateReplicas()
{
    auto before = std::exchange(m_replicas, {});
    const auto add = [&](const ReplicaAddress& address, const catalog::Component& component) {
        const auto kept = std::ranges::find_if(
            before, [&](const Replica& old) { return old.scraper && old.scraper->address() == address; });
        if (kept != before.end()) {
            m_replicas.push_back(std::move(*kept));
            return;
        }
        m_replicas.push_back({std::make_unique<Scraper>(m_context, component, address, m_room)});
        if (component.readinessPath != nullptr && address.route.kind == RouteKind::PortForward)
            m_replicas.back().probe = std::make_unique<ReadinessProbe>(m_context, component, address);
    };
    for (const auto& address : m_addresses)
        add(address, m_component);
    for (const auto& address : m_otherAddresses)
        add(address, otherSchedulerRow());
}

void ComponentCollector::assignRoles()
{
    const auto* leader = m_holder.isEmpty() ? nullptr : routeToHost(m_routes, hostOfHolder(m_holder));
    for (const auto& replica : m_replicas) {
        const auto& route = replica.scraper->address().route;
        // Which Lease is another scheduler's is not known here. Its scraper goes by the replica's own gauge.
        const bool isStandby = m_otherWorkloads.contains(route.workload)
                                   ? replica.hasLeaderGauge
                                   : leader != nullptr && leader->name != route.name;
        replica.scraper->setStandby(isStandby && m_context.clock.now() >= replica.mayLeadUntil);
    }
}

} // namespace leaseline::collect
