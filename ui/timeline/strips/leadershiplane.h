#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A row for etcd's leader, one for the API servers' readiness, and one for each Lease.
class LeadershipLane final : public Lane {
public:
    /// In the view of one component, it has only that one's rows.
    explicit LeadershipLane(std::optional<report::View> view = {})
        : m_view(view)
    {
    }

    Room room(const Scene& scene) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;
    std::vector<Readout> readAt(const Timeline& timeline, Instant time) const override;

private:
    std::optional<report::View> m_view;
};

} // namespace leaseline::ui
