#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// A node as it stood at one time.
struct NodeMoment {
    NodeInfo node;
    /// Whether the node watch worked.
    bool isSeen = true;
    /// Shares of allocatable.
    std::optional<double> cpu;
    std::optional<double> memory;
    /// It reported, but was not among the busiest, whom a recording keeps. `cpu` is then an upper bound.
    bool isQuiet = false;

    bool operator==(const NodeMoment&) const = default;
};

/// By name.
std::vector<NodeMoment> nodesAt(const Timeline& timeline, Instant time);

} // namespace leaseline::analysis
