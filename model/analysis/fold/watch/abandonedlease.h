#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// If the scheduler is working although nobody renews its Lease, as with leader election off, returns since when.
std::optional<Instant> workingWithoutLeaseSince(const Timeline& timeline, const LeaseTrack& lease);

} // namespace leaseline::analysis
