#include "model/analysis/findings/finders.h"
#include "model/base/text.h"

namespace leaseline::analysis {

Symptoms findDualLeader(const Timeline& timeline)
{
    const auto* lease = timeline.schedulerLease();
    const auto leader = timeline.scheduler().replicas.find(timeline.scheduler().leaderRoute);
    if (lease == nullptr || !lease->isHeld() || lease->terms.empty() || timeline.scheduler().leaderRoute.isEmpty()
        || !timeline.healthOf(Source::Leases).isGood())
        return {};
    // A claim counts only if we asked for it after the other's claim was known.
    const Instant takeover =
        std::max(lease->terms.back().span.from,
                 leader != timeline.scheduler().replicas.end() ? leader->second.claimedAt : Instant());
    Symptoms symptoms;
    for (const auto& each : timeline.scheduler().replicas) {
        const auto& name = each.first;
        const auto& replica = each.second;
        if (name == timeline.scheduler().leaderRoute || replica.leaderStatus != true
            || timeline.end - replica.seen > std::max(stillNews, 2 * timeline.scrapeInterval())
            || replica.asked < takeover + 500ms)
            continue;
        // One that never held this Lease leads an election of its own. A route may not tell its host, and is then
        // known by having claimed since before the takeover.
        const auto route = std::ranges::find(timeline.scheduler().routes, name, &ScrapeRoute::name);
        const auto heldBefore = [&](const Term& term) {
            return route->isHost ? timeline.routeNameOf(term.host) == name
                                 : term.span.from <= replica.seen && replica.claimedAt < lease->terms.back().span.from;
        };
        if (route == timeline.scheduler().routes.end()
            || std::none_of(lease->terms.begin(), lease->terms.end() - 1, heldBefore))
            continue;
        // Our watch may lag behind a takeover, so the holder must have shown life since this claim began.
        const bool holderStillClaims = leader != timeline.scheduler().replicas.end() && leader->second.claimsToLead
                                       && leader->second.asked > replica.claimedAt;
        if (!holderStillClaims && lease->lastRenewal() <= replica.claimedAt)
            continue;
        symptoms.push_back(
            {.target = name,
             .title = "Two schedulers claim to lead",
             .message = name + " says that it leads, while " + hostOfHolder(lease->holder)
                        + " holds the Lease. Until it notices, both may bind pods.",
             .nextStep = "Find out why " + name + " stood still or was cut off, and check that no node was overfilled.",
             .evidence = replica.seen,
             .until = timeline.healthOf({Source::Scheduler, name}).isGood() ? stillOpen : replica.seen});
    }
    return symptoms;
}

} // namespace leaseline::analysis
