#include "model/analysis/figures/proof/elections.h"

namespace leaseline::analysis {

namespace {

/// A change of leader during a gap shows once the Lease is seen again, so only a gap at the range's end can hide one.
Proof proofOfWatch(const Health& watch, Span range)
{
    if (watch.covered(range) == 0s)
        return Proof::none(Why::LeasesNeverSeen);
    return watch.wasGoodAt(range.to - 1us) ? Proof() : Proof::atLeast({Why::LeasesUnseenAtEnd, {Source::Leases}});
}

Proof proofOfLease(const LeaseTrack& lease, Span range)
{
    const bool isOver = lease.isGone() && (lease.terms.empty() || lease.terms.back().span.to < range.to);
    if (isOver && lease.state == LeaseTrack::State::Abandoned)
        return Proof::atLeast(Why::NoElection);
    if (isOver && isSchedulerLease(lease.name))
        return Proof::atLeast(Why::SchedulerLeaseGone);
    if (std::ranges::any_of(lease.unseen, [&](Span span) { return span.overlap(range) > 0s; }))
        return Proof::atLeast({Why::HandoverUnseen, {Source::Leases, lease.name}});
    return {};
}

std::optional<Duration> outageAt(const LeaseTrack& lease, const Health& watch, Instant time)
{
    // What became of the Lease since we last saw it is unknown.
    if (const auto seen = watch.goodParts({Instant(), time}); !seen.empty())
        time = std::min(time, seen.back().to);
    const auto stretch = std::ranges::upper_bound(lease.leaderless, time, {}, &Span::to);
    if (stretch != lease.leaderless.end() && stretch->from < time)
        return time - stretch->from;
    // At the end of a recording, a holder may have stopped without its Lease having run out yet.
    const bool isOverdue = lease.isHeld() && time - lease.lastRenewal() > lease.longestNormalPause();
    return isOverdue
               ? std::optional(std::max(Duration::zero(), std::min(time, lease.watchedUntil) - lease.lastRenewal()))
               : std::nullopt;
}

} // namespace

ElectionSight electionSightOf(const Timeline& timeline, Span range, const QString& lease)
{
    ElectionSight sight;
    const auto add = [&](const LeaseTrack& track) {
        sight.proof &= proofOfLease(track, range);
        if (const auto length = outageAt(track, timeline.healthOf({Source::Leases, track.watch}), range.to))
            sight.outages.push_back({track.name, *length});
    };
    if (!lease.isEmpty()) {
        const auto found = timeline.leadership.leases.find(lease);
        if (found == timeline.leadership.leases.end()) {
            sight.proof = proofOfWatch(timeline.healthOf(Source::Leases), range);
            sight.proof &= Proof::none(Why::NoSuchLease);
            return sight;
        }
        sight.proof = proofOfWatch(timeline.healthOf({Source::Leases, found->second.watch}), range);
        add(found->second);
        return sight;
    }

    sight.proof = proofOfWatch(timeline.healthOf(Source::Leases), range);
    for (const auto& [target, watch] : timeline.health) {
        if (target.source == Source::Leases && !proofOfWatch(watch, range).isExact())
            sight.proof &= Proof::atLeast({Why::LeasesUnseenAtEnd, target});
    }
    const auto* scheduler = timeline.schedulerLease();
    for (const auto& [name, track] : timeline.leadership.leases) {
        const bool isControlPlane = &track == scheduler || track.state == LeaseTrack::State::Abandoned
                                    || (scheduler != nullptr && name == QLatin1StringView(controllerManagerLease));
        if (isControlPlane || track.wasRenewedInSight() || track.watch == name)
            add(track);
    }
    if (scheduler == nullptr)
        sight.proof &= Proof::atLeast(Why::ElectionUnseen);
    return sight;
}

} // namespace leaseline::analysis
