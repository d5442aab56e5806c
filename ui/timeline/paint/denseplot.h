#pragma once

#include "ui/timeline/paint/seriesplot.h"

namespace leaseline::ui {

/// Whether there are so many points, or runs, that Qt Charts would miss a frame.
bool isDense(const std::vector<SeriesPlot::Stroke>& strokes, const QRectF& plot);

/// Draws lines as a span in each column of pixels, from the lowest to the highest that a line gets there. That is all
/// that can be seen of a dense line. It makes pixels, so it is for the screen alone.
void paintDense(QPainter& painter, const QRectF& plot, const std::vector<SeriesPlot::Stroke>& strokes);

} // namespace leaseline::ui
