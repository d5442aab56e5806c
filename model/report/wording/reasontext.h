#pragma once

#include "model/analysis/figures/proof/reason.h"

namespace leaseline::report {

/// A clause that can follow "as" or "but": `668 pods still waited at the end`.
QString textOf(const analysis::Reason& reason);

} // namespace leaseline::report
