#pragma once

#include "model/timeline/timeline.h"

#include <QHash>

namespace leaseline::analysis {

/// Counts nodes, and relates their usage to what they can give.
class NodeAnalysis {
public:
    explicit NodeAnalysis(Timeline& timeline)
        : m_timeline(timeline)
    {
    }

    void add(const NodesSeen& seen, Instant time);
    void add(const UsageSampled& sample, Instant time);
    /// A working watch says that the counts still hold.
    void tick(Instant time);

private:
    void set(const QString& name, const std::optional<NodeInfo>& node, Instant time);

    Timeline& m_timeline;
    /// In the timeline's `usageNames`, from 1.
    QHash<QString, qint32> m_usagePlaces;
    int m_ready = 0;
    bool m_listed = false;
};

} // namespace leaseline::analysis
