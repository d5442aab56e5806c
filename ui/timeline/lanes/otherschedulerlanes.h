#pragma once

#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

/// The lanes that show the schedulers beside the default one. All of those share each lane.
std::vector<LaneKind> otherSchedulerLanes();

} // namespace leaseline::ui
