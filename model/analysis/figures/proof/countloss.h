#pragma once

#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/proof/measure.h"

namespace leaseline::analysis {

/// The parts of the range for which one replica's work is missing from the increases of its counters.
struct CountLoss {
    /// Its process ended with work that no scrape had read.
    bool atRestart = false;
    /// The time in which it may have served, unseen.
    Duration unseen = 0s;
};

/// `intervals` lie between the scrapes of that replica.
template <typename Interval>
CountLoss countLossOf(const History<Interval>& intervals, const Timeline& timeline, const Target& replica, Span range)
{
    const auto& health = timeline.healthOf(replica);
    CountLoss loss;
    const auto addHole = [&](Span hole) {
        loss.atRestart = true;
        loss.unseen += hole.length();
        // A port that is closed serves nobody.
        for (const auto& gap : health.gaps())
            loss.unseen -= gap.cause == GapCause::Unreachable && !gap.upstream ? gap.span.overlap(hole) : 0s;
    };
    Duration period = timeline.scrapeInterval(replica.source);
    const auto counted = samplesIn(intervals, range);
    std::optional<Instant> reached;
    if (!counted.empty() && counted.begin() != intervals.begin())
        reached = std::max((counted.begin() - 1)->span.to, range.from);
    for (const auto& interval : counted) {
        period = interval.timed ? std::max(period, interval.span.length()) : period;
        // A process's first scrape is only its baseline, and is due within the first seconds of the run.
        if (reached ? interval.span.from > *reached : interval.span.from > std::max(range.from, Instant(5s)) + 1s)
            addHole({reached.value_or(range.from), interval.span.from});
        // The counts that end a gap are from anywhere in it.
        if (!interval.timed && interval.span.from < range.from - period)
            loss.unseen += range.from - interval.span.from;
        reached = interval.span.to;
    }
    const Span tail{std::min(reached.value_or(range.from), range.to), range.to};
    if (tail.length() > period * 3 / 2 || health.covered(tail) < tail.length())
        addHole(tail);
    loss.unseen = loss.unseen > 2 * period ? loss.unseen : 0s;
    return loss;
}

/// It has that proof, or a weaker one if it lies above the top bucket. Unknown for an empty histogram.
inline Measure quantileOf(const metrics::Histogram& histogram, double share, Proof proof)
{
    const auto quantile = histogram.quantile(share);
    if (quantile && quantile->aboveTopBucket)
        proof &= Proof::atLeast(Why::AboveTopBucket);
    return quantile ? Measure{quantile->value, proof, quantile->aboveTopBucket} : Measure();
}

} // namespace leaseline::analysis
