#include "model/analysis/figures/proof/podsource.h"
#include "model/report/wording/wording.h"
#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

namespace {

/// A line for each series of the family. After the inks run out, they come again in dashes.
std::vector<LineSpec> everyLine(const Timeline& timeline, MetricId id)
{
    static constexpr std::array inks{Ink::Blue, Ink::Amber, Ink::Green, Ink::Purple, Ink::Text, Ink::Sky, Ink::Grey};
    std::vector<LineSpec> lines;
    for (const auto& [name, series] : timeline.family(id).series)
        lines.push_back({id, name, {}, inks.at(lines.size() % inks.size()), false, lines.size() >= inks.size()});
    return lines;
}

void addFrontDoor(ChartContent& content, const Timeline& timeline, const catalog::Component& component)
{
    const auto target = Target::whole(component.source);
    content.sources = {{&timeline.healthOf(target)}};
    if (timeline.apiServersSeen() > 0 && timeline.apiServersAlive() > timeline.apiServersSeen())
        content.title += " (we see only " + report::apiServersInSight(timeline) + ')';
    if (!timeline.health.contains(target))
        content.whyEmpty = QString("not recorded: this lane needs ") + component.enablingFlag;
    else if (content.lines.empty() && timeline.healthOf(target).gaps().empty())
        content.whyEmpty = "this takes two scrapes, 30 s apart";
}

void addReplicaGaps(ChartContent& content, const Timeline& timeline, const catalog::Component& component)
{
    for (const auto& [target, health] : timeline.health) {
        if (target.scrapedComponent() == &component)
            content.sources.push_back({&health, target.name == component.wholeName ? QString() : target.name + ' '});
    }
}

/// The lines of a row of the catalogue of metrics, with the gaps of the targets that feed them.
ChartContent contentOf(const Timeline& timeline, const QString& title, const catalog::Metric& row)
{
    ChartContent content{title, row.id, everyLine(timeline, row.id)};
    if (!row.isScraped() || row.scope == catalog::Scope::Leader) {
        content.sources = {{&timeline.healthOf(*row.source)}};
        return content;
    }
    const auto& component = catalog::component(*row.source);
    if (component.isAtFrontDoor()) {
        addFrontDoor(content, timeline, component);
        return content;
    }
    addReplicaGaps(content, timeline, component);
    // A replica's only line has its name, and so takes its host's colour.
    for (auto& line : content.lines) {
        if (timeline.health.contains({component.source, line.name}))
            line = {row.id, line.name};
    }
    return content;
}

using Adjust = void (*)(ChartContent&, const Timeline&);

LaneKind metricLane(const char* id, const char* title, MetricId metricId, Unit unit, Adjust adjust = nullptr)
{
    const auto* row = &catalog::metricOf(metricId);
    const auto content = [=](const Timeline& timeline) {
        auto made = contentOf(timeline, title, *row);
        if (adjust != nullptr)
            adjust(made, timeline);
        return made;
    };
    const auto* component = row->isScraped() ? catalog::findComponent(*row->source) : nullptr;
    return {.id = id,
            .title = title,
            .needsApiMetrics = component != nullptr && component->source == Source::ApiServer,
            .chart = ChartSpec{unit, unit == Unit::Seconds ? 2.4 : 1.5, content}};
}

void usePodWatchIfUncounted(ChartContent& content, const Timeline& timeline)
{
    if (analysis::podWatchStandsInFor(timeline, metric::attempts))
        content = {content.title + ", from the pod watch",
                   metric::throughput,
                   {{metric::throughput, "bound", "scheduled", Ink::Green}},
                   {{&timeline.healthOf(Source::Pods)}}};
}

/// Each kind of call has the ink of its objective. The lines of further API servers have a paler one.
void addCallObjectives(ChartContent& content, const Timeline& timeline)
{
    content.objectives = {{1, "objective 1 s", Ink::Blue}, {30, "objective 30 s", Ink::Purple}};
    for (const auto& kind : catalog::metricOf(metric::apiCallLatency).lines) {
        const bool isList = QByteArrayView(kind.labelValue) == "list";
        for (int process = 0; process < timeline.apiServersSeen(); ++process) {
            const auto line = std::ranges::find(content.lines, lineOfProcess(kind.name, process), &LineSpec::name);
            if (line != content.lines.end())
                line->ink = process == 0 ? (isList ? Ink::Purple : Ink::Blue) : (isList ? Ink::Grey : Ink::Sky);
        }
    }
}

} // namespace

std::vector<LaneKind> optionalLanes()
{
    return {
        metricLane("attempts", "Attempts by result, a second", metric::attempts, Unit::Count, usePodWatchIfUncounted),
        metricLane("preemptions", "Preemption attempts, a second", metric::preemptions, Unit::Count),
        metricLane("extension-points", "Mean time by extension point", metric::extensionPoints, Unit::Seconds),
        metricLane("unschedulable", "Unschedulable pods, by plugin", metric::refusals, Unit::Count),
        metricLane("scheduler-memory", "Scheduler memory", metric::schedulerMemory, Unit::Bytes),
        metricLane("scheduler-cpu", "Scheduler CPU, of one core", metric::schedulerCpu, Unit::Share),
        metricLane("api-requests", "API requests, a second", metric::apiRequests, Unit::Count),
        metricLane("api-errors", "API errors, a second", metric::apiErrors, Unit::Count),
        metricLane("api-in-flight", "API requests in flight", metric::apiInFlight, Unit::Count),
        metricLane("etcd-latency", "etcd latency", metric::etcdLatency, Unit::Seconds),
        metricLane("api-latency", "API call latency, p99", metric::apiCallLatency, Unit::Seconds, addCallObjectives),
    };
}

} // namespace leaseline::ui
