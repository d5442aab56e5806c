#pragma once

#include "ui/timeline/chartlane.h"

namespace leaseline::ui {

/// A lane that is off until it is asked for.
struct OptionalLane {
    /// Scripts rely on these, through `export --lane`.
    QString id;
    QString title;
    bool needsApiMetrics = false;
    ChartSpec spec;
};
const std::vector<OptionalLane>& optionalLanes();

/// The timeline's lanes, from top to bottom.
std::vector<std::unique_ptr<Lane>> createLanes(const QStringList& optionalIds);

} // namespace leaseline::ui
