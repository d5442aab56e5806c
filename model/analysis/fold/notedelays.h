#pragma once

#include "model/analysis/fold/scrapecharts.h"

namespace leaseline::analysis {

/// Keeps the delays that this scrape of a controller-manager, an API server or an etcd member shows.
void noteDelays(Delays& delays, const ReplicaScrape& current);

} // namespace leaseline::analysis
