#include "model/analysis/fold/watch/podstarts.h"

#include <climits>

namespace leaseline::analysis {
namespace {

int podsIn(const WaitHistogram& waits)
{
    return int(std::min<qint64>(waits.count(), INT_MAX / 4));
}

void addOrInterrupt(Series& series, Instant time, std::optional<double> value)
{
    value ? series.add(time, *value) : series.interrupt();
}

} // namespace

PodInterval::Starts logStarts(StartLogs& logs, const PodStarts& starts, Instant time)
{
    logs.timed.add(time, starts.timed);
    logs.untilBound.add(time, starts.untilBound);
    logs.onNode.add(time, starts.onNode);
    logs.untimedAtLeast.add(time, starts.untimedAtLeast);
    logs.untimedAtMost.add(time, starts.untimedAtMost);
    logs.abandoned.add(time, starts.abandoned);
    logs.inFlight.add(time, starts.inFlight);
    const bool areAllBounded = starts.untimedAtMost.count() == starts.untimedAtLeast.count();
    return {.followsList = starts.followsList,
            .createdWithNode = starts.createdWithNode,
            .started = podsIn(starts.timed) + podsIn(starts.untimedAtLeast),
            .deleted = starts.deleted,
            .failed = starts.failed,
            .inFlight = podsIn(starts.inFlight),
            .apartStarted = starts.apartStarted,
            .apartInFlight = starts.apartInFlight,
            .longest = std::max(starts.timed.longest, starts.untimedAtLeast.longest),
            .longestAbandoned = starts.abandoned.longest,
            .oldestInFlight = starts.inFlight.longest,
            .oldestHeld = starts.oldestHeld,
            .atMost = areAllBounded ? std::max(starts.timed.longest, starts.untimedAtMost.longest) : Duration::max()};
}

void chartStarts(FamilyWriter families, const PodStarts& starts, const PodInterval& interval, bool isWhole)
{
    const Instant time = interval.span.to;
    auto& inFlight = families[metric::podsInFlight].series;
    inFlight[QStringLiteral("in flight")].addLevel(time, double(starts.inFlight.count()));
    inFlight[QStringLiteral("counted apart")].addLevel(time, starts.apartInFlight);
    if (!isWhole && starts.timed.buckets.empty())
        return;

    auto& times = families[metric::podStartup];
    for (const auto& [name, share] : quantiles)
        addOrInterrupt(times.series[name], time, starts.timed.quantile(share));
    // Without this line, pods that never start would leave no trace in the lane.
    const bool isOverdue = starts.inFlight.longest > std::max<Duration>(starts.timed.longest, 1s);
    addOrInterrupt(times.series[QStringLiteral("oldest not started")], time,
                   isOverdue ? std::optional(toSeconds(starts.inFlight.longest)) : std::nullopt);
    auto& parts = families[metric::podStartupParts];
    addOrInterrupt(parts.series[QStringLiteral("until bound")], time, starts.untilBound.quantile(0.99));
    addOrInterrupt(parts.series[QStringLiteral("on the node")], time, starts.onNode.quantile(0.99));
    if (interval.starts->started + interval.starts->inFlight == 0) {
        times.addLull({interval.span});
        parts.addLull({interval.span});
    }

    auto& rates = families[metric::podStartRate];
    if (!interval.timed || !starts.untimedAtMost.buckets.empty()) {
        rates.interrupt();
    } else if (isWhole) {
        const double seconds = toSeconds(interval.span.length());
        rates.series[QStringLiteral("started")].addLevel(time, (double(interval.starts->started) + starts.apartStarted)
                                                                   / seconds);
        rates.series[QStringLiteral("failed")].addLevel(time, starts.failed / seconds);
        rates.series[QStringLiteral("deleted")].addLevel(time, starts.deleted / seconds);
    }
}

} // namespace leaseline::analysis
