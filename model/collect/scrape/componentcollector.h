#pragma once

#include "model/collect/scrape/componentpods.h"
#include "model/collect/scrape/readinessprobe.h"
#include "model/collect/scrape/routesearch.h"
#include "model/collect/scrape/schedulersearch.h"
#include "model/collect/scrape/scraper.h"
#include "model/collect/watch/nodecollector.h"

namespace leaseline::collect {

/// Keeps a scraper running for each replica of one component that there is a route to. For the scheduler, that
/// includes the replicas of other schedulers. Which replica is whose, the fold decides.
class ComponentCollector {
public:
    ComponentCollector(const Context& context, const catalog::Component& component, const NodeCollector& nodes);

    /// Call this when the node watch first answers or fails, and when nodes change. Whether a pod may be sent a token
    /// depends on its node, so no tunnel is opened before the first call.
    void nodesChanged();
    /// Takes any Lease, and heeds the component's own, and those that may be another scheduler's.
    void leaseSeen(const LeaseRecord& lease);
    /// Takes any fact, and heeds the answers and failures of its own replicas.
    void noteOutcome(const Fact& fact);
    void scrapeNow();
    /// The replicas that it scrapes.
    std::vector<Target> targets() const;
    /// The user has agreed to send a token to every pod of the component.
    void trustPods();
    /// Whether another scheduler may be about to be found, or to answer for the first time.
    bool isSearching() const;

private:
    struct Replica {
        std::unique_ptr<Scraper> scraper;
        std::unique_ptr<ReadinessProbe> probe;
        std::optional<Readiness> readiness;
        bool wasTried = false;
        bool hasLeaderGauge = false;
        /// Its host has just taken a Lease that may be its own. The gauge follows a moment after the Lease.
        Instant mayLeadUntil;
    };

    void podsChanged();
    void otherSchedulersChanged();
    ReplicaAddress addressOf(const ComponentPod& pod, const QString& name) const;
    void describe(const std::vector<ComponentPod>& pods, const std::vector<ReplicaAddress>& addresses);
    void otherLeaseSeen(const LeaseRecord& lease);
    /// Uses the pods' addresses, and beside them the front door for as long as none of them works.
    void usePods();
    void use(const std::vector<ReplicaAddress>& addresses);
    /// Starts and ends scrapers, so that each address of both lists has one.
    void updateReplicas();
    void assignRoles();

    const Context& m_context;
    const catalog::Component& m_component;
    const NodeCollector& m_nodes;
    bool m_nodesAnswered = false;
    bool m_podsListed = false;
    bool m_trustsPods;
    QString m_holder;
    SeriesRoom m_room;
    std::optional<RouteSearch> m_search;
    std::optional<ComponentPods> m_pods;
    std::vector<ReplicaAddress> m_addresses;
    std::vector<ScrapeRoute> m_routes;
    std::vector<Replica> m_replicas;
    std::vector<ReplicaAddress> m_podAddresses;
    /// For each replica that has been tried, whether it has ever answered.
    std::map<QString, bool> m_hasAnswered;
    bool m_usesFrontDoor = false;
    std::map<QString, ContainerInfo> m_containers;

    std::optional<SchedulerSearch> m_schedulerSearch;
    /// Those of the pods that this search has found.
    std::vector<ReplicaAddress> m_otherAddresses;
    /// The workloads that are known not to be the default scheduler, however they were found.
    std::set<QString> m_otherWorkloads;
    QHash<QString, QString> m_otherHolders;
};

} // namespace leaseline::collect
