#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// Takes note of what a replica offers. Gives the rows that could be made now, since the replica is the first to have
/// their metrics. They live as long as `requested` or any copy of it.
std::vector<const catalog::Metric*> noteOffers(std::vector<RequestedMetric>& requested, const MetricsOffered& offered);

} // namespace leaseline::analysis
