#pragma once

#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

LaneKind startupLane();
/// The other lanes of start-ups and of the slowest call.
std::vector<LaneKind> objectiveLanes();

/// A dashed line at the objective's limit.
std::tuple<double, QString, Ink> limitLine(const Timeline& timeline, const catalog::Objective& objective, Ink ink);

} // namespace leaseline::ui
