#pragma once

#include "model/report/formats/summaryjson.h"

namespace leaseline::report {

/// Adds the keys `components`, `apiServers` and `apiCalls`.
void addComponents(ProvedJson& proved, const analysis::Summary& summary, const Timeline& timeline);

} // namespace leaseline::report
