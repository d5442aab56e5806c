#include "model/analysis/figures/present.h"

#include "model/analysis/figures/proof/podsource.h"

namespace leaseline::analysis {

namespace {

Span lastStretch(const Timeline& timeline, Duration length)
{
    return {timeline.end - std::max(length, 2 * timeline.scrapeInterval()), timeline.end};
}

} // namespace

RecentAttempts recentAttemptsOf(const Timeline& timeline)
{
    const auto span = lastStretch(timeline, 10s);
    return {span, timeline.scheduling.attempts.sum(span)[timedAttempts],
            std::ranges::any_of(endingIn(timeline.scheduling.scrapes, span),
                                [](const ScrapeInterval& interval) { return interval.timed && interval.bound > 0; })};
}

std::optional<Backlog> backlogNow(const Timeline& timeline)
{
    if (podSourceNow(timeline) == Source::Pods) {
        if (timeline.pods.intervals.empty())
            return std::nullopt;
        // Pods that a plugin holds look like waiting ones to the watch, and count as gated.
        const auto& last = timeline.pods.intervals.back();
        return last.backlog() += {-last.held, 0, last.held};
    }
    if (timeline.scheduling.scrapes.empty() || !timeline.scheduling.scrapes.back().pending)
        return std::nullopt;
    const auto& queues = timeline.scheduling.scrapes.back();
    const auto whole = [](double pods) { return int(std::clamp(pods, 0.0, 1e8)); };
    return Backlog{whole(queues.waiting + queues.assumed.value_or(0)), whole(queues.unschedulable), whole(queues.held)};
}

std::optional<double> throughputNow(const Timeline& timeline)
{
    const auto recent = lastStretch(timeline, 5s);
    double binds = 0;
    Duration length = 0s;
    const auto add = [&](Span span, bool isTimed, double count) {
        binds += isTimed ? count : 0;
        length += isTimed ? span.length() : 0s;
    };
    if (podSourceNow(timeline) == Source::Pods) {
        for (const auto& interval : endingIn(timeline.pods.intervals, recent))
            add(interval.span, interval.timed, double(interval.binds()));
    } else {
        for (const auto& interval : endingIn(timeline.scheduling.scrapes, recent))
            add(interval.span, interval.timed && interval.hasRate, interval.bound);
    }
    if (length < timeline.run.interval / 2 && length < 500ms)
        return std::nullopt;
    return binds / toSeconds(length);
}

} // namespace leaseline::analysis
