#pragma once

#include "ui/timeline/lanes/chartlane.h"

namespace leaseline::ui {

struct LaneKind {
    /// Scripts and stored settings rely on these.
    QString id;
    QString title;
    /// In a picture for which no view is chosen.
    bool shownAtFirst = false;
    /// The component under whose name the Lanes menu lists it. None for a lane that is listed by itself.
    std::optional<Source> group;
    /// A lane is either a chart of lines,
    std::optional<ChartSpec> chart;
    /// or has a class of its own, which this creates.
    std::unique_ptr<Lane> (*create)(std::optional<report::View>) = nullptr;
};

/// In their default order, from top to bottom.
const std::vector<LaneKind>& laneKinds();
QStringList laneIds();
/// The lanes that a view shows at first, from top to bottom.
QStringList laneIdsOf(report::View view);
/// Also for the id of any `--metric`, which the lists above do not have. Null if there is none.
const LaneKind* laneKind(const QString& id);
/// Those that are off until they are asked for.
std::vector<LaneKind> optionalLanes();
std::vector<LaneKind> etcdLanes();

} // namespace leaseline::ui
