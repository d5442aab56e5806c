#include "model/timeline/pods.h"

namespace leaseline {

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
