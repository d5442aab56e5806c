#include "model/collect/scrape/componentcollector.h"

namespace leaseline::collect {

namespace {

/// No control plane has more. Anyone who may create pods could otherwise make us open tunnels without end.
constexpr size_t schedulersLimit = 32;

std::vector<SchedulerAddress> addressesOf(const std::vector<SchedulerUrl>& urls)
{
    std::vector<SchedulerAddress> addresses;
    for (const auto& [host, url] : urls) {
        const auto shown = url.adjusted(QUrl::RemoveUserInfo | QUrl::RemoveQuery);
        auto name = host.isEmpty() ? shown.authority() : host;
        if (std::ranges::any_of(addresses, [&](const auto& other) { return other.route.name == name; }))
            name += QString(" (%1)").arg(addresses.size() + 1);
        addresses.push_back(
            {.route = {name, SchedulerRoute::Kind::Url, shown.toString(), !host.isEmpty()}, .url = url});
    }
    return addresses;
}

} // namespace

SchedulerCollector::SchedulerCollector(const Context& context, const NodeCollector& nodes)
    : m_context(context)
    , m_nodes(nodes)
    , m_trustsPods(context.settings.trustSchedulerPods)
{
    if (!context.settings.schedulerUrls.empty()) {
        use(addressesOf(context.settings.schedulerUrls));
        return;
    }
    const auto listed = [this] {
        m_podsListed = true;
        podsChanged();
    };
    const auto failed = [this](const kube::Failure& failure, Instant since) {
        // Routes that are known go on working, and tell their own failures.
        if (m_routes.empty())
            m_context.fail(Target::anyScheduler(), failure, since);
    };
    m_search.emplace(
        context, SchedulerSearch::Handlers{[this, listed, failed](const kube::WatchSpec& spec) {
                                               m_pods.emplace(m_context, spec, SchedulerPods::Handlers{listed, failed});
                                           },
                                           [this](const SchedulerRoute& route) { use({{route}}); }});
}

void SchedulerCollector::nodesChanged()
{
    m_nodesAnswered = true;
    podsChanged();
}

void SchedulerCollector::leaseSeen(const QString& holder)
{
    if (std::exchange(m_holder, holder) == holder)
        return;
    assignRoles();
    scrapeNow();
}

void SchedulerCollector::scrapeNow()
{
    for (const auto& scraper : m_scrapers)
        scraper->hurry();
}

void SchedulerCollector::trustPods()
{
    m_trustsPods = true;
    podsChanged();
}

void SchedulerCollector::podsChanged()
{
    if (!m_pods || !m_podsListed || !m_nodesAnswered)
        return;
    std::vector<SchedulerPod> pods;
    for (const auto& [name, pod] : m_pods->pods())
        pods.push_back(pod);
    // Neither a look-alike nor a second scheduler on the same node may take the default scheduler's name or place.
    std::ranges::stable_sort(pods, std::greater(), [](const SchedulerPod& pod) {
        return std::pair(pod.isMirror, isUsualSchedulerPod(pod.port.pod, pod.node));
    });
    pods.resize(std::min(pods.size(), schedulersLimit));

    std::vector<SchedulerAddress> addresses;
    for (const auto& pod : pods) {
        const auto node = m_nodes.nodes() != nullptr ? m_nodes.nodes()->value(pod.node) : NodeInfo();
        // A scheduler calls itself by its host name, which is the pod's unless it shares the node's network.
        const bool namedByNode = pod.hostNetwork && std::ranges::none_of(addresses, [&](const auto& other) {
                                     return other.route.name == pod.node;
                                 });
        const auto& port = pod.port;
        addresses.push_back(
            {.route = {namedByNode ? pod.node : port.pod, SchedulerRoute::Kind::PortForward,
                       QString("%1/%2:%3").arg(port.podNamespace, port.pod, QString::number(port.port)), true,
                       namedByNode && !node.hostname.isEmpty() ? QStringList(node.hostname) : QStringList(),
                       !m_trustsPods && !(pod.isMirror && node.controlPlane)},
             .pod = port});
    }
    use(addresses);
    if (addresses.empty())
        m_context.observe(SourceFailed{Target::anyScheduler(), GapCause::Unreachable, "no scheduler pod is running",
                                       "Check the control-plane nodes.", m_context.clock.now()});
}

void SchedulerCollector::use(const std::vector<SchedulerAddress>& addresses)
{
    auto before = std::exchange(m_scrapers, {});
    std::vector<SchedulerRoute> routes;
    for (const auto& address : addresses) {
        const auto kept =
            std::ranges::find_if(before, [&](const auto& old) { return old && old->address() == address; });
        m_scrapers.push_back(kept != before.end() ? std::move(*kept)
                                                  : std::make_unique<SchedulerScraper>(m_context, address));
        routes.push_back(address.route);
    }
    if (std::exchange(m_routes, routes) != routes)
        m_context.observe(SchedulersFound{routes});
    assignRoles();
}

void SchedulerCollector::assignRoles()
{
    const auto* leader = m_holder.isEmpty() ? nullptr : routeToHost(m_routes, hostOfHolder(m_holder));
    for (const auto& scraper : m_scrapers)
        scraper->setStandby(leader != nullptr && leader->name != scraper->address().route.name);
}

} // namespace leaseline::collect
