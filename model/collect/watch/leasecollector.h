#pragma once

#include "model/collect/common/pacer.h"
#include "model/collect/watch/watchcollector.h"

namespace leaseline::collect {

/// Follows the Leases in kube-system, those that the user names, and OpenShift's scheduler Lease where it exists.
class LeaseCollector {
public:
    explicit LeaseCollector(const Context& context);
    ~LeaseCollector();
    Q_DISABLE_COPY_MOVE(LeaseCollector)

    /// The targets whose first answer a run waits for.
    const std::vector<Target>& targets() const { return m_targets; }

private:
    class Watch;

    void follow(const QString& name);
    void lookForOpenShift();

    const Context& m_context;
    std::vector<Target> m_targets;
    std::vector<std::unique_ptr<Watch>> m_watches;
    kube::Channel m_channel;
    Pacer m_search;
    bool m_searched = false;
};

} // namespace leaseline::collect
