#include "model/analysis/figures/etcd/etcdfigures.h"

#include "model/analysis/figures/apiserver/apireadiness.h"
#include "model/analysis/figures/proof/countloss.h"

#include <cmath>

namespace leaseline::analysis {

namespace {

/// The members that the cluster has now, and those that answered in the range.
QStringList membersIn(const Timeline& timeline, Span range)
{
    QStringList names;
    for (const auto& route : timeline.component(Source::Etcd).routes)
        names << route.name;
    for (const auto& [name, member] : timeline.etcd.members) {
        if (timeline.healthOf({Source::Etcd, name}).covered(range) > 0s)
            names << name;
    }
    names.removeDuplicates();
    return names;
}

const EtcdMember& memberNamed(const Timeline& timeline, const QString& name)
{
    static const EtcdMember neverSeen;
    const auto found = timeline.etcd.members.find(name);
    return found != timeline.etcd.members.end() ? found->second : neverSeen;
}

Measures syncsOf(const Timeline& timeline, Span range, const EtcdSync& kind)
{
    metrics::Histogram all;
    Proof ofCount;
    Proof ofQuantiles;
    for (const auto& name : membersIn(timeline, range)) {
        const auto& member = memberNamed(timeline, name);
        all += member.syncs.sum(sampledRange(member.intervals, range))[kind.name];
        const Target target{Source::Etcd, name};
        const auto loss = countLossOf(member.intervals, timeline, target, range);
        if (loss.unseen > 0s) {
            ofCount &= Proof::atLeast({Why::OutOfSight, target, loss.unseen});
            ofQuantiles &= Proof::none({Why::OutOfSight, target, loss.unseen});
        } else if (loss.atRestart) {
            ofCount &= Proof::atLeast(Why::EtcdSyncsMissed);
        }
    }
    if (all.isEmpty())
        return {};
    return {{"count", Measure::of(all.count(), ofCount)},
            {"p50", quantileOf(all, 0.5, ofQuantiles)},
            {"p99", quantileOf(all, 0.99, ofQuantiles)}};
}

/// Null if none had been seen by then.
const EtcdMember::Size* sizeAt(const History<EtcdMember::Size>& sizes, Instant time)
{
    // The scrape that the recorder makes for a mark comes a moment after it.
    const auto next = std::ranges::upper_bound(sizes, time + 250ms, {}, &EtcdMember::Size::since);
    return next == sizes.begin() ? nullptr : &*(next - 1);
}

bool answersAtEnd(const Timeline& timeline, const Target& target, Span range)
{
    return timeline.healthOf(target).wasGoodAt(std::max(range.from, range.to - 1us));
}

/// Each API server asks some member, so the newest word counts and nothing is added up.
Measure sizeByApiServers(const Timeline& timeline, Span range)
{
    const EtcdMember::Size* newest = nullptr;
    for (const auto& [name, view] : timeline.etcd.byApiServers) {
        const auto* size = sizeAt(view.sizes, range.to);
        if (size != nullptr && (newest == nullptr || size->since > newest->since)
            && answersAtEnd(timeline, {Source::ApiServer, timeline.apiCalls.replicas.at(name).route}, range))
            newest = size;
    }
    return newest != nullptr ? Measure::of(newest->bytes) : Measure();
}

std::optional<double> smallestQuota(const Timeline& timeline, Span range)
{
    std::optional<double> smallest;
    for (const auto& name : membersIn(timeline, range)) {
        const auto* size = sizeAt(memberNamed(timeline, name).sizes, range.to);
        if (size != nullptr && size->quotaBytes)
            smallest = std::min(*size->quotaBytes, smallest.value_or(*size->quotaBytes));
    }
    return smallest;
}

Proof proofOfEtcdChanges(const Timeline& timeline, Span range)
{
    const auto& leadership = timeline.etcd.leadership;
    if (leadership.terms.empty())
        return Proof::none({Why::NeverInSight, Target::whole(Source::Etcd)});
    if (const auto* term = leadership.termAt(range.to); term != nullptr && !term->hasLeader)
        return Proof::atLeast(Why::EtcdEndsWithoutLeader);
    const auto later = endingIn(leadership.changes, {range.to, stillOpen});
    const bool mayHoldMore = std::ranges::any_of(leadership.unseen, [&](Span span) { return span.overlap(range) > 0s; })
                             || (!later.empty() && later.front().span.from < range.to)
                             || leadership.undecidedSince.value_or(stillOpen) < range.to;
    if (mayHoldMore)
        return Proof::atLeast(Why::EtcdElectionsMissed);
    // A gap is made up for by the next scrape, if the member's count of leaders has stood still.
    if (leadership.lastScrape < range.to && !timeline.healthOf(Source::Etcd).wasGoodAt(range.to))
        return Proof::atLeast(
            {Why::OutOfSight, Target::whole(Source::Etcd), range.to - std::max(range.from, leadership.lastScrape)});
    return {};
}

} // namespace

EtcdView etcdViewOf(const Timeline& timeline)
{
    if (timeline.hasSeen(Source::Etcd))
        return EtcdView::Members;
    return !timeline.etcd.byApiServers.empty()
                   || std::ranges::any_of(apiReadinessIn(timeline, timeline.whole()), &ApiReadiness::failsEtcdCheck)
               ? EtcdView::ApiServer
               : EtcdView::None;
}

EtcdSummary etcdSummaryOf(const Timeline& timeline, Span range)
{
    const auto& leadership = timeline.etcd.leadership;
    const auto changes = endingIn(leadership.changes, range);
    const auto* term = timeline.healthOf(Source::Etcd).wasGoodAt(range.to) ? leadership.termAt(range.to) : nullptr;
    return {.view = etcdViewOf(timeline),
            .changes = {changes.begin(), changes.end()},
            .changesProof = proofOfEtcdChanges(timeline, range),
            .lastTerm = term != nullptr ? std::optional(*term) : std::nullopt,
            .isQuotaOff = std::isinf(smallestQuota(timeline, range).value_or(0))};
}

Measures walFsyncOf(const Timeline& timeline, Span range)
{
    return syncsOf(timeline, range, walFsync);
}

Measures backendCommitOf(const Timeline& timeline, Span range)
{
    return syncsOf(timeline, range, backendCommit);
}

Measure etcdSizeOf(const Timeline& timeline, Span range)
{
    if (!timeline.hasSeen(Source::Etcd))
        return sizeByApiServers(timeline, range);
    std::optional<double> largest;
    Proof proof;
    for (const auto& name : membersIn(timeline, range)) {
        const Target target{Source::Etcd, name};
        const auto* size = sizeAt(memberNamed(timeline, name).sizes, range.to);
        if (size != nullptr && answersAtEnd(timeline, target, range))
            largest = std::max(largest.value_or(0), size->bytes);
        else
            proof &= Proof::atLeast({Why::UnseenAtEnd, target});
    }
    return largest ? Measure::of(*largest, proof) : Measure();
}

Measure etcdQuotaOf(const Timeline& timeline, Span range)
{
    const auto quota = smallestQuota(timeline, range);
    return quota && std::isinf(*quota) ? Measure{{}, Proof::none(Why::EtcdQuotaOff)} : Measure::ifKnown(quota);
}

Measure etcdLeaderlessOf(const Timeline& timeline, Span range)
{
    const auto& leadership = timeline.etcd.leadership;
    const auto& health = timeline.healthOf(Source::Etcd);
    if (leadership.terms.empty() || health.covered(range) == 0s)
        return {};
    Duration total = 0s;
    bool hadBreak = !endingIn(leadership.changes, range).empty();
    for (const auto& term : leadership.terms) {
        if (!term.hasLeader && term.span.touches(range)) {
            total += health.covered({std::max(term.span.from, range.from), std::min(term.span.to, range.to)});
            hadBreak = true;
        }
    }
    return Measure::of(secondsRoundedUp(total),
                       hadBreak ? Proof::atLeast(Why::EtcdElectionUntimed) : proofOfEtcdChanges(timeline, range));
}

Measure etcdCheckFailedOf(const Timeline& timeline, Span range)
{
    Duration failed = 0s;
    Duration asked = 0s;
    const auto stretches = apiReadinessIn(timeline, range);
    for (const auto& each : stretches) {
        failed += each.failsEtcdCheck() ? each.span.length() : 0s;
        asked += each.failsEtcdCheck() || each.unseen.isEmpty() ? each.span.length() : 0s;
    }
    if (stretches.empty() || etcdViewOf(timeline) == EtcdView::None)
        return {};
    return Measure::of(secondsRoundedUp(failed),
                       asked < range.length() ? Proof::atLeast({Why::PartlySeen, {Source::ApiServer}}) : Proof());
}

} // namespace leaseline::analysis
