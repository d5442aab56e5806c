#include "model/analysis/fold/replicacharts.h"

namespace leaseline::analysis {

void chartReplica(Timeline& timeline, const SchedulerScraped& scraped, const metrics::SchedulerIndex& index,
                  const Processes::Step& step, Instant time)
{
    if (step.isNew)
        interruptReplica(timeline, scraped.name);
    auto& state = timeline.replicas[scraped.name];
    const auto put = [&](Metric metric, std::optional<double> value) {
        auto& series = timeline.families[metric].series[scraped.name];
        if (metric == Metric::CacheNodes && series.valueAt(time) != value)
            state.nodesStillSince = time;
        if (metric == Metric::CacheBoundPods && series.valueAt(time) != value)
            state.podsStillSince = time;
        if (!value)
            series.interrupt();
        else if (metric == Metric::CacheNodes)
            series.addLevel(time, *value);
        else
            series.add(time, *value);
    };
    const auto& values = scraped.scrape.values;
    put(Metric::CacheNodes, index.cacheSize.sum(values, QStringLiteral("nodes")));
    const auto pods = index.cacheSize.sum(values, QStringLiteral("pods"));
    const auto assumed = index.cacheSize.sum(values, QStringLiteral("assumed_pods"));
    put(Metric::CachePods, pods);
    put(Metric::CacheBoundPods, pods ? std::optional(*pods - assumed.value_or(0)) : std::nullopt);

    const auto route = std::ranges::find(timeline.routes, scraped.name, &SchedulerRoute::name);
    if (route != timeline.routes.end() && route->kind == SchedulerRoute::Kind::ApiServer) {
        for (const auto metric : {Metric::ReplicaMemory, Metric::ReplicaCpu})
            timeline.families[metric].addLull(timeline.whole(),
                                              QStringLiteral("the scheduler shares its process with other components"));
        return;
    }
    put(Metric::ReplicaMemory, index.residentBytes.sum(values));
    if (!step.increase)
        return;
    const Span span{step.increase->since, time};
    const auto seconds = index.cpuSeconds.sum(step.increase->values);
    if (seconds && span.length() >= timeline.scrapeInterval() / 2
        && timeline.healthOf({Source::Scheduler, scraped.name}).covered(span) == span.length())
        put(Metric::ReplicaCpu, *seconds / toSeconds(span.length()));
}

void interruptReplica(Timeline& timeline, const QString& name)
{
    for (const auto metric :
         {Metric::CacheNodes, Metric::CachePods, Metric::CacheBoundPods, Metric::ReplicaMemory, Metric::ReplicaCpu}) {
        auto& series = timeline.families[metric].series;
        if (const auto found = series.find(name); found != series.end())
            found->second.interrupt();
    }
}

void chartLeaderRates(Timeline& timeline, const metrics::SchedulerIndex& index, metrics::Values increase, Span span)
{
    const auto chartRates = [&](Metric metric, const metrics::Places& places) {
        auto rates = places.sums(increase);
        for (auto& [name, count] : rates)
            count /= toSeconds(span.length());
        timeline.families[metric].addAll(span, rates, QStringLiteral("not in the leader's metrics"));
    };
    chartRates(Metric::AttemptResults, index.attempts);
    chartRates(Metric::Preemptions, index.preemptions);

    const auto callsByPoint = index.extensionCalls.sums(increase);
    metrics::NamedValues meanTimes;
    meanTimes.reserve(callsByPoint.size());
    for (const auto& [point, calls] : callsByPoint) {
        if (const auto seconds = index.extensionSeconds.sum(increase, point); seconds && calls > 0)
            meanTimes.emplace_back(point, *seconds / calls);
    }
    timeline.families[Metric::ExtensionPoints].addAll(span, meanTimes, QStringLiteral("idle"));
}

} // namespace leaseline::analysis
