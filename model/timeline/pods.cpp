#include "model/timeline/pods.h"

namespace leaseline {

std::vector<Span> promptRunsOf(Stretch<PodInterval> intervals)
{
    std::vector<Span> runs;
    bool isInRun = false;
    for (const auto& interval : intervals) {
        if (!std::exchange(isInRun, !interval.lagged) && isInRun)
            runs.push_back({interval.span.to - 1us});
        if (isInRun)
            runs.back().to = interval.span.to;
    }
    return runs;
}

void WaitLog::add(Instant time, const WaitHistogram& waits)
{
    for (const auto& bucket : waits.buckets)
        m_counts.add(time, size_t(bucket.index), bucket.count);
}

WaitHistogram WaitLog::sum(Span range) const
{
    const auto counts = m_counts.sum(range);
    WaitHistogram waits;
    for (size_t index = 0; index < counts.size(); ++index) {
        if (counts[index] > 0)
            waits.buckets.push_back({int(index), int(std::min<double>(counts[index], INT_MAX))});
    }
    return waits;
}

Backlog PodInterval::backlog() const
{
    Backlog sum;
    for (const auto& scheduler : schedulers)
        sum += scheduler.backlog;
    return sum;
}

qint64 PodInterval::binds() const
{
    qint64 sum = 0;
    for (const auto& scheduler : schedulers) {
        sum += scheduler.replayedBinds;
        for (const auto& burst : scheduler.binds)
            sum += burst.count;
    }
    return sum;
}

PodInterval::Waits PodInterval::waits(PodScope scope) const
{
    if (lagged)
        return {};
    return scope == PodScope::Own
               ? ownWaits
               : Waits{ownWaits.count + otherWaits.count, std::max(ownWaits.longest, otherWaits.longest)};
}

} // namespace leaseline
