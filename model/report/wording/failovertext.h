#pragma once

#include "model/analysis/figures/failover.h"

namespace leaseline::report {

/// `cp-1 stopped renewing; cp-3 took over, warm.`
QString storyOf(const analysis::Failover& failover);
/// Its figures as names and texts, for the window, reports and the terminal.
std::vector<std::pair<QString, QString>> figuresOf(const analysis::Failover& failover, const Timeline& timeline);

} // namespace leaseline::report
