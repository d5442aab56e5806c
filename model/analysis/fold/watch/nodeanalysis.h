#pragma once

#include "model/timeline/timeline.h"

#include <QHash>

namespace leaseline::analysis {

/// Counts nodes, and charts the usage of control-plane nodes as a share of what is allocatable.
class NodeAnalysis {
public:
    NodeAnalysis(const Timeline& timeline, Nodes& nodes, FamilyWriter counts, FamilyWriter usage)
        : m_timeline(timeline)
        , m_nodes(nodes)
        , m_countFamilies(counts)
        , m_usageFamilies(usage)
    {
    }

    void add(const NodesSeen& seen, Instant time);
    void add(const UsageSampled& sample, Instant time);
    /// Extends the counts to that time, if the node watch is working.
    void tick(Instant time);

private:
    void set(const QString& name, const std::optional<NodeInfo>& node, Instant time);

    const Timeline& m_timeline;
    Nodes& m_nodes;
    FamilyWriter m_countFamilies;
    FamilyWriter m_usageFamilies;
    /// Each node's position in `usageNames`, counted from 1.
    QHash<QString, qint32> m_usageNameNumbers;
    int m_ready = 0;
    bool m_listed = false;
};

} // namespace leaseline::analysis
