#pragma once

#include "model/analysis/figures/summary.h"
#include "model/report/formats/clusterloader.h"

namespace leaseline::report {

/// Adds clusterloader2's PodStartupLatency, APIResponsivenessPrometheus in its simple form, and APIAvailability. One
/// that is unknown is left out, with a warning. `suffix` ends each file's name.
void addObjectiveFiles(ClusterloaderFiles& result, const analysis::Summary& summary, const QString& suffix);

} // namespace leaseline::report
