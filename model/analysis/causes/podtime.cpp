#include "model/analysis/causes/podtime.h"

#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/proof/sight.h"

namespace leaseline::analysis {
namespace {

/// The means are of the pods that were bound. Those that still wait would raise them, if they have waited far longer.
Proof proofOfWaits(const Timeline& timeline, Stretch<PodInterval> intervals, double meanSeconds)
{
    if (intervals.empty())
        return {};
    const auto last = timeline.podsOf(intervals.back());
    return last.backlog.waiting > 0 && last.oldestWait > fromSeconds(2 * meanSeconds + 1)
               ? Proof::atLeast({.why = Why::StillWaiting, .count = last.backlog.waiting})
               : Proof();
}

} // namespace

Measures podTimeOf(const Timeline& timeline, Span range)
{
    double bound = 0;
    double queued = 0;
    double choosing = 0;
    double binding = 0;
    std::optional<double> inLimiter;
    for (const auto& scrape : samplesIn(timeline.scheduling.scrapes, range)) {
        bound += scrape.bound;
        queued += scrape.waiting * toSeconds(scrape.span.length());
        choosing += scrape.choosing;
        binding += scrape.binding;
        if (scrape.inLimiter)
            inLimiter = inLimiter.value_or(0) + *scrape.inLimiter;
    }
    const auto pods = samplesIn(timeline.pods.intervals, range);
    const auto untilBound = timeline.pods.ownWaits.sum(pods).mean();
    const auto onNode = timeline.pods.starts.onNode.sum(pods).mean();
    if (bound == 0 && !untilBound && !onNode)
        return {};

    const auto missed = leaderMissedFor(timeline, range);
    const auto ofLeader = missed ? Proof::none({.why = Why::LeaderMissed, .length = *missed}) : Proof();
    const auto ofWatch = proofOfMaximum(timeline, Source::Pods, range).isExact()
                             ? Proof()
                             : Proof::none({Why::PartlySeen, {Source::Pods}});
    const auto measure = [](std::optional<double> value, const Proof& proof) {
        return value ? Measure::of(std::max(0.0, *value), proof) : Measure();
    };
    const auto perPod = [&](std::optional<double> seconds, bool isKnown) {
        return bound > 0 && isKnown && seconds ? std::optional(*seconds / bound) : std::nullopt;
    };

    const auto chosen = perPod(choosing, choosing > 0);
    const auto bind = perPod(binding, binding > 0);
    const auto limited = perPod(inLimiter, binding > 0);
    // The scheduler does not time its queue. By Little's law, the mean wait is the queue's length over time, divided by
    // the pods that left it. While nobody leads, the pods wait in no queue that we see, and so in the part that is not
    // accounted for.
    auto queue = perPod(queued, !timeline.lacks(metric::queues));
    const double rest = untilBound.value_or(0) - chosen.value_or(0) - bind.value_or(0);
    if (queue && untilBound)
        queue = std::min(*queue, std::max(0.0, rest));
    const auto ofWaits = proofOfWaits(timeline, pods, untilBound.value_or(0)) &= ofWatch;
    const auto both = Proof(ofWaits) &= ofLeader;
    return {
        {"totalSeconds", measure(untilBound ? std::optional(*untilBound + onNode.value_or(0)) : std::nullopt, ofWaits)},
        {"queueSeconds", measure(queue, ofLeader)},
        {"choosingNodeSeconds", measure(chosen, ofLeader)},
        {"bindingSeconds", measure(bind, ofLeader)},
        {"clientLimitSeconds", measure(limited, ofLeader)},
        {"apiCallSeconds", measure(limited ? std::optional(*bind - *limited) : std::nullopt, ofLeader)},
        {"startingOnNodeSeconds", measure(onNode, ofWatch)},
        {"unaccountedSeconds", measure(untilBound ? std::optional(rest - queue.value_or(0)) : std::nullopt, both)}};
}

std::optional<std::vector<ReasonCount>> pendingReasonsIn(const Timeline& timeline, Span range)
{
    if (timeline.run.components.empty() || samplesIn(timeline.pods.intervals, range).empty())
        return std::nullopt;
    const Span sampled = sampledRange(timeline.pods.intervals, range);
    const bool isEndSeen = timeline.healthOf(Source::Pods).wasGoodAt(range.to - 1us);
    std::vector<ReasonCount> reasons;
    for (const auto& [reason, series] : timeline.family(metric::pendingReasons).series) {
        if (const auto peak = series.peakIn(sampled); peak > 0)
            reasons.push_back(
                {reason, *peak, isEndSeen ? std::optional(series.valueAt(sampled.to).value_or(0)) : std::nullopt});
    }
    const auto leading = leadingReasonAt(timeline, sampled.to);
    std::ranges::stable_sort(reasons, std::greater(),
                             [&](const ReasonCount& each) { return std::pair(each.pods, each.reason == leading); });
    return reasons;
}

QString leadingReasonAt(const Timeline& timeline, Instant time)
{
    const auto& reasons = timeline.pods.leadingReasons;
    const auto next = std::ranges::upper_bound(reasons, time, {}, &std::pair<Instant, QString>::first);
    return next == reasons.begin() ? QString() : (next - 1)->second;
}

std::optional<NamedPods> namedPodsIn(const Timeline& timeline, Span range)
{
    constexpr size_t mostListed = 5;
    if (!timeline.run.podNames)
        return std::nullopt;
    NamedPods named;
    for (const auto& pod : timeline.pods.named) {
        if (!range.contains(pod.at))
            continue;
        if (!pod.hasStarted && !named.oldest.empty() && named.oldest.back().at < pod.at)
            named.oldest.clear();
        (pod.hasStarted ? named.slowest : named.oldest).push_back(pod);
    }
    // The pods are named each half minute, so older names are those of pods that have started or gone since.
    std::erase_if(named.oldest, [&](const NamedPod& pod) {
        return range.to - pod.at > 32s || (timeline.ended && range.to == timeline.end && range.to - pod.at > 1s);
    });
    std::ranges::stable_sort(named.slowest, std::greater(), &NamedPod::took);
    named.slowest.resize(std::min(named.slowest.size(), mostListed));
    return named;
}

} // namespace leaseline::analysis
