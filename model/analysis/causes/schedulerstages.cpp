#include "model/analysis/causes/stages.h"

#include <cmath>

namespace leaseline::analysis {
namespace {

using ScrapeRun = std::vector<const ScrapeInterval*>;

/// The default client may burst 100 binds and then makes 50 a second, so a burst of 350 pods is over by then.
constexpr Duration shortestLimit = 6s;

/// On average, at least one bind was waiting at every moment, and that was most of what binding took.
bool waitsInLimiter(const ScrapeInterval& scrape)
{
    const double seconds = scrape.inLimiter.value_or(scrape.binding);
    return scrape.timed && scrape.bound > 0 && seconds >= toSeconds(scrape.span.length())
           && seconds >= scrape.binding / 2 && (scrape.inLimiter || seconds >= scrape.bound / 2);
}

bool isLoopFull(const ScrapeInterval& scrape)
{
    constexpr double full = 0.75;
    return scrape.timed && scrape.waiting > 0 && scrape.inLoop >= full * toSeconds(scrape.span.length());
}

/// A token bucket lets the same number through each second, which a slow server does not.
bool isFlat(const ScrapeRun& run, double rate, double tolerance)
{
    // A late scrape moves binds from one interval to the next, so three are taken together.
    constexpr qsizetype window = 3;
    const qsizetype windows = std::ssize(run) - window + 1;
    qsizetype onRate = 0;
    for (auto first = run.begin(); first - run.begin() < windows; ++first) {
        const ScrapeRun part(first, first + window);
        const double expected =
            rate * sumOf(part, [](const ScrapeInterval& each) { return toSeconds(each.span.length()); });
        onRate +=
            std::abs(sumOf(part, &ScrapeInterval::bound) - expected) <= std::max(1.0, tolerance * expected) ? 1 : 0;
    }
    return windows <= 0 || onRate * 2 > windows;
}

Bottleneck ofLeader(Bottleneck::Kind kind, const ScrapeRun& run, const Timeline& timeline)
{
    const Span span = spanOf(run);
    const auto leader = timeline.leaderAt(span.middle()).value_or(QString());
    return {.kind = kind,
            .target = leader.isEmpty() ? nameOf(Source::Scheduler) : leader,
            .span = span,
            .rate = steadyRateOf(run, &ScrapeInterval::bound)};
}

std::optional<Bottleneck> clientLimitOf(const ScrapeRun& run, const Timeline& timeline)
{
    constexpr double leastMeanWait = 0.25;
    auto limit = ofLeader(Bottleneck::Kind::SchedulerClientLimit, run, timeline);
    limit.isInferred = !run.front()->inLimiter;
    limit.meanSeconds = sumOf(run, [](const ScrapeInterval& each) { return each.inLimiter.value_or(each.binding); })
                        / sumOf(run, &ScrapeInterval::bound);
    // The recorded wait includes that of Events, which have a limiter of their own. So the rate must bear it out.
    const bool isSteady =
        limit.isInferred ? run.size() >= 8 && isFlat(run, *limit.rate, 0.04) : isFlat(run, *limit.rate, 0.15);
    const bool holds = limit.span.length() >= shortestLimit && limit.meanSeconds >= leastMeanWait && isSteady;
    return holds ? std::optional(limit) : std::nullopt;
}

std::optional<Bottleneck> algorithmOf(const ScrapeRun& run, const Timeline& timeline)
{
    auto busy = ofLeader(Bottleneck::Kind::SchedulerAlgorithm, run, timeline);
    if (busy.span.length() < shortestLimit)
        return std::nullopt;
    const double attempts =
        sumOf(run, [](const ScrapeInterval& each) { return each.bound + each.refused + each.errors; });
    busy.meanSeconds = sumOf(run, &ScrapeInterval::inLoop) / std::max(1.0, attempts);
    std::map<QString, int> points;
    std::map<QString, int> plugins;
    const auto loops = endingIn(timeline.scheduling.busyLoops, busy.span);
    const auto commonest = [](const std::map<QString, int>& counts) {
        return counts.empty()
                   ? QString()
                   : std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
    };
    for (const auto& loop : loops)
        ++points[loop.extensionPoint];
    busy.subject = commonest(points);
    for (const auto& loop : loops) {
        if (loop.extensionPoint == busy.subject && !loop.plugin.isEmpty())
            ++plugins[loop.plugin];
    }
    busy.plugin = commonest(plugins);
    return busy;
}

} // namespace

std::vector<Bottleneck> schedulerBottlenecksIn(const Timeline& timeline, Span span)
{
    const auto scrapes = endingIn(timeline.scheduling.scrapes, span);
    const Duration pause = std::max<Duration>(2s, timeline.scrapeInterval() * 3 / 2);
    std::vector<Bottleneck> found;
    for (const auto& run : runsOf(scrapes, pause, waitsInLimiter)) {
        if (const auto limit = clientLimitOf(run, timeline))
            found.push_back(*limit);
    }
    for (const auto& run : runsOf(scrapes, pause, isLoopFull)) {
        if (const auto algorithm = algorithmOf(run, timeline))
            found.push_back(*algorithm);
    }
    return found;
}

} // namespace leaseline::analysis
