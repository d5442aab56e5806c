#pragma once

#include "model/analysis/timeline.h"
#include "ui/drawing.h"
#include "ui/theme.h"
#include "ui/timeline/axes.h"

namespace leaseline::ui {

/// What every lane needs to draw itself, on screen or on a page.
class Canvas {
public:
    Canvas(QPainter& target, const Theme& colours, const analysis::Timeline& data, TimeAxis timeAxis, double leftEdge);

    QPainter& painter;
    const Theme& theme;
    const analysis::Timeline& timeline;
    const TimeAxis axis;
    const std::vector<TimeAxis::Tick> ticks;
    /// Where titles start. Labels stand between here and the axis.
    const double left;

    /// The part of the span that is shown and has happened, at least `thinnest` pixels wide.
    std::optional<QRectF> boxOf(Span span, double top, double height, double thinnest = 1.5) const;

    /// A host has one colour in every lane.
    QColor hostColour(const QString& host) const;

    /// Returns where the title ends.
    double drawTitle(double top, const QString& title) const;
    void drawRowLabel(double middle, const QString& label, int pixels = 12) const;

    static constexpr double titleHeight = 24;

private:
    QStringList m_hosts;
};

/// One row of the timeline.
class Lane {
public:
    Lane() = default;
    virtual ~Lane() = default;
    Q_DISABLE_COPY_MOVE(Lane)

    virtual double leastHeight(const analysis::Timeline& timeline) const = 0;
    /// Its share of the height that is left over.
    virtual double stretch() const { return 0; }
    virtual void paint(const Canvas& canvas, double top, double height) = 0;
};

} // namespace leaseline::ui
