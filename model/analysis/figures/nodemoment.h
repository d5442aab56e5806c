#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// A node as it stood at one time.
struct NodeMoment {
    /// It points into `Nodes::history`, and is good as long as a copy of that is kept.
    const NodeInfo* node = nullptr;
    /// Whether the node watch worked.
    bool isSeen = true;
    /// Shares of allocatable.
    std::optional<double> cpu;
    std::optional<double> memory;
    /// It reported its usage, but a recording keeps only that of the busiest nodes. `cpu` is then an upper bound.
    bool isQuiet = false;

    bool operator==(const NodeMoment&) const = default;
};

/// Sorted by name.
std::vector<NodeMoment> nodesAt(const Timeline& timeline, Instant time);

/// `total` and `ready`, at the range's end.
Measures nodeCountsOf(const Timeline& timeline, Span range);
/// The Ready nodes that metrics-server's last answer before that time left out. Nothing if that is unknown.
std::optional<QStringList> nodesWithoutUsageAt(const Timeline& timeline, Instant time);

} // namespace leaseline::analysis
