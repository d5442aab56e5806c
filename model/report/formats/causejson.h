#pragma once

#include "model/report/formats/summaryjson.h"

namespace leaseline::report {

/// Adds `bottlenecks`, `incidents`, `pendingReasons`, `slowestPods` and `oldestPods`.
void addCauses(ProvedJson& proved, const analysis::Summary& summary, const Timeline& timeline);

} // namespace leaseline::report
