#pragma once

#include "model/timeline/timeline.h"
#include "ui/widgets/entrylist.h"

namespace leaseline::ui {

/// Each election Lease and each API server's identity, as they stood at that time.
std::vector<Entry> leaseEntries(const Timeline& timeline, Instant time);

} // namespace leaseline::ui
