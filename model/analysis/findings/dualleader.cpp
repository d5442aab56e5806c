#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

Symptoms findDualLeader(const Timeline& timeline)
{
    const auto* lease = timeline.schedulerLease();
    const auto leader = timeline.scheduler().replicas.find(timeline.scheduler().leaderRoute);
    if (lease == nullptr || !lease->isHeld() || lease->terms.empty() || timeline.scheduler().leaderRoute.isEmpty()
        || !timeline.healthOf(Source::Leases).isGood())
        return {};
    // A replica's claim to lead counts only if we scraped it after the new leader was known.
    const Instant takeover =
        std::max(lease->terms.back().span.from,
                 leader != timeline.scheduler().replicas.end() ? leader->second.claimedAt : Instant());
    Symptoms symptoms;
    for (const auto& each : timeline.scheduler().replicas) {
        const auto& name = each.first;
        const auto& replica = each.second;
        if (name == timeline.scheduler().leaderRoute || replica.leaderStatus != true
            || timeline.end - replica.seen > std::max(stillRecent, 2 * timeline.scrapeInterval())
            || replica.asked < takeover + 500ms)
            continue;
        // A replica that never held this Lease leads a different election. If its route does not name a host, it counts
        // as an earlier holder when it has claimed to lead since before the takeover.
        const auto route = std::ranges::find(timeline.scheduler().routes, name, &ScrapeRoute::name);
        const auto heldBefore = [&](const Term& term) {
            return route->isHost ? timeline.routeNameOf(term.host) == name
                                 : term.span.from <= replica.seen && replica.claimedAt < lease->terms.back().span.from;
        };
        if (route == timeline.scheduler().routes.end()
            || std::none_of(lease->terms.begin(), lease->terms.end() - 1, heldBefore))
            continue;
        // Our watch may not have shown a newer takeover yet. So the holder must have renewed, or claimed to lead, since
        // this replica's claim began.
        const bool holderStillClaims = leader != timeline.scheduler().replicas.end() && leader->second.claimsToLead
                                       && leader->second.asked > replica.claimedAt;
        if (!holderStillClaims && lease->lastRenewal() <= replica.claimedAt)
            continue;
        symptoms.push_back(
            {.target = name,
             .evidence = evidence::DualLeader{.deposedReplica = name, .leaseHolder = hostOfHolder(lease->holder)},
             .evidenceAt = replica.seen,
             .until = timeline.healthOf({Source::Scheduler, name}).isGood() ? stillOpen : replica.seen});
    }
    return symptoms;
}

} // namespace leaseline::analysis
