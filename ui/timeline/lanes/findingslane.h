#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A bar over each finding's span. In a run without findings it takes no room.
class FindingsLane final : public Lane {
public:
    double leastHeight(const Timeline& timeline) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
};

} // namespace leaseline::ui
