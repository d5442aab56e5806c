#pragma once

#include "ui/timeline/canvas.h"

namespace leaseline::ui {

/// The timeline's lanes, from top to bottom.
std::vector<std::unique_ptr<Lane>> createLanes();

} // namespace leaseline::ui
