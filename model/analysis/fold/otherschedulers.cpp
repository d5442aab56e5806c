#include "model/analysis/fold/otherschedulers.h"

namespace leaseline::analysis {

namespace {

/// The pod in `NAMESPACE/POD:PORT`.
QString podOf(const SchedulerRoute& route)
{
    return route.kind == SchedulerRoute::Kind::PortForward ? route.address.section('/', 1).section(':', 0, 0)
                                                           : QString();
}

} // namespace

bool runsBesideDefaultScheduler(const SchedulerRoute& route, std::span<const SchedulerRoute> all)
{
    // One of the pods on each node has a route with that node's name.
    return std::ranges::any_of(all, [&](const SchedulerRoute& named) {
        const auto& node = named.name;
        return podOf(route).endsWith('-' + node) && !isUsualSchedulerPod(podOf(route), node)
               && std::ranges::any_of(all, [&](const auto& other) { return isUsualSchedulerPod(podOf(other), node); });
    });
}

bool servesOtherProfiles(const Timeline& timeline, const QString& route, const metrics::SchedulerIndex& index)
{
    const auto isOurs = [&](const QString& profile) { return timeline.schedulerNames.contains(profile); };
    if (index.profiles.isEmpty() || std::ranges::any_of(index.profiles, isOurs))
        return false;
    const auto* lease = timeline.schedulerLease();
    if (lease != nullptr && std::ranges::any_of(lease->terms, [&](const Term& term) {
            return timeline.routeNameOf(term.host) == route;
        }))
        return false;
    // Without the Lease's word, a new leader's first pods may just be of a profile that the old one never served.
    return std::ranges::any_of(timeline.replicas, [&](const auto& other) {
        return other.first != route && other.second.claimsToLead
               && timeline.healthOf({Source::Scheduler, other.first}).isGood();
    });
}

} // namespace leaseline::analysis
