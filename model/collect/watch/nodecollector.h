#pragma once

#include "model/collect/watch/watchcollector.h"

#include <QHash>

namespace leaseline::collect {

using NodeTable = QHash<QString, NodeInfo>;

class NodeCollector final : public WatchCollector {
public:
    explicit NodeCollector(const Context& context);

    /// Null until a list has succeeded.
    const NodeTable* nodes() const { return m_nodes ? &*m_nodes : nullptr; }

private:
    void listBegan() override { m_listed.clear(); }
    void listed(const kube::Json& object) override;
    void listEnded() override;
    void changed(Change change, const kube::Json& object, bool replayed) override;

    std::vector<NodeInfo> m_listed;
    std::optional<NodeTable> m_nodes;
};

} // namespace leaseline::collect
