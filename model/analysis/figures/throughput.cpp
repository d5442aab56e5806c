#include "model/analysis/figures/throughput.h"

#include "model/analysis/figures/podwaits.h"
#include "model/analysis/figures/proof/edges.h"
#include "model/analysis/figures/proof/podsource.h"

#include <cmath>

namespace leaseline::analysis {

namespace {

constexpr Duration stepLength = 5s;
/// A step still counts if this much of it was not seen. A run's first answer takes a moment, and so does the first
/// scrape of a new leader.
constexpr Duration unseenAllowed = 250ms;

class Steps {
public:
    explicit Steps(Span range)
        : m_range(range)
    {
    }

    void see(Span span, bool anyWaiting)
    {
        forEachStep(span, [&](Step& step, Duration overlap) {
            step.seen += overlap;
            step.anyWaiting = step.anyWaiting || (anyWaiting && overlap > 0s);
        });
    }

    /// Binds are taken to be spread evenly over the span.
    void bind(Span span, double count)
    {
        span.to = std::max(span.to, span.from + 1us);
        forEachStep(span, [&](Step& step, Duration overlap) {
            step.binds += count * toSeconds(overlap) / toSeconds(span.length());
        });
    }

    Measures result(const Proof& ofGaps) const
    {
        std::vector<double> rates;
        size_t unseen = size_t(m_range.length() / stepLength);
        for (const auto& [number, step] : m_steps) {
            if (step.seen < stepLength - unseenAllowed)
                continue;
            --unseen;
            if (step.anyWaiting || step.binds > 0)
                rates.push_back(step.binds / toSeconds(std::min(step.seen, stepLength)));
        }
        if (rates.empty()) {
            const Measure none{{}, Proof::none(Why::NoWholeStep)};
            return {{"p50", none}, {"p90", none}, {"p99", none}, {"max", none}};
        }
        std::ranges::sort(rates);
        Measures figures;
        for (const auto& [name, percent] : {std::pair("p50", 50), {"p90", 90}, {"p99", 99}, {"max", 100}}) {
            const auto rankAmong = [percent = size_t(percent)](size_t count) { return (percent * count + 99) / 100; };
            const double value = rates[rankAmong(rates.size()) - 1];
            // At worst, each unseen step was a stall.
            const size_t worstRank = rankAmong(rates.size() + unseen);
            const double least = worstRank > unseen ? rates[worstRank - unseen - 1] : 0;
            figures[name] = unseen == 0 || ofGaps.isExact() ? Measure::of(value)
                            : least >= 0.95 * value         ? Measure::of(least, ofGaps)
                                                            : Measure::of(value, Proof::none(ofGaps.reason));
        }
        return figures;
    }

private:
    struct Step {
        Duration seen = 0s;
        double binds = 0;
        bool anyWaiting = false;
    };

    template <typename Visit>
    void forEachStep(Span span, Visit visit)
    {
        for (auto number = std::max<qint64>(0, (span.from - m_range.from) / stepLength);; ++number) {
            const Span step{m_range.from + number * stepLength, m_range.from + (number + 1) * stepLength};
            if (step.from >= span.to || step.to > m_range.to)
                return;
            visit(m_steps[number], step.overlap(span));
        }
    }

    Span m_range;
    std::map<qint64, Step> m_steps;
};

/// An interval that ends after the range may still begin inside it.
template <typename Interval>
Stretch<Interval> reachingInto(const History<Interval>& intervals, Span range)
{
    const auto onwards = endingIn(intervals, {range.from, stillOpen});
    const auto beyond = std::ranges::find_if(onwards, [&](const Interval& each) { return each.span.from >= range.to; });
    return {onwards.begin(), beyond};
}

/// Adds up the binds, and the time in which there was work or may have been.
class Mean {
public:
    Mean(Span range, Span sampled)
        : m_unseen(std::max(range.to, sampled.to) - std::min(range.from, sampled.from))
    {
    }

    void see(Span span, bool isBusy)
    {
        m_unseen -= span.length();
        m_busy += isBusy ? span.length() : 0s;
    }
    void bind(double count) { m_binds += count; }

