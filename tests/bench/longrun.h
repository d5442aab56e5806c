#pragma once

#include "model/base/times.h"

namespace leaseline::bench {

/// Writes a recording of any length, by repeating 40 calm seconds of the demo: real scrapes of three schedulers at
/// 30 pods a second, with 103 nodes. Their counters run on. The leader fails `gaps` scrapes, evenly spread, and in
/// the middle of the run the backlog is 5,000 for one second.
void writeLongRun(const QString& path, Duration length, int gaps);

} // namespace leaseline::bench
