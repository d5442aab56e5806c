#include "model/analysis/fold/watch/podanalysis.h"
#include "model/analysis/fold/watch/podstarts.h"

namespace leaseline::analysis {

namespace {

void chartWaits(Family& waits, const PodInterval& interval, const WaitHistogram& seen, bool anyWaiting)
{
    for (const auto& [name, share] : quantiles) {
        if (const auto seconds = seen.quantile(share))
            waits.series[name].add(interval.span.to, *seconds);
    }
    if (!seen.buckets.empty())
        return;
    waits.interrupt();
    waits.addLull({interval.span, interval.binds() > 0 ? Lull::Reason::WaitBeganUnseen
                                  : anyWaiting         ? Lull::Reason::NoBinds
                                                       : Lull::Reason::Idle});
}

/// Format 1 has one histogram of waits for all schedulers. It counts as our scheduler's, unless every bind in the
/// interval was another's.
std::pair<WaitHistogram, WaitHistogram> ownAndOtherWaits(const Timeline& timeline, const PodsCounted& counted)
{
    WaitHistogram own;
    WaitHistogram other;
    bool ownWereBound = false;
    bool othersWereBound = false;
    for (const auto& each : counted.schedulers) {
        const bool isOwn = timeline.scheduling.profiles.contains(each.schedulerName);
        (isOwn ? own : other) += each.waits;
        (isOwn ? ownWereBound : othersWereBound) |= !each.binds.empty();
    }
    (othersWereBound && !ownWereBound ? other : own) += counted.waits;
    return {std::move(own), std::move(other)};
}

PodInterval::Waits logWaits(WaitLog& log, const WaitHistogram& waits, Instant time)
{
    log.add(time, waits);
    return {int(std::min<qint64>(waits.count(), INT_MAX / 4)), waits.longest};
}

/// The pod watch can't tell a pod that a plugin holds from one that waits its turn. The leader's queues can.
void countHeldPods(const Timeline& timeline, PodInterval& interval)
{
    const auto pods = timeline.podsOf(interval);
    const auto& own = pods.backlog;
    // The queues also hold the pods that a selector leaves out.
    const bool isKnown = timeline.scheduler().leaderHealth.isGood() && !timeline.scheduling.scrapes.empty()
                         && timeline.run.podSelector.isEmpty();
    const double held = isKnown                           ? timeline.scheduling.scrapes.back().held - double(own.gated)
                        : timeline.pods.intervals.empty() ? 0
                                                          : timeline.pods.intervals.back().held;
    interval.held = int(std::clamp<double>(held, 0, own.waiting));
    if (!isKnown)
        interval.maybeHeld = std::max(0, pods.waitingWithClaims.value_or(0) - interval.held);
}

} // namespace

void PodAnalysis::add(const PodsCounted& counted, Instant time)
{
    const auto& health = m_timeline.healthOf(Source::Pods);
    auto [waits, otherWaits] = ownAndOtherWaits(m_timeline, counted);
    PodInterval interval{.span = {counted.from, time},
                         .lagged = health.laggedSince(counted.from + 1ms),
                         .peak = counted.peak,
                         .ownWaits = logWaits(m_pods.ownWaits, waits, time),
                         .otherWaits = logWaits(m_pods.otherWaits, otherWaits, time),
                         .schedulers = counted.schedulers};
    countHeldPods(m_timeline, interval);
    if (m_timeline.podsOf(interval).backlog.waiting == 0 && waits.buckets.empty())
        waits = std::move(otherWaits);
    for (auto& scheduler : interval.schedulers)
        noteName(scheduler);
    qint64 created = 0;
    qint64 replayed = 0;
    for (const auto& scheduler : counted.schedulers) {
        created += scheduler.created;
        replayed += scheduler.replayedBinds + scheduler.replayedCreated;
    }
    const bool watched =
        health.isGood() && !interval.lagged && interval.span.length() - health.covered(interval.span) < 100ms;
    interval.timed = watched && replayed == 0;

    const auto backlog = interval.backlog();
    if (watched) {
        m_families[metric::backlog].series[QStringLiteral("pending")].add(time, backlog.total());
        auto& classes = m_families[metric::backlogByClass].series;
        classes[QStringLiteral("waiting")].addLevel(time, backlog.waiting);
        classes[QStringLiteral("unschedulable")].addLevel(time, backlog.unschedulable);
        classes[QStringLiteral("gated")].addLevel(time, backlog.gated);
    }
    auto& throughput = m_families[metric::throughput];
    // The first interval and the last are too short to give a rate.
    const bool isWhole = interval.span.length() >= std::min<Duration>(m_timeline.run.interval, 1s) / 2;
    if (!interval.timed) {
        throughput.interrupt();
        if (watched)
            throughput.addLull({interval.span, Lull::Reason::CatchingUp});
    } else if (isWhole) {
        const double seconds = toSeconds(interval.span.length());
        throughput.series[QStringLiteral("bound")].add(time, double(interval.binds()) / seconds);
        throughput.series[QStringLiteral("created")].add(time, double(created) / seconds);
    }
    chartOtherNames(interval, watched, isWhole);
    if (watched && (isWhole || !waits.buckets.empty()))
        chartWaits(m_families[metric::podWait], interval, waits, backlog.waiting > 0);
    if (watched)
        addReasons(counted.reasons, time);
    if (counted.starts) {
        for (const auto& pod : counted.starts->named)
            m_pods.named.push_back(pod);
        interval.starts = logStarts(m_pods.starts, *counted.starts, time);
        if (watched)
            chartStarts(m_families, *counted.starts, interval, isWhole);
    }
    if (auto& shed = m_pods.shed; counted.isShed && !shed.empty() && interval.follows(shed.back().to))
        shed.editLast().to = time;
    else if (counted.isShed)
        shed.push_back(interval.span);
    m_pods.intervals.push_back(std::move(interval));
}

void PodAnalysis::addReasons(const std::vector<PendingReason>& reasons, Instant time)
{
    constexpr size_t mostLines = 64;
    auto& lines = m_families[metric::pendingReasons].series;
    for (const auto& each : reasons) {
        if (lines.size() < mostLines)
            lines[each.reason];
    }
    for (auto& [reason, line] : lines) {
        const auto now = std::ranges::find(reasons, reason, &PendingReason::reason);
        line.addLevel(time, now != reasons.end() ? now->pods : 0);
    }
    const auto leading = std::ranges::max_element(reasons, {}, &PendingReason::leadingFor);
    if (auto& known = m_pods.leadingReasons;
        leading != reasons.end() && (known.empty() || known.back().second != leading->reason))
        known.push_back({time, leading->reason});
}

void PodAnalysis::noteName(PodCounts& counts)
{
    const auto& profiles = m_timeline.scheduling.profiles;
    const bool isOwn = profiles.contains(counts.schedulerName);
    auto& others = m_pods.otherNames;
    if (!isOwn && !others.contains(counts.schedulerName) && others.size() < Pods::mostOtherNames)
        others << counts.schedulerName;
    // Sharing the list's string saves a copy of the name in every interval.
    const auto& names = isOwn ? profiles : std::as_const(others);
    const auto known = names.indexOf(counts.schedulerName);
    if (known >= 0)
        counts.schedulerName = names.at(known);
    if (isOwn || known < 0)
        counts.waits = {};
}

void PodAnalysis::chartOtherNames(const PodInterval& interval, bool wasWatched, bool isWhole)
{
    for (const auto& name : std::as_const(m_pods.otherNames)) {
        PodInterval ofName;
        std::ranges::copy_if(interval.schedulers, std::back_inserter(ofName.schedulers),
                             [&](const PodCounts& counts) { return counts.schedulerName == name; });
        if (wasWatched)
            m_families[metric::otherBacklog].series[name].addLevel(interval.span.to, ofName.backlog().total());
        auto& throughput = m_families[metric::otherThroughput].series[name];
        if (!interval.timed)
            throughput.interrupt();
        else if (isWhole)
            throughput.addLevel(interval.span.to, double(ofName.binds()) / toSeconds(interval.span.length()));
    }
}

void PodAnalysis::withdraw(Instant since, bool lagging)
{
    auto& intervals = m_pods.intervals;
    for (size_t index = intervals.size(); index > 0 && intervals[index - 1].span.to > since; --index) {
        auto& interval = intervals.edit(index - 1);
        interval.timed = false;
        interval.lagged = interval.lagged || lagging;
    }
}

} // namespace leaseline::analysis
