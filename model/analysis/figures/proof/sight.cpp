#include "model/analysis/figures/proof/sight.h"

#include "model/analysis/findings/finders.h"

namespace leaseline::analysis {

namespace {

using Spans = std::vector<Span>;

/// The longest part of the range that none of the spans covers.
Duration longestHole(Spans seen, Span range)
{
    std::ranges::sort(seen, {}, &Span::from);
    Duration longest = 0s;
    Instant reached = range.from;
    for (const auto& span : seen) {
        longest = std::max(longest, std::min(span.from, range.to) - reached);
        reached = std::max(reached, std::min(span.to, range.to));
    }
    return std::max(longest, range.to - reached);
}

/// The longest hole, if it is long enough to hide a finding. Most findings need ten seconds of evidence.
std::optional<Duration> tooLongHole(Spans seen, Span range, Duration period = 0s)
{
    const auto hole = longestHole(std::move(seen), range);
    return hole > std::min(std::max<Duration>(10s, 2 * period), range.length() * 9 / 10) ? std::optional(hole)
                                                                                         : std::nullopt;
}

/// The spans in which we had the leader's metrics, or in which nobody led.
Spans leaderSeen(const Timeline& timeline, Span range)
{
    // How long the scheduler is assumed to have had no leader before a takeover, where no Lease says.
    constexpr Duration usualTakeover = 30s;
    auto seen = timeline.scheduler().leaderHealth.goodParts(range);
    if (const auto* lease = timeline.schedulerLease())
        seen.insert(seen.end(), lease->leaderless.begin(), lease->leaderless.end());
    for (const auto& change : timeline.leadership.changes) {
        if (isSchedulerLease(change.lease) && change.uncertainty)
            seen.push_back({change.at - *change.uncertainty - usualTakeover, change.at});
    }
    return seen;
}

/// The same, plus the gaps that a later scrape of the same process made up for, since its counters ran on.
Spans leaderCounted(const Timeline& timeline, Span range)
{
    auto seen = leaderSeen(timeline, range);
    for (const auto& interval : endingIn(timeline.scheduling.scrapes, range)) {
        if (!interval.timed && interval.span.from >= range.from)
            seen.push_back(interval.span);
    }
    return seen;
}

/// The spans in which we could ask the target. If it then gave an error or no answer, that is news about it. If we were
/// refused or could not reach the API server, we learned nothing.
Spans askedSpans(const Health& health, Span range)
{
    auto seen = health.goodParts(range);
    for (const auto& gap : health.gaps()) {
        const bool isOurs = gap.upstream || gap.cause == GapCause::Denied || gap.cause == GapCause::NotExposed;
        if (!isOurs && gap.span.touches(range))
            seen.push_back(gap.span);
    }
    return seen;
}

Proof proofBy(const Target& what, const Health& health, std::optional<Duration> hole, Span range)
{
    if (health.covered(range) == 0s && hole)
        return Proof::none({Why::NeverInSight, what});
    return hole ? Proof::atLeast({Why::OutOfSight, what, *hole}) : Proof();
}

Proof proofBy(const Target& what, const Health& health, Span range, Duration period = 0s)
{
    return proofBy(what, health, tooLongHole(health.goodParts(range), range, period), range);
}

Proof proofOfLeader(const Timeline& timeline, Span range)
{
    return proofBy({Source::Scheduler}, timeline.scheduler().leaderHealth,
                   tooLongHole(leaderSeen(timeline, range), range, timeline.scrapeInterval()), range);
}

Proof proofOfReplicas(const Timeline& timeline, Span range)
{
    Proof proof;
    for (const auto& route : timeline.scheduler().routes) {
        for (const auto& gap : timeline.healthOf({Source::Scheduler, route.name}).gaps()) {
            const Span part{std::max(gap.span.from, range.from), std::min(gap.span.to, range.to)};
            const Spans rest{{range.from, part.from}, {part.to, range.to}};
            if ((gap.upstream || gap.cause == GapCause::Denied) && part.length() > 0s
                && tooLongHole(rest, range, timeline.scrapeInterval()))
                proof &= Proof::atLeast({Why::OutOfReach, gap.target, part.length()});
        }
    }
    return proof;
}

Proof proofOfLeases(const Timeline& timeline, Span range)
{
    auto proof = proofBy({Source::Leases}, timeline.healthOf(Source::Leases), range, timeline.scrapeInterval());
    for (const auto& [target, health] : timeline.health) {
        if (target.source == Source::Leases)
            proof &= proofBy(target, health, range, timeline.scrapeInterval());
    }
    return proof;
}

/// A stall can be found from the pod watch or from the leader's queues. With both, fewer cases stay open.
Proof proofOfBacklog(const Timeline& timeline, Span range)
{
    if (!timeline.run.podWatch)
        return proofOfLeader(timeline, range);
    auto proof = proofBy({Source::Pods}, timeline.healthOf(Source::Pods), range);
    const auto* gap = timeline.scheduler().leaderHealth.gapAt(range.middle());
    const auto pods = endingIn(timeline.pods.intervals, range);
    const bool podsSuffice = gap != nullptr && gap->cause == GapCause::NotExposed
                             && std::ranges::all_of(pods, [&](const PodInterval& interval) {
                                    const auto own = timeline.podsOf(interval);
                                    return own.waitingWithClaims.value_or(own.backlog.waiting) == 0;
                                });
    return podsSuffice ? proof : proof &= proofOfLeader(timeline, range);
}

Proof proofOfApiServer(const Timeline& timeline, Span range)
{
    const auto& health = timeline.healthOf(Source::ApiServer);
    auto seen = health.goodParts(range);
    for (const auto& gap : health.gaps()) {
        if (gap.cause == GapCause::HttpError)
            seen.push_back(gap.span);
    }
    auto proof = proofBy({Source::ApiServer}, health, tooLongHole(seen, range, timeline.run.interval), range);
    if (const auto metrics = timeline.health.find(Target::apiMetrics());
        metrics != timeline.health.end() && !timeline.hasSeen(Source::ApiServer)
        && !timeline.run.canDoWithout(Source::ApiServer))
        proof &= Proof::atLeast({Why::NeverInSight, Target::apiMetrics()});
    return proof;
}

/// A source that the cluster does not have can't have findings, so its absence leaves `count(findings)` exact. A
/// requirement on that very finding stays unproved.
Proof proofOfOptional(const Timeline& timeline, Source source, Span range, bool isAskedFor)
{
    const auto& health = timeline.healthOf(source);
    const auto* gap = health.gapAt(range.middle());
    if (!isAskedFor && !timeline.run.imported && gap != nullptr && gap->cause == GapCause::NotExposed)
        return {};
    const Duration period = source == Source::MetricsServer ? timeline.run.usageInterval : 0s;
    return proofBy({source}, health,
                   tooLongHole(health.good().empty() ? Spans() : askedSpans(health, range), range, period), range);
}

/// Members that were never in reach leave `count(findings)` exact, and a requirement on one of etcd's findings
/// unproved.
Proof proofOfEtcdMembers(const Timeline& timeline, Span range, bool isAskedFor)
{
    if (!timeline.hasSeen(Source::Etcd))
        return isAskedFor ? Proof::none({Why::NeverInSight, Target::whole(Source::Etcd)}) : Proof();
    const auto holeOf = [&](const Health& health) {
        return tooLongHole(askedSpans(health, range), range, timeline.scrapeInterval(Source::Etcd));
    };
    const auto& anyMember = timeline.healthOf(Source::Etcd);
    auto proof = proofBy(Target::whole(Source::Etcd), anyMember, holeOf(anyMember), range);
    for (const auto& route : timeline.component(Source::Etcd).routes) {
        const Target member{Source::Etcd, route.name};
        const auto& health = timeline.healthOf(member);
        if (const auto hole = holeOf(health); hole && (isAskedFor || !health.isBlank()))
            proof &= Proof::atLeast({Why::OutOfSight, member, *hole});
    }
    return proof;
}

Needs needsOf(const QString& id)
{
    Needs needs;
    for (const auto& finder : finders) {
        if (id.isEmpty() || id == QLatin1StringView(finder.id))
            needs |= finder.needs;
    }
    return needs;
}

} // namespace

Proof proofOfFindings(const Timeline& timeline, Span range, const QString& id)
{
    const auto needs = needsOf(id);
    const bool isAskedFor = !id.isEmpty();
    Proof proof;
    if (needs.testFlag(Need::Backlog))
        proof &= proofOfBacklog(timeline, range);
    if (needs.testFlag(Need::Leases))
        proof &= proofOfLeases(timeline, range);
    if (needs == Needs(Need::Leases) && timeline.schedulerLease() == nullptr)
        proof &= Proof::none(Why::ElectionUnseen);
    if (needs.testFlag(Need::Leader))
        proof &= proofOfLeader(timeline, range);
    if (needs.testFlag(Need::Replicas))
        proof &= proofOfReplicas(timeline, range);
    if (needs.testFlag(Need::Nodes))
        proof &= proofBy({Source::Nodes}, timeline.healthOf(Source::Nodes), range);
    if (needs.testFlag(Need::NodeUsage))
        proof &= proofOfOptional(timeline, Source::MetricsServer, range, isAskedFor);
    if (needs.testFlag(Need::Autoscalers))
        proof &= proofOfOptional(timeline, Source::Autoscalers, range, isAskedFor);
    if (needs.testFlag(Need::ApiServer))
        proof &= proofOfApiServer(timeline, range);
    if (needs.testFlag(Need::EtcdMembers))
        proof &= proofOfEtcdMembers(timeline, range, isAskedFor);
    return proof;
}

Proof proofOfSight(const Timeline& timeline, Source source, Span range)
{
    if (source == Source::Pods)
        return proofBy({source}, timeline.healthOf(source), range);
    const auto& health = timeline.component(source).leaderHealth;
    auto seen = health.goodParts(range);
    if (const auto* lease = timeline.leadership.leaseOf(catalog::component(source)))
        seen.insert(seen.end(), lease->leaderless.begin(), lease->leaderless.end());
    return proofBy(Target::whole(source), health, tooLongHole(seen, range, timeline.scrapeInterval(source)), range);
}

std::vector<Source> sourcesOfFindings(const QString& id)
{
    const auto needs = needsOf(id);
    std::vector<Source> sources;
    for (const auto& needed : neededSources) {
        // Findings as a whole do not rest on etcd, which many clusters hide.
        if (needs.testAnyFlags(needed.needs) && !(id.isEmpty() && needed.source == Source::Etcd))
            sources.push_back(needed.source);
    }
    return sources;
}

Proof proofOfMaximum(const Timeline& timeline, Source source, Span range)
{
    return timeline.healthOf(source).covered(range) < range.length() ? Proof::atLeast({Why::PartlySeen, {source}})
                                                                     : Proof();
}

Proof proofOfTotal(const Timeline& timeline, Source source, Span range, Why loss)
{
    const auto& health = timeline.healthOf(source);
    if (health.covered(range) == range.length())
        return {};
    return range.from == Instant() || health.wasGoodAt(range.from) ? Proof::atLeast({loss, {source}})
                                                                   : Proof::none(Why::StartsInGap);
}

std::optional<Duration> leaderMissedFor(const Timeline& timeline, Span range)
{
    return tooLongHole(leaderCounted(timeline, range), range, timeline.scrapeInterval());
}

bool leaderWasCountedThroughout(const Timeline& timeline, Span range)
{
    return longestHole(leaderCounted(timeline, range), range) <= 2 * timeline.scrapeInterval();
}

} // namespace leaseline::analysis
