#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// Hatches a plot's gaps, and labels them and its lulls without one label covering another.
class GapMarks {
public:
    /// `above` is the free part of the title row, for a gap's label that would hide a line anywhere in the plot.
    GapMarks(const Canvas& canvas, const QRectF& plot, const QRectF& above = {})
        : m_canvas(canvas)
        , m_plot(plot)
        , m_above(above)
    {
    }

    /// Draws at once, so call it before the lines. `prefix` says whose gaps they are, in a lane with two sources.
    void addGaps(const Health& health, const QString& prefix = {});
    void addLulls(const History<Lull>& lulls, const std::function<QString(const Lull&)>& labelOf);

    /// Tells it where a line is drawn, so that labels can avoid the line.
    void keepClearOf(const QPolygonF& line) { m_lines.push_back(line); }

    /// Draws the labels, so call it after the lines.
    void drawLabels();

private:
    struct Label {
        QRectF over;
        QString text;
        bool isGap = false;
    };

    std::optional<QRectF> place(const Label& label, double width, const std::vector<QRectF>& taken) const;
    std::optional<QRectF> placeAbove(const Label& label, double width) const;
    bool coversLine(const QRectF& box) const;

    const Canvas& m_canvas;
    QRectF m_plot;
    QRectF m_above;
    std::vector<Label> m_labels;
    std::vector<QPolygonF> m_lines;
};

} // namespace leaseline::ui
