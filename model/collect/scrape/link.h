#pragma once

#include "model/collect/common/context.h"
#include "model/kube/tunnel/portforward.h"

namespace leaseline::collect {

/// A route, and what it takes to use it.
struct ReplicaAddress {
    ScrapeRoute route;
    /// For a port-forward.
    kube::PodPort pod;
    /// For a URL.
    QUrl url;

    bool operator==(const ReplicaAddress&) const = default;
};

/// Which of the user's credentials the pod at the end of that route may see.
kube::Disclosure disclosureTo(const catalog::Component& component, const ScrapeRoute& route);

/// Fetches one replica's `/metrics` by one route, with the credentials that the route deserves.
class Link {
public:
    static std::unique_ptr<Link> create(const Context& context, const catalog::Component& component,
                                        const ReplicaAddress& address);

    Link() = default;
    virtual ~Link() = default;
    Q_DISABLE_COPY_MOVE(Link)

    /// As `kube::Channel::stream`.
    virtual void stream(Duration timeLimit, const kube::Receiver& receiver) = 0;
    virtual void reset() = 0;
};

} // namespace leaseline::collect
