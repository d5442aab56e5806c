#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// If the scheduler works although nobody renews its Lease, since when it has.
std::optional<Instant> workingWithoutLeaseSince(const Timeline& timeline, const LeaseTrack& lease);

} // namespace leaseline::analysis
