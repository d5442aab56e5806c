#pragma once

#include "ui/timeline/paint/canvas.h"

/// What crosses all lanes: changes of leader, the time without one, and marks.
namespace leaseline::ui {

inline constexpr double flagRowHeight = 21;

/// A numbered flag for each change, saying as much as fits. Those that crowd each other share one.
void drawChangeFlags(const Canvas& canvas, double top);
void drawMarkFlags(const Canvas& canvas, double top);

// These go under the lanes, so that they cross no label.
void shadeLeaderless(const Canvas& canvas, double top, double bottom);
void drawChangeLines(const Canvas& canvas, double top, double bottom);
void drawMarkLines(const Canvas& canvas, double top, double bottom);

} // namespace leaseline::ui
