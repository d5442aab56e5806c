#include "model/analysis/throughput.h"

#include <cmath>

namespace leaseline::analysis {

namespace {

constexpr Duration stepLength = 5s;
/// The first answer takes a moment, and so does the first scrape of a new leader.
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

    std::optional<Throughput> result() const
    {
        std::vector<double> rates;
        for (const auto& [number, step] : m_steps) {
            if (step.seen >= stepLength - unseenAllowed && (step.anyWaiting || step.binds > 0))
                rates.push_back(step.binds / toSeconds(std::min(step.seen, stepLength)));
        }
        if (rates.empty())
            return std::nullopt;
        std::ranges::sort(rates);
        const auto rank = [&](size_t percent) { return rates[(percent * rates.size() + 99) / 100 - 1]; };
        return Throughput{rank(50), rank(90), rank(99), rates.back()};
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

} // namespace

std::optional<Throughput> throughputOf(const History<PodInterval>& intervals, Span range)
{
    Steps steps(range);
    for (const auto& interval : reachingInto(intervals, range)) {
        if (!interval.timed)
            continue;
        const auto& schedulers = interval.schedulers;
        steps.see(interval.span,
                  std::ranges::any_of(schedulers, [](const auto& each) { return each.waitingPeak > 0; }));
        for (const auto& scheduler : schedulers) {
            for (const auto& burst : scheduler.binds)
                steps.bind({burst.first, burst.last}, burst.count);
        }
    }
    return steps.result();
}

std::optional<Throughput> throughputOf(const History<ScrapeInterval>& intervals, Span range)
{
    Steps steps(range);
    for (const auto& interval : reachingInto(intervals, range)) {
        if (interval.timed) {
            steps.see(interval.span, interval.waiting > 0);
            steps.bind(interval.span, interval.bound);
        }
    }
    return steps.result();
}

} // namespace leaseline::analysis
