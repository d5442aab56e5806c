#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A bar for each phase of the test. In a run without phases it takes no room.
class PhasesLane final : public Lane {
public:
    Room room(const Scene& scene) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
    std::vector<Readout> readAt(const Timeline& timeline, Instant time) const override;
};

} // namespace leaseline::ui
