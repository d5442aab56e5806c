#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

void addPods(Timeline& timeline, const PodsCounted& counted, Instant time);

/// The pod watch has seen nothing since then. Intervals after that were not quiet, but blind.
/// If it was `lagging`, they hold waits that are partly our own delay.
void withdrawPods(Timeline& timeline, Instant since, bool lagging);

} // namespace leaseline::analysis
