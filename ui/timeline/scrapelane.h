#pragma once

#include "ui/timeline/canvas.h"

namespace leaseline::ui {

/// A strip for each target: when it answered, and when it did not.
class ScrapeLane final : public Lane {
public:
    double leastHeight(const analysis::Timeline& timeline) const override;
    void paint(const Canvas& canvas, double top, double height) override;
};

} // namespace leaseline::ui
