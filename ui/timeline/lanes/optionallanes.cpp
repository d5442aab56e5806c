#include "model/report/wording/wording.h"
#include "ui/timeline/lanes/lanes.h"

namespace leaseline::ui {

namespace {

using analysis::Metric;
using analysis::Timeline;

/// A line for each series of the family. After the inks run out, they come again in dashes.
std::vector<LineSpec> everyLine(const Timeline& timeline, Metric metric)
{
    static constexpr std::array inks{Ink::Blue, Ink::Amber, Ink::Green, Ink::Purple, Ink::Text, Ink::Sky, Ink::Grey};
    std::vector<LineSpec> lines;
    for (const auto& [name, series] : timeline.family(metric).series)
        lines.push_back({metric, name, {}, inks.at(lines.size() % inks.size()), false, lines.size() >= inks.size()});
    return lines;
}

LaneKind leaderLane(const char* id, const char* title, Metric metric, Unit unit)
{
    return {id, title, false, false,
            ChartSpec{unit, unit == Unit::Seconds ? 2.4 : 1.5, [=](const Timeline& timeline) {
                          if (metric == Metric::AttemptResults && timeline.lacks("scheduler_schedule_attempts_total")
                              && timeline.run.podWatch)
                              return ChartContent{QString(title) + ", from the pod watch",
                                                  Metric::Throughput,
                                                  {{Metric::Throughput, "bound", "scheduled", Ink::Green}},
                                                  {{&timeline.healthOf(Source::Pods)}}};
                          return ChartContent{title, metric, everyLine(timeline, metric), {{&timeline.leaderHealth}}};
                      }}};
}

LaneKind replicaLane(const char* id, const char* title, Metric metric, Unit unit)
{
    return {id, title, false, false,
            ChartSpec{unit, 1.5, [=](const Timeline& timeline) {
                          ChartContent content{title, metric};
                          for (const auto& [name, series] : timeline.family(metric).series)
                              content.lines.push_back({metric, name});
                          for (const auto& [target, health] : timeline.health) {
                              if (target.source == Source::Scheduler)
                                  content.sources.push_back(
                                      {&health, target == Target::anyScheduler() ? QString() : target.name + ' '});
                          }
                          return content;
                      }}};
}

LaneKind apiLane(const char* id, const char* title, Metric metric, Unit unit)
{
    return {
        id, title, false, true,
        ChartSpec{unit, unit == Unit::Seconds ? 2.4 : 1.5, [=](const Timeline& timeline) {
                      ChartContent content{
                          title, metric, everyLine(timeline, metric), {{&timeline.healthOf(Target::apiMetrics())}}};
                      if (timeline.apiServersSeen > 0 && timeline.apiServersAlive() > timeline.apiServersSeen)
                          content.title += " (we see only " + analysis::apiServersInSight(timeline) + ')';
                      if (!timeline.health.contains(Target::apiMetrics()))
                          content.excuse = "not recorded: this lane needs --api-metrics";
                      else if (content.lines.empty() && timeline.healthOf(Target::apiMetrics()).gaps().empty())
                          content.excuse = "this takes two scrapes, 30 s apart";
                      if (metric == Metric::ApiCallLatency) {
                          for (auto& line : content.lines)
                              line.ink = line.name.startsWith("single")
                                             ? (line.name.contains('#') ? Ink::Sky : Ink::Blue)
                                             : (line.name.contains('#') ? Ink::Grey : Ink::Purple);
                          content.objectives = {{1, "objective 1 s", Ink::Blue}, {30, "objective 30 s", Ink::Purple}};
                      }
                      return content;
                  }}};
}

} // namespace

std::vector<LaneKind> optionalLanes()
{
    return {
        leaderLane("attempts", "Attempts by result, a second", Metric::AttemptResults, Unit::Count),
        leaderLane("preemptions", "Preemption attempts, a second", Metric::Preemptions, Unit::Count),
        leaderLane("extension-points", "Mean time by extension point", Metric::ExtensionPoints, Unit::Seconds),
        leaderLane("unschedulable", "Unschedulable pods, by plugin", Metric::Unschedulable, Unit::Count),
        replicaLane("scheduler-memory", "Scheduler memory", Metric::ReplicaMemory, Unit::Bytes),
        replicaLane("scheduler-cpu", "Scheduler CPU, of one core", Metric::ReplicaCpu, Unit::Share),
        apiLane("api-requests", "API requests, a second", Metric::ApiRequests, Unit::Count),
        apiLane("api-errors", "API errors, a second", Metric::ApiErrors, Unit::Count),
        apiLane("api-in-flight", "API requests in flight", Metric::ApiInFlight, Unit::Count),
        apiLane("etcd-latency", "etcd latency", Metric::EtcdLatency, Unit::Seconds),
        apiLane("api-latency", "API call latency, p99", Metric::ApiCallLatency, Unit::Seconds),
    };
}

} // namespace leaseline::ui
