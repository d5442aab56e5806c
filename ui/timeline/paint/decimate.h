#pragma once

#include "model/timeline/storage/series.h"
#include "ui/timeline/paint/axes.h"

namespace leaseline::ui {

using PointRun = std::vector<Point>;

/// What the pixels can show of a series: its unbroken runs, with the lowest and highest point of each column, so
/// that no spike is lost. A break narrower than a pixel is closed; its gap is drawn all the same.
std::vector<PointRun> decimate(const Series& series, const TimeAxis& axis);

} // namespace leaseline::ui
