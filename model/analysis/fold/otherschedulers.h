#pragma once

#include "model/metrics/schedulerindex.h"
#include "model/timeline/timeline.h"

/// A second scheduler may have the first one's label, and has a Lease and profiles of its own. It is no replica.
namespace leaseline::analysis {

/// Whether the route goes to a static pod that shares its node with the default scheduler's.
bool runsBesideDefaultScheduler(const SchedulerRoute& route, std::span<const SchedulerRoute> all);

/// Whether a scrape by that route shows other profiles than ours, while ours has its leader elsewhere.
bool servesOtherProfiles(const Timeline& timeline, const QString& route, const metrics::SchedulerIndex& index);

} // namespace leaseline::analysis
