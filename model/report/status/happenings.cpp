#include "model/report/status/happenings.h"

#include "model/analysis/causes/incidents/incidents.h"
#include "model/analysis/causes/podtime.h"
#include "model/report/causes/bottlenecktext.h"

namespace leaseline::report {

using namespace analysis;

namespace {

Happening happeningOf(const Incident& incident, size_t number, const Timeline& timeline)
{
    // By `Cause`.
    static constexpr std::array<const char*, causeIds.size()> labels{
        "host down",      "etcd down",      "etcd slow",    "etcd full",    "etcd member down", "API server down",
        "API overloaded", "process exited", "orderly stop", "process hung", "we were offline",  "cause unknown"};
    const bool isHarmless = incident.cause == Cause::ProcessStopped || incident.cause == Cause::ObserverOffline;
    const auto ended = [&](Span span) {
        return Span{span.from, std::clamp(span.to, span.from, std::max(span.from, timeline.end))};
    };
    Happening made{.number = number,
                   .id = causeIds.at(size_t(incident.cause)),
                   .target = incident.target,
                   .level = isHarmless ? Level::Warning : Level::Bad,
                   .span = ended(incident.span),
                   .goesOn = incident.span.isOpen(),
                   .label = labels.at(size_t(incident.cause)),
                   .text = textOf(incident, timeline),
                   .effect = describeEffect(incident),
                   .sight = describeSight(incident),
                   .steps = storyOf(incident, timeline),
                   .harm = incident.disruption ? ended(*incident.disruption).length() : 0s};
    made.view = made.steps.front().view;
    if (const auto& effect = incident.effect)
        made.harm = std::max({made.harm, effect->withoutBinds.value_or(0s), effect->longestWait});
    return made;
}

Happening happeningOf(const Bottleneck& bottleneck, const Timeline& timeline)
{
    struct Kind {
        const char* label;
        View view;
        bool isAStageOfPods;
    };
    // By `Bottleneck::Kind`.
    static constexpr std::array<Kind, bottleneckIds.size()> kinds{{
        {"scheduler client limit", View::Scheduling, true},
        {"controller client limit", View::Controllers, false},
        {"scheduling loop full", View::Scheduling, true},
        {"priority level full", View::ApiServer, false},
        {"slow webhook", View::ApiServer, false},
        {"etcd's disk", View::Etcd, true},
        {"cluster full", View::Scheduling, false},
        {"slow starts", View::Nodes, true},
    }};
    const auto& kind = kinds.at(size_t(bottleneck.kind));
    return {.id = bottleneckIds.at(size_t(bottleneck.kind)),
            .target = bottleneck.target,
            .span = bottleneck.span,
            .label = kind.label,
            .text = textOf(bottleneck),
            .stages = kind.isAStageOfPods ? podStagesIn(timeline, bottleneck.span) : std::vector<PodStage>(),
            .view = kind.view,
            .harm = bottleneck.span.length()};
}

} // namespace

bool Happening::isWorseThan(const Happening& other) const
{
    const auto weightOf = [](const Happening& each) {
        return std::tuple(each.isIncident(), std::max<Duration>(each.harm, 2s), each.level);
    };
    return weightOf(*this) > weightOf(other);
}

std::vector<PodStage> podStagesIn(const Timeline& timeline, Span range)
{
    const auto times = podTimeOf(timeline, range);
    std::vector<PodStage> stages;
    const auto add = [&](const char* key, const char* name) {
        const auto found = times.find(key);
        if (found == times.end() || !found->second.value)
            return false;
        stages.push_back({name, *found->second.value});
        return true;
    };
    add("queueSeconds", "in the queue");
    add("choosingNodeSeconds", "choosing a node");
    if (add("clientLimitSeconds", "client rate limit"))
        add("apiCallSeconds", "API call");
    else
        add("bindingSeconds", "binding");
    add("startingOnNodeSeconds", "starting on the node");
    if (add("unaccountedSeconds", "not accounted for"))
        stages.back().isTheRest = true;
    return stages;
}

Happenings happeningsOf(const std::vector<Incident>& incidents, const std::vector<Bottleneck>& bottlenecks,
                        const Timeline& timeline)
{
    Happenings all;
    for (const auto& incident : incidents)
        all.push_back(happeningOf(incident, all.size() + 1, timeline));
    for (const auto& bottleneck : bottlenecks)
        all.push_back(happeningOf(bottleneck, timeline));
    std::ranges::stable_sort(all, {}, [](const Happening& each) { return each.span.from; });
    return all;
}

Happenings happeningsOf(const Timeline& timeline)
{
    const auto incidents = incidentsIn(timeline, timeline.whole());
    return happeningsOf(incidents, bottlenecksIn(timeline, timeline.whole(), incidents), timeline);
}

Happenings worstFirst(Happenings all, bool wantsIncidents)
{
    std::erase_if(all, [&](const Happening& each) { return each.isIncident() != wantsIncidents; });
    std::ranges::stable_sort(all, std::mem_fn(&Happening::isWorseThan));
    return all;
}

} // namespace leaseline::report
