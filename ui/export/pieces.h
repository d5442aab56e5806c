#pragma once

#include "model/report/formats/document.h"
#include "ui/export/page.h"

namespace leaseline::ui {

/// A part of a report that no end of a sheet cuts: a line of text, a row of a table, a chart.
struct Piece {
    double height = 0;
    std::function<void(QPainter&, const QRectF&)> draw;
    /// It is dropped at the top of a sheet.
    double spaceBefore = 0;
    bool staysWithNext = false;
    /// A chart grows up to this height, if its sheet has the room.
    double mostHeight = 0;
    /// What goes before it at the top of a sheet: its table's header.
    std::shared_ptr<const Piece> header;
};

std::vector<Piece> piecesOf(const report::Document& document, double width, const Theme& theme,
                            const std::function<Page(const report::Document::Picture&)>& chartOf);

} // namespace leaseline::ui
