#pragma once

#include "model/collect/scrape/componentpods.h"
#include "model/collect/scrape/routesearch.h"
#include "model/collect/scrape/scraper.h"
#include "model/collect/watch/nodecollector.h"

namespace leaseline::collect {

/// Keeps a scraper running for each replica of one component that there is a route to.
class ComponentCollector {
public:
    ComponentCollector(const Context& context, const catalog::Component& component, const NodeCollector& nodes);

    /// Call this when the node watch first answers or fails, and when nodes change. Whether a pod may be sent a token
    /// depends on its node, so no tunnel is opened before the first call.
    void nodesChanged();
    /// Takes any Lease, and heeds the component's own.
    void leaseSeen(const LeaseRecord& lease);
    void scrapeNow();
    /// The replicas that it scrapes.
    std::vector<Target> targets() const;
    /// The user has agreed to send a token to every pod of the component.
    void trustPods();

private:
    void podsChanged();
    void use(const std::vector<ReplicaAddress>& addresses);
    void assignRoles();

    const Context& m_context;
    const catalog::Component& m_component;
    const NodeCollector& m_nodes;
    bool m_nodesAnswered = false;
    bool m_podsListed = false;
    bool m_trustsPods;
    QString m_holder;
    std::optional<RouteSearch> m_search;
    std::optional<ComponentPods> m_pods;
    std::vector<ScrapeRoute> m_routes;
    std::vector<std::unique_ptr<Scraper>> m_scrapers;
};

} // namespace leaseline::collect
