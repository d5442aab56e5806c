#pragma once

#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

using AdjustContent = void (*)(ChartContent&, const Timeline&);

/// The lines of a row of the catalogue of metrics, with the gaps of the targets that feed them.
ChartContent contentOfMetric(const Timeline& timeline, const QString& title, const catalog::Metric& row);
/// A lane that shows just that.
LaneKind metricLane(const char* id, const char* title, MetricId metricId, Unit unit, AdjustContent adjust = nullptr);

} // namespace leaseline::ui
