#pragma once

#include "model/analysis/figures/summary.h"

namespace leaseline::report {

/// For people. Scripts use the JSON.
QString toText(const analysis::Summary& summary, const Timeline& timeline);

} // namespace leaseline::report
