#pragma once

#include "model/timeline/timeline.h"
#include "ui/panels/entrylist.h"

namespace leaseline::ui {

/// The summary of a range, and how much of it the data covers.
std::vector<Entry> rangeEntries(const Timeline& timeline, Span range, bool isSelection);

} // namespace leaseline::ui
