#include "model/kube/watch/watchgroup.h"

#include "model/kube/watch/listwatch.h"

namespace leaseline::kube {

void WatchGroup::setBuffered(bool isBuffered)
{
    if (std::exchange(m_isBuffered, isBuffered) == isBuffered)
        return;
    for (auto* watch : std::vector(m_watches))
        watch->bufferingChanged();
}

bool WatchGroup::isUndecided() const
{
    return std::ranges::any_of(m_watches, &ListWatch::isStarting);
}

void WatchGroup::startOver(Instant since)
{
    m_yardstick = 0;
    for (auto* watch : std::vector(m_watches))
        watch->startOver(since);
}

void WatchGroup::markStale(Instant since)
{
    for (auto* watch : std::vector(m_watches))
        watch->m_history.markStale("the API server's watch cache holds a history that etcd has lost", since, true);
}

} // namespace leaseline::kube
