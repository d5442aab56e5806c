#pragma once

#include "ui/timeline/paint/canvas.h"

namespace leaseline::ui {

/// A bar over each finding's span. In a run without findings it takes no room.
class FindingsLane final : public Lane {
public:
    /// With a view, it has only the findings whose evidence is in that one.
    explicit FindingsLane(std::optional<report::View> view)
        : m_view(view)
    {
    }

    Room room(const Scene& scene) const override;
    void paint(const Canvas& canvas, const LaneChoice& choice, double top, double height) override;

private:
    bool shows(const Finding& finding) const;
    QStringList kindsIn(const Timeline& timeline) const;

    std::optional<report::View> m_view;
};

} // namespace leaseline::ui
