#pragma once

#include "model/catalog/labelbudget.h"
#include "model/catalog/scrapeindex.h"
#include "model/collect/common/pacer.h"
#include "model/collect/scrape/link.h"
#include "model/collect/scrape/requestreader.h"
#include "model/collect/scrape/scrapecost.h"
#include "model/metrics/exposition.h"
#include "model/metrics/scrapejoiner.h"

namespace leaseline::collect {

/// Which series have room. All scrapers of a component share it, so a process's series stay the same if its route
/// changes.
struct SeriesRoom {
    std::shared_ptr<catalog::Admissions> ofCatalogue = std::make_shared<catalog::Admissions>();
    std::shared_ptr<catalog::RequestedSeries> ofRequests = std::make_shared<catalog::RequestedSeries>();
};

/// Scrapes one replica of any component, as often as the catalogue says for a leader or for a standby.
///
/// It parses a body as that arrives, a millisecond at a time. A longer stretch would delay the pods' events on this
/// thread, whose arrival is what times a wait.
class Scraper {
public:
    Scraper(const Context& context, const catalog::Component& component, ReplicaAddress address,
            const SeriesRoom& room);

    const ReplicaAddress& address() const { return m_address; }
    Target target() const { return {m_component.source, m_address.route.name}; }
    /// Whether the Lease is known to be held on another host.
    void setStandby(bool standby);
    void hurry() { m_pacer.hurry(); }

private:
    void ask();
    std::optional<kube::Failure> read(QByteArrayView piece);
    void ended(const std::optional<kube::Failure>& failure);
    void requestFailed(const kube::Failure& failure);
    void bodyRefused(GapCause cause, const QString& detail);
    void scraped(metrics::Scrape scrape);
    void retryLater(Duration retryAfter = 0s);
    Duration period() const;

    const Context& m_context;
    const catalog::Component& m_component;
    ReplicaAddress m_address;
    kube::limits::Scrape m_limits;
    std::unique_ptr<Link> m_link;
    metrics::ExpositionParser m_parser;
    RequestReader m_requests;
    metrics::ScrapeJoiner m_joiner;
    std::vector<MetricOffer> m_offers;
    std::optional<catalog::ScrapeIndex> m_index;
    ScrapeCost m_cost;
    Pacer m_pacer;
    bool m_standby = false;
    bool m_hasAnswered = false;
    std::optional<bool> m_saysItLeads;

    // Of the request in flight.
    std::optional<WallTime> m_date;
    qint64 m_bodyBytes = 0;
    qint64 m_travelledBytes = 0;
    std::optional<Error> m_parseError;
};

} // namespace leaseline::collect
