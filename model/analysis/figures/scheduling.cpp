#include "model/analysis/figures/scheduling.h"

#include "model/analysis/figures/objectives/startup.h"
#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/proof/podsource.h"
#include "model/analysis/figures/proof/sight.h"

namespace leaseline::analysis {

Measure podsCreatedOf(const Timeline& timeline, Span range)
{
    std::optional<double> created;
    for (const auto& interval : samplesIn(timeline.pods.intervals, range))
        created = created.value_or(0) + timeline.podsOf(interval, PodScope::All).created
                  + (interval.starts ? interval.starts->createdWithNode : 0);
    return created ? Measure::of(*created, proofOfPodCounts(timeline, range)) : Measure();
}

Measure podsBoundOf(const Timeline& timeline, Span range)
{
    const auto source = podSourceOf(timeline, range);
    if (!source)
        return {};
    auto proof = proofOfTotal(timeline, *source, range, Why::BindsMissed);
    std::optional<double> bound;
    if (source == Source::Pods) {
        for (const auto& interval : samplesIn(timeline.pods.intervals, range))
            bound = bound.value_or(0) + double(interval.binds());
    } else {
        proof &= proofOfLeaderAsStandIn(timeline);
        for (const auto& interval : samplesIn(timeline.scheduling.scrapes, range)) {
            if (interval.span.length() > 0s)
                bound = bound.value_or(0) + interval.bound;
        }
    }
    return bound ? Measure::of(*bound, proof) : Measure();
}

Measure pendingPeakOf(const Timeline& timeline, Span range)
{
    const auto source = podSourceOf(timeline, range);
    if (!source)
        return {};
    auto proof = proofOfMaximum(timeline, *source, range);
    std::optional<double> peak;
    if (source == Source::Pods) {
        for (const auto& interval : samplesIn(timeline.pods.intervals, range)) {
            // A backlog that we saw late is true of some earlier time, which may lie before the range.
            if (!interval.lagged || range.from == Instant())
                peak = std::max<double>(peak.value_or(0), interval.peak);
        }
    } else {
        for (const auto& interval : samplesIn(timeline.scheduling.scrapes, range)) {
            peak = std::max(peak, interval.pending);
            if (interval.bound > 0 && interval.span.length() > 2500ms)
                proof &= Proof::atLeast(Why::ScrapesTooRare);
        }
        proof &= proofOfLeaderAsStandIn(timeline);
    }
    return peak ? Measure::of(*peak, proof) : Measure();
}

Measure pendingLastOf(const Timeline& timeline, Span range)
{
    if (podSourceOf(timeline, range) == Source::Pods && timeline.healthOf(Source::Pods).wasGoodAt(range.to - 1us)) {
        const Instant sampled = sampleFor(timeline.pods.intervals, range.to);
        if (const auto pending = timeline.series(metric::backlog, "pending").valueAt(sampled))
            return Measure::of(*pending);
    }
    // The leader also stands in for a pod watch that has failed only at the end.
    const auto scrapes = samplesIn(timeline.scheduling.scrapes, range);
    const auto last =
        std::find_if(scrapes.rbegin(), scrapes.rend(), [](const ScrapeInterval& each) { return each.pending; });
    if (last == scrapes.rend() || !timeline.healthOf(Source::Scheduler).wasGoodAt(range.to))
        return {};
    return {last->pending, proofOfLeaderAsStandIn(timeline)};
}

Measures attemptLatencyOf(const Timeline& timeline, Span range)
{
    metrics::Histogram attempts;
    for (const auto& [kind, histogram] :
         timeline.scheduling.attempts.sum(sampledRange(timeline.scheduling.scrapes, range)))
        attempts += histogram;
    if (attempts.isEmpty())
        return {};

    const auto ofCount = leaderWasCountedThroughout(timeline, range)
                             ? Proof()
                             : proofOfTotal(timeline, Source::Scheduler, range, Why::AttemptsMissed);
    Measures figures{{"count", Measure::of(attempts.count(), ofCount)}};
    const auto missed = leaderMissedFor(timeline, range);
    for (const auto& [name, share] : quantiles) {
        const auto quantile = attempts.quantile(share).value_or(metrics::Quantile());
        auto proof = missed ? Proof::none({.why = Why::LeaderMissed, .length = *missed}) : Proof();
        if (quantile.aboveTopBucket)
            proof &= Proof::atLeast(Why::AboveTopBucket);
        figures[name] = {quantile.value, proof, quantile.aboveTopBucket};
    }
    return figures;
}

} // namespace leaseline::analysis
