#include "model/analysis/podanalysis.h"

namespace leaseline::analysis {

namespace {

void chartWaits(Timeline& timeline, const PodInterval& interval, const WaitHistogram& seen, bool anyWaiting)
{
    auto& waits = timeline.families[Metric::PodWait];
    for (const auto& [name, share] : quantiles) {
        if (const auto seconds = seen.quantile(share))
            waits.series[name].add(interval.span.to, *seconds);
    }
    if (!seen.buckets.empty())
        return;
    waits.interrupt();
    waits.addLull(interval.span, interval.binds() > 0 ? QStringLiteral("wait began unseen")
                                 : anyWaiting         ? QStringLiteral("no binds")
                                                      : QStringLiteral("idle"));
}

} // namespace

void addPods(Timeline& timeline, const PodsCounted& counted, Instant time)
{
    const auto& health = timeline.healthOf(Source::Pods);
    PodInterval interval{.span = {counted.from, time},
                         .peak = counted.peak,
                         .longestWait = counted.waits.longest,
                         .schedulers = counted.schedulers};
    for (const auto& bucket : counted.waits.buckets)
        timeline.waits.add(time, size_t(bucket.index), bucket.count);
    // A name that shares its memory with the timeline's costs nothing.
    for (auto& scheduler : interval.schedulers) {
        if (const auto known = timeline.schedulerNames.indexOf(scheduler.schedulerName); known >= 0)
            scheduler.schedulerName = timeline.schedulerNames.at(known);
    }
    qint64 created = 0;
    qint64 replayed = 0;
    for (const auto& scheduler : counted.schedulers) {
        created += scheduler.created;
        replayed += scheduler.replayedBinds + scheduler.replayedCreated;
    }
    const bool watched = health.isGood() && interval.span.length() - health.covered(interval.span) < 100ms;
    interval.timed = watched && replayed == 0;

    const auto backlog = interval.backlog();
    if (watched) {
        timeline.families[Metric::Backlog].series[QStringLiteral("pending")].add(time, backlog.total());
        auto& classes = timeline.families[Metric::BacklogByClass].series;
        classes[QStringLiteral("waiting")].addLevel(time, backlog.waiting);
        classes[QStringLiteral("unschedulable")].addLevel(time, backlog.unschedulable);
        classes[QStringLiteral("gated")].addLevel(time, backlog.gated);
    }
    auto& throughput = timeline.families[Metric::Throughput];
    // The first interval and the last are too short to give a rate.
    const bool isWhole = interval.span.length() >= std::min<Duration>(timeline.run.interval, 1s) / 2;
    if (!interval.timed) {
        throughput.interrupt();
        if (watched)
            throughput.addLull(interval.span, QStringLiteral("catching up"));
    } else if (isWhole) {
        const double seconds = toSeconds(interval.span.length());
        throughput.series[QStringLiteral("bound")].add(time, double(interval.binds()) / seconds);
        throughput.series[QStringLiteral("created")].add(time, double(created) / seconds);
    }
    if (watched && (isWhole || !counted.waits.buckets.empty()))
        chartWaits(timeline, interval, counted.waits, backlog.waiting > 0);
    timeline.pods.push_back(std::move(interval));
}

void withdrawPods(Timeline& timeline, Instant since)
{
    for (auto interval = timeline.pods.rbegin(); interval != timeline.pods.rend() && interval->span.to > since;
         ++interval)
        interval->timed = false;
    for (const auto metric : {Metric::Backlog, Metric::BacklogByClass, Metric::Throughput, Metric::PodWait})
        timeline.families[metric].cutAfter(since);
}

} // namespace leaseline::analysis
