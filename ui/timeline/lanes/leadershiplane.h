#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A band for each Lease.
class LeadershipLane final : public Lane {
public:
    double leastHeight(const Timeline& timeline) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
};

} // namespace leaseline::ui
