#pragma once

#include "model/collect/common/context.h"
#include "model/collect/common/pacer.h"
#include "model/kube/http/channel.h"

#include <QThreadPool>

namespace leaseline::collect {

/// Scrapes the API server's own metrics. The body is megabytes, so this runs only on request, and seldom.
class ApiMetricsCollector {
public:
    explicit ApiMetricsCollector(const Context& context);

    void scrapeNow() { m_pacer.hurry(); }

private:
    void answered(const Result<kube::Response, kube::Failure>& response);

    void parsed(Result<metrics::Scrape> scrape, std::optional<WallTime> date);

    const Context& m_context;
    kube::Channel m_channel;
    Pacer m_pacer;
    std::shared_ptr<const metrics::Layout> m_layout;
    /// Parsing megabytes on the collecting thread would delay pod events, whose arrival is what times a wait.
    QThreadPool m_parsing;
};

} // namespace leaseline::collect
