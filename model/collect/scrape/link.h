#pragma once

#include "model/collect/common/context.h"
#include "model/kube/tunnel/portforward.h"

namespace leaseline::collect {

/// A route, and what it takes to use it.
struct SchedulerAddress {
    SchedulerRoute route;
    /// For a port-forward.
    kube::PodPort pod;
    /// For a URL.
    QUrl url;

    bool operator==(const SchedulerAddress&) const = default;
};

/// Fetches one scheduler's `/metrics` by one route, with the credentials that the route deserves.
class SchedulerLink {
public:
    static std::unique_ptr<SchedulerLink> create(const Context& context, const SchedulerAddress& address);

    SchedulerLink() = default;
    virtual ~SchedulerLink() = default;
    Q_DISABLE_COPY_MOVE(SchedulerLink)

    virtual void fetch(const kube::Channel::Fetched& fetched) = 0;
    virtual void reset() = 0;
};

} // namespace leaseline::collect
