#include "ui/timeline/lanes/lanes.h"

#include "ui/timeline/lanes/findingslane.h"
#include "ui/timeline/lanes/leadershiplane.h"
#include "ui/timeline/lanes/scrapelane.h"

namespace leaseline::ui {

namespace {

using analysis::Metric;
using analysis::Timeline;

std::vector<LineSpec> quantileLines(Metric metric)
{
    return {{metric, "p50", {}, Ink::Sky}, {metric, "p90", {}, Ink::Blue}, {metric, "p99", {}, Ink::Text}};
}

ChartContent attemptLatency(const Timeline& timeline)
{
    return {"Scheduling attempt latency",
            Metric::AttemptLatency,
            quantileLines(Metric::AttemptLatency),
            {{&timeline.healthOf(Source::Scheduler)}}};
}

ChartContent podWait(const Timeline& timeline)
{
    return {"Pod wait, until bound",
            Metric::PodWait,
            quantileLines(Metric::PodWait),
            {{&timeline.healthOf(Source::Pods)}},
            timeline.run.podWatch   ? ""
            : timeline.run.imported ? "an import has no pod watch"
                                    : "the pod watch is off"};
}

ChartContent pendingPods(const Timeline& timeline)
{
    if (timeline.lacks("scheduler_pending_pods") && timeline.run.podWatch)
        return {"Pending pods, from the pod watch",
                Metric::BacklogByClass,
                {{Metric::BacklogByClass, "gated", {}, Ink::Purple},
                 {Metric::BacklogByClass, "unschedulable", {}, Ink::Amber},
                 {Metric::BacklogByClass, "waiting", {}, Ink::Blue, true}},
                {{&timeline.healthOf(Source::Pods)}}};
    ChartContent content{"Pending pods", Metric::Queue, {}, {{&timeline.healthOf(Source::Scheduler)}}};
    QStringList others;
    for (const auto& [queue, series] : timeline.family(Metric::Queue).series)
        others << queue;
    for (const auto& [queue, ink] : {std::pair("active", Ink::Blue),
                                     {"backoff", Ink::Sky},
                                     {"unschedulable", Ink::Amber},
                                     {"gated", Ink::Purple}}) {
        if (others.removeOne(queue))
            content.lines.push_back({Metric::Queue, queue, {}, ink, ink == Ink::Blue});
    }
    for (const auto& queue : std::as_const(others))
        content.lines.push_back({Metric::Queue, queue, {}, Ink::Grey});
    if (timeline.run.podWatch) {
        content.lines.push_back({Metric::Backlog, "pending", "seen by API server", Ink::Text});
        content.sources = {{&timeline.leaderHealth, "scheduler "}, {&timeline.healthOf(Source::Pods), "pod watch "}};
    }
    return content;
}

ChartContent throughput(const Timeline& timeline)
{
    if (timeline.pods.empty() && (!timeline.run.podWatch || !timeline.scrapes.empty()))
        return {"Throughput, pods/s, by the leader's metrics",
                Metric::LeaderThroughput,
                {{Metric::LeaderThroughput, "bound", {}, Ink::Green}},
                {{&timeline.healthOf(Source::Scheduler)}}};
    return {"Throughput, pods/s",
            Metric::Throughput,
            {{Metric::Throughput, "created", {}, Ink::Grey}, {Metric::Throughput, "bound", {}, Ink::Green}},
            {{&timeline.healthOf(Source::Pods)}}};
}

ChartContent nodes(const Timeline& timeline)
{
    return {"Nodes",
            Metric::Nodes,
            {{Metric::Nodes, "total", {}, Ink::Grey}, {Metric::Nodes, "ready", {}, Ink::Green}},
            {{&timeline.healthOf(Source::Nodes)}}};
}

auto usage(const char* title, Metric metric)
{
    return [=](const Timeline& timeline) {
        ChartContent content{title, metric, {}, {{&timeline.healthOf(Source::MetricsServer)}}};
        for (const auto& [node, series] : timeline.family(metric).series)
            content.lines.push_back({metric, node});
        return content;
    };
}

LaneKind chartKind(const char* id, const char* title, ChartSpec spec)
{
    return {.id = id, .title = title, .shownAtFirst = true, .chart = std::move(spec)};
}

template <typename Kind>
LaneKind ownKind(const char* id, const char* title)
{
    return {.id = id, .title = title, .shownAtFirst = true, .create = []() -> std::unique_ptr<Lane> {
                return std::make_unique<Kind>();
            }};
}

} // namespace

const std::vector<LaneKind>& laneKinds()
{
    static const auto kinds = [] {
        std::vector<LaneKind> all{
            ownKind<LeadershipLane>("leadership", "Leadership"),
            ownKind<FindingsLane>("findings", "Findings"),
            chartKind("latency", "Scheduling attempt latency", {Unit::Seconds, 3, attemptLatency}),
            chartKind("pod-wait", "Pod wait", {Unit::Seconds, 2.4, podWait}),
            chartKind("pending", "Pending pods", {Unit::Count, 3, pendingPods}),
            chartKind("throughput", "Throughput", {Unit::Count, 2, throughput}),
            chartKind("nodes", "Nodes", {Unit::Count, 0.6, nodes}),
            chartKind("cpu", "Control-plane CPU", {Unit::Share, 1, usage("Control-plane CPU", Metric::NodeCpu)}),
            chartKind("memory", "Control-plane memory",
                      {Unit::Share, 1, usage("Control-plane memory", Metric::NodeMemory)}),
        };
        std::ranges::move(optionalLanes(), std::back_inserter(all));
        all.push_back(ownKind<ScrapeLane>("scrapes", "Scrapes"));
        return all;
    }();
    return kinds;
}

QStringList laneIds()
{
    QStringList ids;
    for (const auto& kind : laneKinds())
        ids << kind.id;
    return ids;
}

const LaneKind* laneKind(const QString& id)
{
    const auto found = std::ranges::find(laneKinds(), id, &LaneKind::id);
    return found != laneKinds().end() ? &*found : nullptr;
}

} // namespace leaseline::ui
