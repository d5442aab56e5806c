#include "model/timeline/pods.h"

namespace leaseline {

WaitHistogram WaitLog::sum(Stretch<PodInterval> intervals) const
{
    WaitHistogram waits;
    for (auto first = intervals.begin(); first != intervals.end();) {
        const auto last =
            std::find_if(first, intervals.end(), [&](const auto& each) { return each.lagged != first->lagged; });
        if (!first->lagged)
            waits += sum(Span{first->span.to - 1us, (last - 1)->span.to});
        first = last;
    }
    return waits;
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
