#pragma once

#include "model/collect/common/pacer.h"
#include "model/collect/scrape/link.h"
#include "model/metrics/exposition.h"
#include "model/metrics/schedulerindex.h"

namespace leaseline::collect {

/// Scrapes one scheduler: each interval if it may lead, and each fifth if it is a standby.
class SchedulerScraper {
public:
    SchedulerScraper(const Context& context, SchedulerAddress address);

    const SchedulerAddress& address() const { return m_address; }

    /// Whether the Lease is known to be held on another host.
    void setStandby(bool standby);
    void hurry() { m_pacer.hurry(); }

private:
    void answered(const Result<kube::Response, kube::Failure>& response);
    void pace();

    const Context& m_context;
    SchedulerAddress m_address;
    std::unique_ptr<SchedulerLink> m_link;
    metrics::ExpositionParser m_parser;
    std::optional<metrics::SchedulerIndex> m_index;
    Pacer m_pacer;
    bool m_standby = false;
    std::optional<bool> m_saysItLeads;
};

} // namespace leaseline::collect
