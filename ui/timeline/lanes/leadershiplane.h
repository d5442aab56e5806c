#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A row for etcd's leader, one for the API servers' readiness, and one for each Lease.
class LeadershipLane final : public Lane {
public:
    double leastHeight(const Timeline& timeline) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
    std::vector<Readout> readAt(const Timeline& timeline, Instant time) const override;
};

} // namespace leaseline::ui
