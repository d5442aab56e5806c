#pragma once

#include "model/analysis/fold/processes.h"
#include "model/metrics/schedulerindex.h"
#include "model/timeline/timeline.h"

/// The series that a scheduler's scrape gives beside latency and queues.
namespace leaseline::analysis {

/// Of any replica: its memory, its CPU and its cache.
void chartReplica(Timeline& timeline, const SchedulerScraped& scraped, const metrics::SchedulerIndex& index,
                  const Processes::Step& step, Instant time);
void interruptReplica(Timeline& timeline, const QString& name);

/// Of the leader, over a span without a gap: attempts by result, preemptions, and time by extension point.
void chartLeaderRates(Timeline& timeline, const metrics::SchedulerIndex& index, metrics::Values increase, Span span);

} // namespace leaseline::analysis
