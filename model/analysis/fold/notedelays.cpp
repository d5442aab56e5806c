#include "model/analysis/fold/notedelays.h"
#include "model/base/text.h"

namespace leaseline::analysis {
namespace {

void noteDelaysOf(MetricId id, History<Delay>& delays, const ReplicaScrape& current)
{
    // Below these, no rule for a bottleneck could hold, even with the load spread over several replicas.
    constexpr double leastShareOfTime = 0.05;
    constexpr double leastMeanSeconds = 0.01;
    for (const auto& [name, seconds] : current.index.totals(id, current.increase())) {
        const double count = seconds > 0 ? current.index.sum(id, current.increase(), name).value_or(0) : 0;
        if (count > 0 && seconds >= leastShareOfTime * toSeconds(current.span.length())
            && seconds >= leastMeanSeconds * count)
            delays.push_back({current.span, current.replica(), plainLine(name, 100), seconds, count});
    }
}

} // namespace

void noteDelays(Delays& delays, const ReplicaScrape& current)
{
    if (!current.hasIncrease || !current.timed || current.span.length() <= 0s)
        return;
    switch (current.scraped.target.source) {
    case Source::ControllerManager:
        if (current.leads && !current.sharesProcess)
            noteDelaysOf(metric::controllerLimiter, delays.controllerLimiter, current);
        break;
    case Source::ApiServer:
        noteDelaysOf(metric::apiQueueWait, delays.fairness, current);
        noteDelaysOf(metric::apiWebhooks, delays.webhooks, current);
        for (const auto& [level, count] : current.index.sums(metric::apiRejectedByLevel, current.increase())) {
            if (count > 0)
                delays.fairness.push_back({.span = current.span,
                                           .replica = current.replica(),
                                           .name = plainLine(level, 100),
                                           .rejected = count});
        }
        break;
    case Source::Etcd: noteDelaysOf(metric::etcdFsync, delays.etcdSyncs, current); break;
    default: break;
    }
}

} // namespace leaseline::analysis
