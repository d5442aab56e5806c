#pragma once

#include "ui/panels/answers.h"
#include "ui/widgets/entrylist.h"

namespace leaseline::ui {

/// The summary of a range, and how much of it the data covers.
std::vector<Entry> rangeEntries(const Answers& answers);
/// Where a pod's time went, why pods fitted nowhere, and the slowest pods.
std::vector<Entry> podEntries(const Answers& answers);

} // namespace leaseline::ui
