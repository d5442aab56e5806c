#pragma once

#include "ui/timeline/canvas.h"

namespace leaseline::ui {

/// A flag for each change of leader, over a band for each Lease.
class LeadershipLane final : public Lane {
public:
    double leastHeight(const analysis::Timeline& timeline) const override;
    void paint(const Canvas& canvas, double top, double height) override;
};

/// Across all lanes and under them: the stretches in which no scheduler led.
void shadeLeaderless(const Canvas& canvas, double top, double bottom);
/// Across all lanes: a line down from each flag.
void drawChangeLines(const Canvas& canvas, double top, double bottom);

} // namespace leaseline::ui
