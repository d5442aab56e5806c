#include "ui/timeline/lanes/objectivelanes.h"

#include "model/analysis/figures/objectives/startup.h"
#include "model/base/text.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/reasontext.h"

namespace leaseline::ui {
namespace {

using Inks = std::vector<std::pair<const char*, Ink>>;

constexpr auto slowestCallTitle = "Slowest kind of API call, p99";

ChartContent ofStartups(const Timeline& timeline, const char* title, MetricId id, const Inks& inks)
{
    ChartContent content{.title = title, .metric = id, .sources = {{&timeline.healthOf(Source::Pods)}}};
    for (const auto& [name, ink] : inks)
        content.lines.push_back({id, name, {}, ink});
    if (!timeline.run.podStartup)
        content.whyEmpty = report::textOf(analysis::whyNoStartups(timeline));
    return content;
}

ChartContent slowestCalls(const Timeline& timeline)
{
    return {
        slowestCallTitle,
        metric::apiSlowestCall,
        {{metric::apiSlowestCall, "single objects", {}, Ink::Blue}, {metric::apiSlowestCall, "lists", {}, Ink::Purple}},
        {{&timeline.component(Source::ApiServer).leaderHealth}},
        timeline.run.components.empty() ? "not in this recording" : report::whyUnseen(timeline, Source::ApiServer),
        {limitLine(timeline, catalog::singleObjectObjective, Ink::Blue),
         limitLine(timeline, catalog::listObjective, Ink::Purple)}};
}

} // namespace

std::tuple<double, QString, Ink> limitLine(const Timeline& timeline, const catalog::Objective& objective, Ink ink)
{
    const double limit = timeline.limitOf(objective);
    return {limit, "objective " + formatSeconds(limit), ink};
}

LaneKind startupLane()
{
    const auto content = [](const Timeline& timeline) {
        auto made = ofStartups(
            timeline, "Pod start-up", metric::podStartup,
            {{"p50", Ink::Sky}, {"p90", Ink::Blue}, {"p99", Ink::Text}, {"oldest not started", Ink::Purple}});
        if (timeline.series(metric::podStartup, made.lines.back().name).points().empty())
            made.lines.pop_back();
        made.objectives = {limitLine(timeline, catalog::podStartupObjective, Ink::Amber)};
        return made;
    };
    return {.id = "pod-startup",
            .title = "Pod start-up",
            .shownAtFirst = true,
            .chart = ChartSpec{Unit::Seconds, 2.4, content,
                               [](const Timeline& timeline) { return timeline.run.podStartup; }}};
}

std::vector<LaneKind> objectiveLanes()
{
    const auto lane = [](const char* id, const char* title, MetricId metricId, Unit unit, const Inks& inks) {
        return LaneKind{.id = id, .title = title, .chart = ChartSpec{unit, 2, [=](const Timeline& timeline) {
                                                                         return ofStartups(timeline, title, metricId,
                                                                                           inks);
                                                                     }}};
    };
    return {
        lane("startup-parts", "Parts of pod start-up, p99", metric::podStartupParts, Unit::Seconds,
             {{"until bound", Ink::Blue}, {"on the node", Ink::Green}}),
        lane("pod-starts", "Pods started, a second", metric::podStartRate, Unit::Count,
             {{"started", Ink::Green}, {"failed", Ink::Amber}, {"deleted", Ink::Grey}}),
        lane("not-started", "Pods not started", metric::podsInFlight, Unit::Count,
             {{"in flight", Ink::Blue}, {"counted apart", Ink::Amber}}),
        {.id = "api-slowest",
         .title = slowestCallTitle,
         .group = Source::ApiServer,
         .chart = ChartSpec{Unit::Seconds, 2.4, slowestCalls}},
    };
}

} // namespace leaseline::ui
