#pragma once

#include "model/collect/scrape/componentpods.h"
#include "model/collect/scrape/routesearch.h"
#include "model/collect/scrape/scraper.h"
#include "model/collect/watch/nodecollector.h"

namespace leaseline::collect {

/// Keeps a scraper running for each scheduler that there is a route to.
class SchedulerCollector {
public:
    SchedulerCollector(const Context& context, const NodeCollector& nodes);

    /// The nodes have had an answer or a failure, or a control-plane node has changed. Whether a pod may see a
    /// token depends on its node, so no tunnel opens before the first call.
    void nodesChanged();
    /// `holder` is empty after a release.
    void leaseSeen(const QString& holder);
    void scrapeNow();
    const std::vector<SchedulerRoute>& routes() const { return m_routes; }
    /// The user has agreed to send a token to every scheduler pod.
    void trustPods();

private:
    void podsChanged();
    void use(const std::vector<SchedulerAddress>& addresses);
    void assignRoles();

    const Context& m_context;
    const NodeCollector& m_nodes;
    bool m_nodesAnswered = false;
    bool m_podsListed = false;
    bool m_trustsPods;
    QString m_holder;
    std::optional<SchedulerSearch> m_search;
    std::optional<SchedulerPods> m_pods;
    std::vector<SchedulerRoute> m_routes;
    std::vector<std::unique_ptr<SchedulerScraper>> m_scrapers;
};

} // namespace leaseline::collect
