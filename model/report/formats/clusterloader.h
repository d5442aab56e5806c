#pragma once

#include "model/base/result.h"
#include "model/timeline/timeline.h"

namespace leaseline::report {

struct ClusterloaderFiles {
    /// By name.
    std::map<QString, QByteArray> files;
    /// What the format has no way to say.
    QStringList warnings;
};

/// clusterloader2's files. They can't say "unknown", so an unknown figure of SchedulingMetrics or SchedulingThroughput
/// is an error, and never 0.
Result<ClusterloaderFiles> clusterloaderFilesOf(const Timeline& timeline, Span range, const QString& testName);

} // namespace leaseline::report
