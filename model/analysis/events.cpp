#include "model/analysis/events.h"

#include "model/analysis/wording.h"
#include "model/base/text.h"

namespace leaseline::analysis {

std::vector<Event> eventsIn(const Timeline& timeline, Span range)
{
    std::vector<Event> events;
    for (const auto& gap : timeline.gapsIn(range))
        events.push_back({gap.cause == GapCause::NotExposed ? Event::Kind::Notice : Event::Kind::Gap, gap.span,
                          titleOf(gap.target), headlineOf(gap, timeline), explanationOf(gap, timeline), gap.nextStep});
    for (const auto& change : timeline.changes) {
        if (range.contains(change.at))
            events.push_back({Event::Kind::Leadership,
                              {change.at, change.at},
                              change.lease,
                              headlineOf(change),
                              explanationOf(change)});
    }
    // A stretch that has ended in a change is told by that change.
    for (const auto& [name, lease] : timeline.leases) {
        if (lease.leaderless.empty() || !lease.leaderless.back().isOpen() || lease.leaderless.back().from > range.to)
            continue;
        const auto& span = lease.leaderless.back();
        const auto host = hostOfHolder(lease.holder);
        const bool expired = lease.state == LeaseTrack::State::Expired;
        // A Lease that was never renewed in this run is a leftover, unless it is the scheduler's.
        const bool matters = isSchedulerLease(name) || (!lease.terms.empty() && lease.terms.back().span.length() > 0s);
        events.push_back(
            {matters ? Event::Kind::Leadership : Event::Kind::Notice, span, name,
             QString("No %1 leader for %2").arg(shortLeaseName(name), formatDuration(timeline.end - span.from)),
             host.isEmpty() ? "nobody holds the lease"
                            : host + (expired ? " stopped renewing the lease" : " released the lease")});
    }
    std::ranges::stable_sort(events, {}, [](const Event& event) { return event.span.from; });
    return events;
}

} // namespace leaseline::analysis
