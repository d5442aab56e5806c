#pragma once

#include "ui/timeline/canvas.h"

namespace leaseline::ui {

/// All lanes over one time axis. The window and every exported picture draw with this.
class Figure {
public:
    /// With the lanes that are always shown, and those of the optional ones that have these ids.
    explicit Figure(const QStringList& optionalLanes = {});

    static TimeAxis axisIn(const QRectF& box, Span range);

    double leastHeight(const analysis::Timeline& timeline) const;

    /// In a box lower than `leastHeight`, the lanes move up by `scroll` and the time axis stays.
    void paint(QPainter& painter, const QRectF& box, const analysis::Timeline& timeline, Span range, const Theme& theme,
               double scroll = 0);

private:
    std::vector<std::unique_ptr<Lane>> m_lanes;
};

} // namespace leaseline::ui
