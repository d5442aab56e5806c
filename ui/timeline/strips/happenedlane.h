#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A bar for each incident and each bottleneck.
class HappenedLane final : public Lane {
public:
    Room room(const Scene& scene) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
};

} // namespace leaseline::ui
