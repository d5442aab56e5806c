#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A strip for each target: when it answered, and when it did not.
class ScrapeLane final : public Lane {
public:
    Room room(const Scene& scene) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
    std::vector<Readout> readAt(const Timeline& timeline, Instant time) const override;
};

/// One strip for all targets together, which shows each gap of any of them.
class AllScrapesLane final : public Lane {
public:
    Room room(const Scene& scene) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
    std::vector<Readout> readAt(const Timeline& timeline, Instant time) const override;
};

} // namespace leaseline::ui
