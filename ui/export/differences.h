#pragma once

#include "model/report/formats/document.h"
#include "ui/theme.h"

namespace leaseline::ui {

/// A comparison's table with what got worse at the top, and then what got better.
report::Document::Table withChangesFirst(const report::Document::Table& table);

/// The first rows of that, in two halves side by side.
void drawDifferences(QPainter& painter, const QRectF& box, const report::Document::Table& table, const Theme& theme);
double differencesHeight(const report::Document::Table& table);

} // namespace leaseline::ui
