#pragma once

#include "model/analysis/fold/processes.h"
#include "model/metrics/apimetrics.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// Charts the API server's own metrics. Behind a load balancer any replica may answer, and each has its own lines.
class ApiAnalysis {
public:
    explicit ApiAnalysis(Timeline& timeline)
        : m_timeline(timeline)
    {
    }

    void add(const ApiScraped& scraped, Instant time);
    void interrupt();

private:
    Timeline& m_timeline;
    Processes m_processes;
    std::optional<metrics::ApiIndex> m_index;
};

} // namespace leaseline::analysis
