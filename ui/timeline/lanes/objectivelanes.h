#pragma once

#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

LaneKind startupLane();
/// The other lanes of start-ups, and that of the slowest call. They are off until they are asked for.
std::vector<LaneKind> objectiveLanes();

/// A dashed line at the objective's limit.
std::tuple<double, QString, Ink> limitLine(const Timeline& timeline, const catalog::Objective& objective, Ink ink);

} // namespace leaseline::ui
