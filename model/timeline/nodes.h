#pragma once

#include "model/observation/nodes.h"
#include "model/timeline/storage/copyonwrite.h"
#include "model/timeline/storage/history.h"

namespace leaseline {

struct UsageRecord {
    struct Node {
        /// Its name's place in `Nodes::usageNames`.
        qint32 name = 0;
        float cpuCores = 0;
        float memoryBytes = 0;
    };

    Instant time;
    int reporting = 0;
    /// These two are sorted.
    std::optional<QStringList> missing;
    QStringList zeroCpu;
    /// The control plane and the busiest.
    std::vector<Node> nodes;
    /// No other node uses more cores than this.
    double othersCpuCores = 0;
};

/// A node from this time on. Without info it is deleted.
struct NodeState {
    Instant from;
    std::optional<NodeInfo> info;
};

struct ReadinessChange {
    Instant time;
    QString node;
    bool ready = false;
    QString reason;
};

/// What the node watch and metrics-server have shown.
struct Nodes {
    SharedMap<QString, NodeInfo> current;
    SharedMap<QString, History<NodeState>> history;
    History<ReadinessChange> readinessChanges;
    History<UsageRecord> usage;
    History<QString> usageNames;

    /// The run's start for a node that was Ready when it was first listed, and nothing for one that is not Ready.
    std::optional<Instant> readySince(const QString& node) const;
    /// Whether any answer of metrics-server since then has had the node.
    bool hasReportedSince(const QString& node, Instant since) const;
};

} // namespace leaseline
