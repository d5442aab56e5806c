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

ChartContent latencyAndStartup(const Timeline& timeline)
{
    const auto& run = timeline.run;
    ChartContent content{run.podStartup ? "Scheduling latency and pod start-up, p99"
                         : run.podWatch ? "Scheduling latency and pod wait, p99"
                                        : "Scheduling latency, p99",
                         run.podWatch ? metric::podWait : metric::attemptLatency};
    if (timeline.hasSeen(Source::Scheduler) || !run.podWatch) {
        content.lines.push_back({metric::attemptLatency, "p99", "attempt", Ink::Sky});
        content.sources.push_back({&timeline.healthOf(Source::Scheduler), run.podWatch ? "scheduler " : ""});
    }
    if (run.podWatch) {
        content.lines.push_back({run.podStartup ? metric::podStartup : metric::podWait, "p99",
                                 run.podStartup ? "start-up" : "wait", Ink::Text});
        content.sources.push_back({&timeline.healthOf(Source::Pods), "pod watch "});
    }
    if (const QString name = "oldest not started"; !timeline.series(metric::podStartup, name).points().empty())
        content.lines.push_back({metric::podStartup, name, {}, Ink::Purple});
    if (run.podStartup)
        content.objectives = {limitLine(timeline, catalog::podStartupObjective, Ink::Amber)};
    return content;
}

ChartContent callsAndDisk(const Timeline& timeline)
{
    auto content = slowestCalls(timeline);
    content.lines = {{metric::apiSlowestCall, "single objects", "slowest call", Ink::Blue}};
    content.objectives = {limitLine(timeline, catalog::singleObjectObjective, Ink::Amber)};
    const bool seesEtcd = timeline.hasSeen(Source::Etcd);
    const auto below = seesEtcd ? metric::etcdFsync : metric::etcdLatency;
    for (const auto& [name, series] : timeline.family(below).series)
        content.lines.push_back({below, name, seesEtcd ? "fsync" : "requests to etcd", Ink::Purple});
    content.title = seesEtcd ? "API calls and etcd's disk, p99" : "API calls, p99";
    if (content.lines.size() > 1 && !content.whyEmpty.isEmpty())
        content = {seesEtcd ? "etcd's disk, p99" : "API server's requests to etcd, p99",
                   below,
                   {content.lines.begin() + 1, content.lines.end()},
                   {{&timeline.healthOf(seesEtcd ? Source::Etcd : Source::ApiServer)}}};
    return content;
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
            .chart = ChartSpec{Unit::Seconds, 2.4, content}};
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
        {.id = "latency-p99",
         .title = "Scheduling latency and pod start-up",
         .chart = ChartSpec{Unit::Seconds, 3, latencyAndStartup}},
        {.id = "calls-and-disk",
         .title = "API calls and etcd's disk",
         .chart = ChartSpec{Unit::Seconds, 2.6, callsAndDisk}},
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
