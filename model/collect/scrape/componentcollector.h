#pragma once

#include "model/collect/scrape/componentpods.h"
#include "model/collect/scrape/readinessprobe.h"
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
    /// Takes any fact, and heeds the answers and failures of its own replicas.
    void noteOutcome(const Fact& fact);
    void scrapeNow();
    /// The replicas that it scrapes.
    std::vector<Target> targets() const;
    /// The user has agreed to send a token to every pod of the component.
    void trustPods();

private:
    struct Replica {
        std::unique_ptr<Scraper> scraper;
        std::unique_ptr<ReadinessProbe> probe;
        std::optional<Readiness> readiness;
    };

    void podsChanged();
    /// Uses the pods' addresses, and beside them the front door for as long as none of them works.
    void usePods();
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
    std::vector<Replica> m_replicas;
    std::vector<ReplicaAddress> m_podAddresses;
    /// For each replica that has been tried, whether it has ever answered.
    std::map<QString, bool> m_hasAnswered;
    bool m_usesFrontDoor = false;
    std::map<QString, ContainerInfo> m_containers;
};

} // namespace leaseline::collect
