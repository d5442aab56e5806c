#pragma once

#include "ui/timeline/lanes/chartlane.h"

namespace leaseline::ui {

struct LaneKind {
    /// Scripts and stored settings rely on these.
    QString id;
    QString title;
    bool shownAtFirst = false;
    bool needsApiMetrics = false;
    /// Either this,
    std::optional<ChartSpec> chart;
    /// or a lane of its own kind.
    std::unique_ptr<Lane> (*create)() = nullptr;
};

/// In their first order, from top to bottom.
const std::vector<LaneKind>& laneKinds();
QStringList laneIds();
/// Null if there is none.
const LaneKind* laneKind(const QString& id);
/// Those that are off until they are asked for.
std::vector<LaneKind> optionalLanes();

} // namespace leaseline::ui
