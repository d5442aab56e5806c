#pragma once

#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

/// The lane of `--metric ID`. Null if the id is not of the form COMPONENT:NAME. Any thread may call it.
const LaneKind* requestedLane(const QString& id);

} // namespace leaseline::ui
