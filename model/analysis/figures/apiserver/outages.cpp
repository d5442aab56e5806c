#include "model/analysis/figures/apiserver/outages.h"

#include <algorithm>

namespace leaseline::analysis {
namespace {

using Blame = FrontDoorOutage::Blame;

/// A gap ends with the first probe that succeeds, which may be this long after the API or the link came back.
Span surelyOut(const Timeline& timeline, Span gap)
{
    return {gap.from + 200ms, gap.to - timeline.run.interval - 500ms};
}

/// A port-forward takes the same way as the probe, so an answer through one proves that our link worked.
bool didAReplicaAnswer(const Timeline& timeline, Span span)
{
    return std::ranges::any_of(timeline.family(metric::apiReplicaProbe).series, [&](const auto& line) {
        const auto& points = line.second.points();
        const auto point = std::ranges::lower_bound(points, span.from, {}, &Point::time);
        return point != points.end() && point->time <= span.to;
    });
}

bool didAReplicaEnd(const Timeline& timeline, Span gap)
{
    constexpr Duration near = 2s;
    const auto restartedInIt = [&](const Restart& restart) {
        return Span{gap.from - near, gap.to + near}.contains(restart.at);
    };
    // A balancer sends some connections to a dead replica until its own check has failed.
    const auto fellSilentThen = [&](const ProcessHistory::ReadinessSpan& each) {
        return each.readiness == Readiness::Silent && std::chrono::abs(each.span.from - gap.from) < 2 * near
               && gap.length() < 3 * near;
    };
    return std::ranges::any_of(timeline.component(Source::ApiServer).processes, [&](const auto& replica) {
        return std::ranges::any_of(replica.second.restarts, restartedInIt)
               || std::ranges::any_of(replica.second.readiness, fellSilentThen);
    });
}

bool wasRenewedThroughout(const LeaseTrack& lease, Span span)
{
    const auto first = std::ranges::lower_bound(lease.renewals, span.from);
    const auto last = std::ranges::upper_bound(lease.renewals, span.to);
    const auto isLongPause = [&](Instant one, Instant next) { return next - one > lease.longestNormalPause(); };
    return first < last && !isLongPause(span.from, *first) && !isLongPause(*(last - 1), span.to)
           && std::adjacent_find(first, last, isLongPause) == last;
}

/// Whether a holder that had been renewing did not write in all that time. Only a watch that has resumed and replayed
/// what it missed can tell.
bool stoodStill(const Timeline& timeline, const LeaseTrack& lease, Span span)
{
    const auto& lists = timeline.leadership.lists;
    const auto listed = std::ranges::lower_bound(lists, span.from);
    const auto next = std::ranges::lower_bound(lease.renewals, span.from);
    const Duration normal = lease.longestNormalPause();
    if (span.length() < lease.usualPause.value_or(normal) * 3 / 2 || lease.watchedUntil < span.to
        || (listed != lists.end() && *listed < span.to + 30s) || next == lease.renewals.begin()
        || span.from - *(next - 1) > normal || (next != lease.renewals.end() && *next < span.to))
        return false;
    // A new holder's writes are dated by their arrival, so only the Lease's own times tell when it took over.
    return std::ranges::none_of(timeline.leadership.changesIn({span.from, span.to + 30s}),
                                [&](const LeadershipChange& change) {
                                    return change.lease == lease.name && change.sinceLastRenewal < span.length();
                                });
}

/// If the link was at fault, the Leases' writes come late and bear the usual times. If the cluster was, there are none.
Blame blameFor(const Timeline& timeline, const Gap& gap, Span span, bool bordersOnError)
{
    if (gap.status >= 500)
        return Blame::Cluster;
    if (gap.cause != GapCause::Unreachable && gap.cause != GapCause::Timeout)
        return gap.status != 0 && bordersOnError && span.length() < 10s ? Blame::Cluster : Blame::Unknown;
    const Span out = surelyOut(timeline, span);
    const auto anyLease = [&](const auto& holds) {
        return std::ranges::any_of(timeline.leadership.leases, [&](const auto& entry) { return holds(entry.second); });
    };
    if (didAReplicaAnswer(timeline, out))
        return Blame::Cluster;
    if (anyLease([&](const LeaseTrack& lease) { return wasRenewedThroughout(lease, out); }))
        return Blame::OurLink;
    const bool wasAnyRenewed = anyLease([&](const LeaseTrack& lease) {
        return std::ranges::lower_bound(lease.renewals, out.from) < std::ranges::upper_bound(lease.renewals, out.to);
    });
    const bool isClusters = bordersOnError || didAReplicaEnd(timeline, span)
                            || anyLease([&](const LeaseTrack& lease) { return stoodStill(timeline, lease, out); });
    return isClusters && !wasAnyRenewed ? Blame::Cluster : Blame::Unknown;
}

} // namespace

std::vector<FrontDoorOutage> frontDoorOutagesIn(const Timeline& timeline, Span range)
{
    const auto& gaps = timeline.healthOf(Source::ApiServer).gaps();
    std::vector<FrontDoorOutage> outages;
    for (auto gap = std::ranges::upper_bound(gaps, range.from, {}, [](const Gap& each) { return each.span.to; });
         gap != gaps.end() && gap->span.from < range.to; ++gap) {
        const Span span{gap->span.from, std::min(gap->span.to, timeline.end)};
        // An API server that is starting refuses connections, then perhaps our user, and then fails its checks.
        const auto next = gap + 1;
        const auto meets = [&](const Gap& other) { return other.status >= 500 && other.span.touches(gap->span); };
        const bool bordersOnError = (next != gaps.end() && meets(*next)) || (gap != gaps.begin() && meets(*(gap - 1)));
        const auto blame = blameFor(timeline, *gap, span, bordersOnError);
        if (!outages.empty() && outages.back().blame == blame && outages.back().span.to >= span.from)
            outages.back().span.to = span.to;
        else
            outages.push_back({span, blame});
    }
    return outages;
}

} // namespace leaseline::analysis
