#pragma once

#include "model/analysis/summary.h"

namespace leaseline::analysis {

/// For people. Scripts use the JSON.
QString toText(const Summary& summary, const Timeline& timeline);

} // namespace leaseline::analysis
