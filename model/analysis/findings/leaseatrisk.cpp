#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

/// A holder that has died is not renewing late: its Lease simply expires. While we can't reach the holder, we can't
/// tell which of the two it is.
bool holderMayBeGone(const Timeline& timeline, const LeaseTrack& lease)
{
    const auto* gap = timeline.scheduler().leaderHealth.openGap();
    if (!isSchedulerLease(lease.name) || gap == nullptr || gap->cause == GapCause::NotExposed)
        return false;
    return gap->upstream || gap->cause == GapCause::Unreachable
           || (gap->cause == GapCause::Standby && !timeline.scheduler().leaderRoute.isEmpty());
}

} // namespace

Symptoms findLeaseAtRisk(const Timeline& timeline)
{
    Symptoms symptoms;
    for (const auto& entry : timeline.leadership.leases) {
        const auto& lease = entry.second;
        const auto addSymptom = [&](const QString& host, Span span, Duration length) {
            symptoms.push_back({.target = lease.name,
                                .evidence = evidence::LeaseAtRisk{.lease = lease.name,
                                                                  .holder = host,
                                                                  .withoutRenewal = length,
                                                                  .leaseDuration = lease.duration,
                                                                  .usualPause = lease.usualPause},
                                .evidenceAt = timeline.end,
                                .since = span.from,
                                .until = span.to});
        };
        if (const auto& late = lease.lateRenewal; late && timeline.end - late->span.to < stillRecent)
            addSymptom(late->host, late->span, late->length);
        // A Lease that we never saw renewed may be left over from a program that no longer runs.
        const Duration silence = lease.watchedUntil - lease.lastRenewal();
        if (lease.state == LeaseTrack::State::Held && lease.wasRenewedInSight() && silence > lease.longestNormalPause()
            && timeline.healthOf({Source::Leases, lease.watch}).isGood() && !holderMayBeGone(timeline, lease))
            addSymptom(hostOfHolder(lease.holder), {lease.lastRenewal()}, silence);
    }
    return symptoms;
}

} // namespace leaseline::analysis