    std::optional<Measure> result(const Proof& ofGaps) const
    {
        if (m_busy <= 0s)
            return std::nullopt;
        const Duration unseen = ofGaps.isExact() ? 0s : std::max(m_unseen, Duration::zero());
        return Measure::of(m_binds / toSeconds(m_busy + unseen), ofGaps);
    }

private:
    Duration m_unseen;
    Duration m_busy = 0s;
    double m_binds = 0;
};

Measures together(const Steps& steps, const Mean& mean, const Proof& ofGaps)
{
    auto figures = steps.result(ofGaps);
    const auto average = mean.result(ofGaps);
    if (!average && !figures.at("max").value)
        return {};
    figures["mean"] = average.value_or(Measure());
    return figures;
}

Measures throughputByPodWatch(const Timeline& timeline, Span range)
{
    const Span sampled = sampledRange(timeline.pods.intervals, range);
    const auto scope = scopeOf(timeline, endingIn(timeline.pods.intervals, sampled));
    const auto hasWork = [&](const PodInterval& each) { return timeline.podsOf(each, scope).waitingPeak > each.held; };
    const auto bindsIn = [&](const PodInterval& each) { return timeline.podsOf(each, scope).bound; };
    Steps steps(range);
    Mean mean(range, sampled);
    bool hasGaps = timeline.healthOf(Source::Pods).covered(range) < range.length();
    for (const auto& interval : reachingInto(timeline.pods.intervals, range)) {
        if (!interval.timed)
            continue;
        steps.see(interval.span, hasWork(interval));
        for (const auto& scheduler : interval.schedulers) {
            if (scope == PodScope::Own && !timeline.scheduling.profiles.contains(scheduler.schedulerName))
                continue;
            for (const auto& burst : scheduler.binds)
                steps.bind({burst.first, burst.last}, burst.count);
        }
    }
    // Binds that were replayed at the start of the range may have been made before it, so they count only once some of
    // the range has been timed.
    bool hasBegun = range.from == Instant();
    for (const auto& interval : endingIn(timeline.pods.intervals, sampled)) {
        hasBegun = hasBegun || interval.timed;
        hasGaps = hasGaps || (!interval.timed && bindsIn(interval) > 0);
        if (interval.timed)
            mean.see(interval.span, bindsIn(interval) > 0 || hasWork(interval));
        if (hasBegun)
            mean.bind(bindsIn(interval));
    }
    auto figures = together(steps, mean, hasGaps ? Proof::atLeast(Why::PodWatchUntimed) : Proof());
    const auto mayBeIdle = [&](const PodInterval& each) { return bindsIn(each) == 0 && each.maybeHeld > 0; };
    if (std::ranges::any_of(endingIn(timeline.pods.intervals, sampled), mayBeIdle)) {
        for (auto& [name, rate] : figures)
            rate.proof &= Proof::atLeast(Why::PodsMayBeHeld);
    }
    return figures;
}

Measures throughputByLeader(const Timeline& timeline, Span range)
{
    const Span sampled = sampledRange(timeline.scheduling.scrapes, range);
    const auto isBusy = [](const ScrapeInterval& each) { return each.waiting + each.assumed.value_or(0) > 0; };
    Steps steps(range);
    Mean mean(range, sampled);
    for (const auto& interval : reachingInto(timeline.scheduling.scrapes, range)) {
        if (interval.timed && interval.hasRate) {
            steps.see(interval.span, isBusy(interval));
            steps.bind(interval.span, interval.bound);
        }
    }
    bool hasGaps = timeline.scheduler().leaderHealth.covered(range) < range.length();
    for (const auto& interval : endingIn(timeline.scheduling.scrapes, sampled)) {
        hasGaps = hasGaps || (interval.timed && !interval.hasRate);
        if (interval.timed)
            mean.see(interval.span, interval.bound > 0 || isBusy(interval));
        if (interval.timed || interval.span.from >= sampled.from)
            mean.bind(interval.bound);
    }
    return together(steps, mean, hasGaps ? Proof::atLeast(Why::LeaderUntimed) : Proof());
}

} // namespace

Measures throughputOf(const Timeline& timeline, Span range)
{
    if (podSourceOf(timeline, range) == Source::Pods)
        return throughputByPodWatch(timeline, range);
    auto rates = throughputByLeader(timeline, range);
    for (auto& [name, rate] : rates)
        rate.proof &= proofOfLeaderAsStandIn(timeline);
    return rates;
}

} // namespace leaseline::analysis
