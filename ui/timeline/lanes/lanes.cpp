#include "ui/timeline/lanes/lanes.h"

#include "model/analysis/figures/proof/podsource.h"
#include "ui/timeline/lanes/objectivelanes.h"
#include "ui/timeline/lanes/otherschedulerlanes.h"
#include "ui/timeline/lanes/requestedlane.h"
#include "ui/timeline/strips/findingslane.h"
#include "ui/timeline/strips/happenedlane.h"
#include "ui/timeline/strips/leadershiplane.h"
#include "ui/timeline/strips/phaseslane.h"
#include "ui/timeline/strips/scrapelane.h"

namespace leaseline::ui {

namespace {

std::vector<LineSpec> quantileLines(MetricId id)
{
    return {{id, "p50", {}, Ink::Sky}, {id, "p90", {}, Ink::Blue}, {id, "p99", {}, Ink::Text}};
}

ChartContent attemptLatency(const Timeline& timeline)
{
    return {"Scheduling attempt latency",
            metric::attemptLatency,
            quantileLines(metric::attemptLatency),
            {{&timeline.healthOf(Source::Scheduler)}}};
}

ChartContent podWait(const Timeline& timeline)
{
    return {"Pod wait, until bound",
            metric::podWait,
            quantileLines(metric::podWait),
            {{&timeline.healthOf(Source::Pods)}},
            timeline.run.podWatch   ? ""
            : timeline.run.imported ? "an import has no pod watch"
                                    : "the pod watch is off"};
}

ChartContent pendingPods(const Timeline& timeline)
{
    if (analysis::podWatchStandsInFor(timeline, metric::queues))
        return {"Pending pods, from the pod watch",
                metric::backlogByClass,
                {{metric::backlogByClass, "gated", {}, Ink::Purple},
                 {metric::backlogByClass, "unschedulable", {}, Ink::Amber},
                 {metric::backlogByClass, "waiting", {}, Ink::Blue, true}},
                {{&timeline.healthOf(Source::Pods)}}};
    ChartContent content{"Pending pods", metric::queues, {}, {{&timeline.healthOf(Source::Scheduler)}}};
    QStringList others;
    for (const auto& [queue, series] : timeline.family(metric::queues).series)
        others << queue;
    for (const auto& [queue, ink] : {std::pair("active", Ink::Blue),
                                     {"backoff", Ink::Sky},
                                     {"unschedulable", Ink::Amber},
                                     {"gated", Ink::Purple}}) {
        // A queue that was always empty would only crowd the legend.
        if (others.removeOne(queue)
            && (ink == Ink::Blue || timeline.series(metric::queues, queue).peakIn(timeline.whole()) > 0))
            content.lines.push_back({metric::queues, queue, {}, ink, ink == Ink::Blue});
    }
    for (const auto& queue : std::as_const(others))
        content.lines.push_back({metric::queues, queue, {}, Ink::Grey});
    if (timeline.run.podWatch) {
        content.lines.push_back({metric::backlog, "pending", "seen by API server", Ink::Text});
        content.sources = {{&timeline.scheduler().leaderHealth, "scheduler "},
                           {&timeline.healthOf(Source::Pods), "pod watch "}};
    }
    return content;
}

ChartContent throughput(const Timeline& timeline)
{
    if (analysis::podSourceOfRun(timeline) == Source::Scheduler)
        return {"Throughput, pods/s, by the leader's metrics",
                metric::leaderThroughput,
                {{metric::leaderThroughput, "bound", {}, Ink::Green}},
                {{&timeline.healthOf(Source::Scheduler)}}};
    return {"Throughput, pods/s",
            metric::throughput,
            {{metric::throughput, "created", {}, Ink::Grey}, {metric::throughput, "bound", {}, Ink::Green}},
            {{&timeline.healthOf(Source::Pods)}}};
}

ChartContent nodes(const Timeline& timeline)
{
    return {"Nodes",
            metric::nodes,
            {{metric::nodes, "total", {}, Ink::Grey}, {metric::nodes, "ready", {}, Ink::Green}},
            {{&timeline.healthOf(Source::Nodes)}}};
}

auto usage(const char* title, MetricId id)
{
    return [=](const Timeline& timeline) {
        ChartContent content{title, id, {}, {{&timeline.healthOf(Source::MetricsServer)}}};
        for (const auto& [node, series] : timeline.family(id).series)
            content.lines.push_back({id, node});
        return content;
    };
}

LaneKind chartKind(const char* id, const char* title, ChartSpec spec)
{
    return {.id = id, .title = title, .shownAtFirst = true, .chart = std::move(spec)};
}

template <typename Kind>
LaneKind ownKind(const char* id, const char* title, bool shownAtFirst = true)
{
    const auto create = []([[maybe_unused]] std::optional<report::View> view) -> std::unique_ptr<Lane> {
        if constexpr (std::is_constructible_v<Kind, decltype(view)>)
            return std::make_unique<Kind>(view);
        else
            return std::make_unique<Kind>();
    };
    return {.id = id, .title = title, .shownAtFirst = shownAtFirst, .create = create};
}

} // namespace

const std::vector<LaneKind>& laneKinds()
{
    static const auto kinds = [] {
        std::vector<LaneKind> all{
            ownKind<PhasesLane>("phases", "Phases"),
            ownKind<HappenedLane>("happened", "What happened"),
            ownKind<LeadershipLane>("leadership", "Leadership"),
            ownKind<FindingsLane>("findings", "Findings"),
            chartKind("latency", "Scheduling attempt latency", {Unit::Seconds, 3, attemptLatency}),
            chartKind("pod-wait", "Pod wait", {Unit::Seconds, 2.4, podWait}),
            chartKind("pending", "Pending pods", {Unit::Count, 3, pendingPods}),
            chartKind("throughput", "Throughput", {Unit::Count, 2, throughput}),
            chartKind("nodes", "Nodes", {Unit::Count, 0.6, nodes}),
            chartKind("cpu", "Control-plane CPU", {Unit::Share, 1, usage("Control-plane CPU", metric::nodeCpu)}),
            chartKind("memory", "Control-plane memory",
                      {Unit::Share, 1, usage("Control-plane memory", metric::nodeMemory)}),
        };
        all.insert(std::ranges::find(all, QString("pending"), &LaneKind::id), startupLane());
        std::ranges::move(objectiveLanes(), std::back_inserter(all));
        std::ranges::move(optionalLanes(), std::back_inserter(all));
        std::ranges::move(etcdLanes(), std::back_inserter(all));
        std::ranges::move(otherSchedulerLanes(), std::back_inserter(all));
        all.push_back(ownKind<AllScrapesLane>("all-scrapes", "Scrapes, in one strip", false));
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

QStringList laneIdsOf(report::View view)
{
    // By `View`.
    static constexpr std::array<const char*, report::views.size()> ids{
        "phases happened leadership latency-p99 pending throughput calls-and-disk all-scrapes",
        "happened leadership findings latency pod-wait pod-startup pending throughput scheduler-limiter "
        "pending-reasons other-pending",
        "happened leadership findings api-slowest api-requests api-errors api-in-flight api-queued api-rejected "
        "api-webhooks",
        "happened leadership findings etcd-fsync etcd-commit etcd-latency etcd-pending etcd-peers etcd-size",
        "happened leadership findings controller-queues controller-wait controller-limiter controller-requests "
        "controller-retries",
        "happened leadership etcd-cpu api-cpu controller-cpu scheduler-cpu etcd-memory api-memory controller-memory "
        "scheduler-memory scrapes",
        "happened findings nodes cpu memory startup-parts not-started all-scrapes",
    };
    return QString(ids.at(size_t(view))).split(' ');
}

const LaneKind* laneKind(const QString& id)
{
    const auto found = std::ranges::find(laneKinds(), id, &LaneKind::id);
    return found != laneKinds().end() ? &*found : requestedLane(id);
}

} // namespace leaseline::ui
