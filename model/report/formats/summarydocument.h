#pragma once

#include "model/analysis/figures/summary.h"
#include "model/report/formats/document.h"

namespace leaseline::report {

/// All that a summary holds, with a close-up of each failover.
Document documentOf(const analysis::Summary& summary, const Timeline& timeline);

/// From the calm before a failover to a little after its recovery.
Span closeUpOf(const analysis::Failover& failover, const Timeline& timeline);

} // namespace leaseline::report
