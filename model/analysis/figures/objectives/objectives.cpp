#include "model/analysis/figures/objectives/objectives.h"

#include "model/analysis/figures/objectives/startup.h"
#include "model/analysis/figures/proof/countloss.h"

namespace leaseline::analysis {
namespace {

using Outcome = ObjectiveVerdict::Outcome;
using metrics::Histogram;

ObjectiveVerdict unknownFor(ObjectiveVerdict verdict, const Reason& reason)
{
    verdict.outcome = Outcome::Unknown;
    verdict.whyUnknown = reason;
    if (!verdict.value.value)
        verdict.value.proof = Proof::none(reason);
    return verdict;
}

/// Its value may be of calls that the objective does not count, and so proves nothing either.
ObjectiveVerdict unprovedFor(ObjectiveVerdict verdict, Why why)
{
    verdict.value.proof &= Proof::none(why);
    return unknownFor(verdict, {why});
}

ObjectiveVerdict judgeStartups(const Timeline& timeline, Span range)
{
    ObjectiveVerdict verdict{.limit = timeline.limitOf(catalog::podStartupObjective)};
    const auto all = startupsIn(timeline, range);
    if (!all)
        return unknownFor(verdict, whyNoStartups(timeline));
    verdict.value = all->quantile(0.99);
    verdict.count = all->started;
    verdict.notStarted = all->notStarted;
    verdict.failed = all->failed;
    if (verdict.value.value > verdict.limit * WaitHistogram::precision) {
        verdict.outcome = Outcome::Missed;
        return verdict;
    }
    if (!all->sight.isExact())
        return unknownFor(verdict, all->sight.reason);
    if (all->started == 0)
        return unknownFor(verdict, {Why::NoPodStarted});
    if (const auto atMost = all->most.quantile(0.99); atMost > verdict.limit / WaitHistogram::precision)
        return unknownFor(verdict,
                          atMost > verdict.limit * WaitHistogram::precision ? all->whyApart : Reason{Why::NearLimit});
    verdict.atMost = all->most.quantile(0.99);
    verdict.outcome = Outcome::Met;
    return verdict;
}

/// The server's time for a call is less than ours, but by how much is unknown. So this takes each of our calls out of
/// the highest bucket that it can lie in, or else out of the lowest.
Histogram withoutOwn(const ApiCallFigures& call, bool fromHighest)
{
    auto buckets = call.latency.buckets();
    auto own = call.own;
    std::ranges::sort(own);
    if (fromHighest)
        std::ranges::reverse(buckets);
    for (const Duration took : own) {
        const auto bucket = std::ranges::find_if(buckets, [&](const Histogram::Bucket& each) {
            return each.count >= 1 && each.lowerBound < toSeconds(took);
        });
        if (bucket != buckets.end())
            --bucket->count;
    }
    Histogram rest;
    for (const auto& bucket : buckets) {
        if (bucket.count > 0)
            rest += bucket;
    }
    return rest;
}

ObjectiveVerdict judgeCall(ObjectiveVerdict verdict, const ApiCallFigures& call, const Proof& proof)
{
    const auto least = withoutOwn(call, true);
    verdict.slowest = call.call;
    verdict.count = least.count();
    verdict.value = quantileOf(least, 0.99, proof);
    verdict.bucket = least.bucketOf(0.99);
    if (!verdict.bucket)
        return verdict;
    if (verdict.bucket->lowerBound >= verdict.limit) {
        verdict.outcome = Outcome::Missed;
        return call.call.mayBeOnMany() ? unprovedFor(verdict, Why::MayBeCollections) : verdict;
    }
    if (verdict.bucket->upperBound > verdict.limit)
        return unknownFor(verdict, {Why::LimitInBucket});
    if (const auto most = withoutOwn(call, false).bucketOf(0.99); most && most->upperBound > verdict.limit)
        return unprovedFor(verdict, Why::MayBeOwnCalls);
    verdict.outcome = Outcome::Met;
    return verdict;
}

Reason whyNoCalls(const Timeline& timeline)
{
    const bool isOld = timeline.run.components.empty();
    return {isOld                                 ? Why::NotInRecording
            : timeline.hasSeen(Source::ApiServer) ? Why::RangeBetweenScrapes
                                                  : Why::NeverInSight,
            Target::apiMetrics()};
}

ObjectiveVerdict judgeCalls(const catalog::Objective& objective, const Timeline& timeline,
                            const std::optional<ApiCallsSummary>& calls)
{
    const ObjectiveVerdict blank{.objective = &objective, .limit = timeline.limitOf(objective)};
    if (!calls)
        return unknownFor(blank, whyNoCalls(timeline));
    std::vector<ObjectiveVerdict> kinds;
    for (const auto& call : calls->calls) {
        if (call.call.objective() != &objective)
            continue;
        if (auto verdict = judgeCall(blank, call, calls->proofOfQuantiles); verdict.bucket)
            kinds.push_back(std::move(verdict));
    }
    if (kinds.empty())
        return unknownFor(blank, calls->proofOfQuantiles.isExact() ? Reason{Why::NoSuchCalls}
                                                                   : calls->proofOfQuantiles.reason);
    auto worst = std::ranges::max(kinds, {}, [](const ObjectiveVerdict& each) {
        return std::tuple(each.outcome == Outcome::Missed, each.outcome == Outcome::Unknown, each.value.value,
                          each.count);
    });
    worst.kinds = std::ssize(kinds);
    return worst.outcome == Outcome::Met && !calls->proofOfQuantiles.isExact()
               ? unknownFor(worst, calls->proofOfQuantiles.reason)
               : worst;
}

/// A scrape may lie many seconds from the range's edge. So a miss must stand without the calls that may lie outside,
/// and the objective is met only if it is with all that may lie inside.
ObjectiveVerdict judgeCallsIn(Span range, const catalog::Objective& objective, const Timeline& timeline,
                              const std::optional<ApiCallsSummary>& nearest)
{
    auto verdict = judgeCalls(objective, timeline, nearest);
    if (verdict.outcome == Outcome::Unknown)
        return verdict;
    const auto edges = verdict.outcome == Outcome::Met ? Edges::Outside : Edges::Inside;
    const bool areTheSame = std::ranges::all_of(timeline.apiCalls.replicas, [&](const auto& entry) {
        return sampledRange(entry.second.intervals, range, edges) == sampledRange(entry.second.intervals, range);
    });
    return areTheSame || judgeCalls(objective, timeline, apiCallsOf(timeline, range, edges)).outcome == verdict.outcome
               ? verdict
               : unprovedFor(verdict, Why::SlowCallsAtEdge);
}

} // namespace

QString nameOf(ObjectiveVerdict::Outcome outcome)
{
    return outcome == Outcome::Met ? "met" : outcome == Outcome::Missed ? "missed" : "unknown";
}

std::vector<ObjectiveVerdict> objectivesOf(const Timeline& timeline, Span range,
                                           const std::optional<ApiCallsSummary>& calls)
{
    return {judgeStartups(timeline, range), judgeCallsIn(range, catalog::singleObjectObjective, timeline, calls),
            judgeCallsIn(range, catalog::listObjective, timeline, calls)};
}

Measures slowestCallsOf(const Timeline& timeline, Span range)
{
    const auto calls = apiCallsOf(timeline, range);
    if (!calls)
        return {};
    return {{"singleObjectP99", judgeCallsIn(range, catalog::singleObjectObjective, timeline, calls).value},
            {"listP99", judgeCallsIn(range, catalog::listObjective, timeline, calls).value}};
}

} // namespace leaseline::analysis
