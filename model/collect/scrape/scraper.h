#pragma once

#include "model/catalog/scrapeindex.h"
#include "model/collect/common/pacer.h"
#include "model/collect/scrape/link.h"
#include "model/metrics/exposition.h"

#include <QThreadPool>

namespace leaseline::collect {

/// Scrapes one replica of any component, as often as the catalogue says for a leader or for a standby.
class Scraper {
public:
    Scraper(const Context& context, const catalog::Component& component, ReplicaAddress address);

    const ReplicaAddress& address() const { return m_address; }
    Target target() const { return {m_component.source, m_address.route.name}; }
    /// Whether the Lease is known to be held on another host.
    void setStandby(bool standby);
    void hurry() { m_pacer.hurry(); }

private:
    void answered(const Result<kube::Response, kube::Failure>& response);
    void parsed(Result<metrics::Scrape> scrape, std::optional<WallTime> date);
    void pace();

    const Context& m_context;
    const catalog::Component& m_component;
    ReplicaAddress m_address;
    std::unique_ptr<Link> m_link;
    /// A scraper uses it either always on `m_parsing` or never there.
    metrics::ExpositionParser m_parser;
    std::optional<catalog::ScrapeIndex> m_index;
    Pacer m_pacer;
    bool m_standby = false;
    std::optional<bool> m_saysItLeads;
    /// An API server's body is megabytes. Parsing that on the collecting thread would delay the pods' events, whose
    /// arrival is what times a wait.
    QThreadPool m_parsing;
};

} // namespace leaseline::collect
