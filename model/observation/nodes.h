#pragma once

#include "model/base/times.h"

#include <QStringList>

#include <vector>

namespace leaseline {

struct NodeInfo {
    QString name;
    bool ready = false;
    /// Why it is not ready.
    QString reason;
    bool controlPlane = false;
    QString os;
    QString kubeletVersion;
    /// Its hostname label, where that differs from its name.
    QString hostname;
    /// Allocatable.
    std::optional<double> cpuCores;
    std::optional<double> memoryBytes;

    bool operator==(const NodeInfo&) const = default;
};

/// A watch event gives one of these only if a field of `NodeInfo` has changed.
struct NodesSeen {
    /// It comes from a list call, so `nodes` has every node.
    bool complete = false;
    std::vector<NodeInfo> nodes;
    QStringList removed;
};

struct NodeUsage {
    QString name;
    double cpuCores = 0;
    double memoryBytes = 0;
};

/// One answer of metrics-server, cut down to a size that does not grow with a healthy cluster.
struct UsageSampled {
    Instant started;
    std::vector<NodeUsage> controlPlane;
    /// The nodes that use the most CPU, the busiest first. In a small cluster that is all of them.
    std::vector<NodeUsage> busiest;
    int reporting = 0;
    /// Nothing shows the next three yet. They are recorded so that a later release can show them for old recordings.
    double totalCpuCores = 0;
    double totalMemoryBytes = 0;
    /// The minimum, median, 90th percentile and maximum of the nodes' CPU use, in cores.
    std::vector<double> cpuSpread;
    /// Ready nodes that the answer leaves out. Unknown until the nodes have been listed.
    std::optional<QStringList> missing;
    /// Nodes that are reported to use some memory and no CPU at all.
    QStringList zeroCpu;
};

} // namespace leaseline
