#include "model/analysis/findings/finders.h"
#include "model/base/text.h"
#include "model/report/wording/wording.h"

namespace leaseline::analysis {

namespace {

/// A process that is gone is not late. Its Lease simply expires. Nor can we tell, while the way to it is down.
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
            const QString usual =
                lease.usualPause ? " It usually renews every " + formatDuration(*lease.usualPause) + '.' : QString();
            symptoms.push_back(
                {.target = lease.name,
                 .title = "The " + report::shortLeaseName(lease.name) + " lease was at risk",
                 .message = QString("%1 went %2 without renewing a lease of %3.%4")
                                .arg(host, formatDuration(length), formatDuration(lease.duration), usual),
                 .nextStep = "Check the CPU of " + host + ", and the latency of the API server and etcd.",
                 .evidence = timeline.end,
                 .since = span.from,
                 .until = span.to});
        };
        if (const auto& late = lease.lateRenewal; late && timeline.end - late->span.to < stillNews)
            addSymptom(late->host, late->span, late->length);
        // One that was never renewed in our sight is a leftover.
        const Duration silence = lease.watchedUntil - lease.lastRenewal();
        if (lease.state == LeaseTrack::State::Held && lease.wasRenewedInSight() && silence > lease.longestNormalPause()
            && timeline.healthOf({Source::Leases, lease.watch}).isGood() && !holderMayBeGone(timeline, lease))
            addSymptom(hostOfHolder(lease.holder), {lease.lastRenewal()}, silence);
    }
    return symptoms;
}

} // namespace leaseline::analysis
