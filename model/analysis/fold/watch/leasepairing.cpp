#include "model/analysis/fold/watch/leasepairing.h"

namespace leaseline::analysis {

namespace {

/// A pod with a network of its own has its own name for a host name, and so shares it with no other program.
bool isHostOfPodAlone(const ScrapeRoute& route, const QString& host)
{
    return route.hostNames == QStringList(host) && route.address.section('/', 1).section(':', 0, 0).left(63) == host;
}

bool isHeldByPod(const LeaseTrack& lease, const ScrapeRoute& route)
{
    return !lease.terms.empty() && isHostOfPodAlone(route, lease.terms.back().host);
}

bool isNamedAfter(const LeaseTrack& lease, const OtherScheduler& scheduler)
{
    const auto name = lease.name.section('/', 1);
    if (name != scheduler.workload.section('/', -1) && !scheduler.scheduling.profiles.contains(name))
        return false;
    // Where we know the hosts of all replicas, a holder on another host contradicts the name.
    const auto& routes = scheduler.state.routes;
    return std::ranges::any_of(routes, &QStringList::isEmpty, &ScrapeRoute::aliases)
           || (!lease.terms.empty() && routeToHost(routes, lease.terms.back().host) != nullptr);
}

bool changedWith(const LeaseTrack& lease, const OtherScheduler& scheduler, const Timeline& timeline,
                 const std::pair<QString, Span>& takeover)
{
    // The Lease's change and the scrape come by different ways, and the gauge is set a moment after the write.
    const Span possible{takeover.second.from - 1s, takeover.second.to};
    return std::ranges::any_of(timeline.leadership.changesIn(possible), [&](const LeadershipChange& change) {
        const auto* newLeader = routeToHost(scheduler.state.routes, change.to);
        return change.lease == lease.name && change.kind != LeadershipChange::Kind::Unobserved && newLeader != nullptr
               && newLeader->name == takeover.first && routeToHost(scheduler.state.routes, change.from) != nullptr;
    });
}

/// The name of the one Lease that passes the test, among those that belong to nobody yet. Empty if none or several do.
template <typename Test>
QString onlyFreeLease(const Timeline& timeline, Test test)
{
    QStringList found;
    for (const auto& entry : timeline.leadership.leases) {
        const auto& lease = entry.second;
        if (!lease.isGone() && test(lease) && !isSchedulerLease(lease.name)
            && lease.name != QLatin1StringView(controllerManagerLease)
            && std::ranges::none_of(timeline.otherSchedulers, [&](const auto& other) {
                   return other.second.lease == lease.name && !other.second.state.routes.empty();
               }))
            found << lease.name;
    }
    return found.size() == 1 ? found.first() : QString();
}

} // namespace

std::optional<LeasePairing> findLeaseOf(const OtherScheduler& scheduler, const Timeline& timeline,
                                        const std::optional<std::pair<QString, Span>>& takeover)
{
    const auto& routes = scheduler.state.routes;
    for (const auto& route : routes) {
        if (timeline.leadership.leases.contains(route.lease))
            return LeasePairing{route.lease, LeaseEvidence::Flag};
    }
    const auto byHolder = onlyFreeLease(timeline, [&](const LeaseTrack& lease) {
        return std::ranges::any_of(routes, [&](const ScrapeRoute& route) { return isHeldByPod(lease, route); });
    });
    if (!byHolder.isEmpty())
        return LeasePairing{byHolder, LeaseEvidence::Holder};
    const auto byName =
        onlyFreeLease(timeline, [&](const LeaseTrack& lease) { return isNamedAfter(lease, scheduler); });
    if (!byName.isEmpty())
        return LeasePairing{byName, LeaseEvidence::Name};
    if (!takeover)
        return std::nullopt;
    const auto byTakeover = onlyFreeLease(
        timeline, [&](const LeaseTrack& lease) { return changedWith(lease, scheduler, timeline, *takeover); });
    return byTakeover.isEmpty() ? std::nullopt : std::optional(LeasePairing{byTakeover, LeaseEvidence::Takeover});
}

bool holdsAnotherLease(const ScrapeRoute& route, const Timeline& timeline)
{
    if (route.hostNames.isEmpty() || !isHostOfPodAlone(route, route.hostNames.first()))
        return false;
    // A sidecar of the default scheduler may hold a Lease too. So the default's Lease must be held by another workload.
    const auto* usual = timeline.schedulerLease();
    const auto* leader =
        usual != nullptr ? routeToHost(timeline.scheduler().routes, hostOfHolder(usual->holder)) : nullptr;
    return leader != nullptr && leader->workload != route.workload
           && std::ranges::any_of(timeline.leadership.leases, [&](const auto& entry) {
                  return !isSchedulerLease(entry.first) && isHeldByPod(entry.second, route);
              });
}

} // namespace leaseline::analysis
