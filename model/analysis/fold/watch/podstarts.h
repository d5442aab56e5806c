#pragma once

#include "model/timeline/families.h"
#include "model/timeline/pods.h"

namespace leaseline::analysis {

/// Keeps an interval's histograms, and gives its counts.
PodInterval::Starts logStarts(StartLogs& logs, const PodStarts& starts, Instant time);
/// For an interval that the watch saw without a gap. One that is not whole is too short to give a rate.
void chartStarts(FamilyWriter families, const PodStarts& starts, const PodInterval& interval, bool isWhole);

} // namespace leaseline::analysis
