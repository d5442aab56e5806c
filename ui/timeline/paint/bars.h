#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A stretch in one row.
struct Bar {
    QRectF box;
    QColor fill;
    /// For its label, where that stands beside it.
    QColor ink;
    /// The longest first.
    QStringList labels;
};

/// Later bars lie over earlier ones. Each gets the first of its labels that fits inside it or beside it, where that
/// touches no other bar or label. With a `ground`, no line shows through a label beside its bar.
void drawBars(const Canvas& canvas, const std::vector<Bar>& bars, const QFont& font, const QColor& ground = {});

} // namespace leaseline::ui
