#pragma once

#include "model/analysis/timeline.h"

namespace leaseline::analysis {

void addPods(Timeline& timeline, const PodsCounted& counted, Instant time);

/// The pod watch has seen nothing since then. Intervals after that were not quiet, but blind.
void withdrawPods(Timeline& timeline, Instant since);

} // namespace leaseline::analysis
