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

/// Comes only when one of the kept fields has changed.
struct NodesSeen {
    /// A list: these are all the nodes.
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
    /// By CPU, the busiest first. In a small cluster that is all of them.
    std::vector<NodeUsage> busiest;
    int reporting = 0;
    /// No view reads these three. They are kept so that a later one works on old recordings.
    double totalCpuCores = 0;
    double totalMemoryBytes = 0;
    /// CPU cores at the least, the median, the 90th percentile and the most.
    std::vector<double> cpuSpread;
    /// Ready nodes that the answer leaves out. Unknown while the nodes are.
    std::optional<QStringList> missing;
    /// Nodes with no CPU use at all beside some memory.
    QStringList zeroCpu;
};

} // namespace leaseline
