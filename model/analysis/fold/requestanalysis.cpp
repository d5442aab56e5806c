#include "model/analysis/fold/requestanalysis.h"

namespace leaseline::analysis {

std::vector<const catalog::Metric*> noteOffers(std::vector<RequestedMetric>& requested, const MetricsOffered& offered)
{
    std::vector<const catalog::Metric*> rows;
    for (const auto& offer : offered.offers) {
        const auto metric = std::ranges::find(requested, offer.request, &RequestedMetric::request);
        if (metric == requested.end())
            continue;
        metric->offers[offered.target] = offer;
        if (offer.request.source != offered.target.source || !offer.family)
            continue;
        if (offer.labelSetsLeftOut > 0)
            metric->labelSetsPastLimit = std::max(metric->labelSetsPastLimit, offer.labelSets);
        if (!metric->row) {
            metric->row = std::make_shared<catalog::RequestedRow>(offer.request, *offer.family);
            rows.push_back(&metric->row->row());
        }
    }
    return rows;
}

} // namespace leaseline::analysis
