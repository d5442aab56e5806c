#include "model/report/verdicts/summaryshape.h"

#include "model/analysis/findings/finders.h"
#include "model/report/formats/summaryjson.h"

namespace leaseline::report {

using namespace analysis;

namespace {

ReplicaFigures fullReplica(Span span)
{
    const auto one = Measure::of(1);
    const Exit exit{span.from, "a", 1};
    QStringList flags;
    for (const auto& component : catalog::components())
        flags += component.tuningFlags;
    return {.name = "a",
            .version = "a",
            .flags = flags,
            .cpuMean = one,
            .cpuMax = one,
            .memoryMax = one,
            .restarts = {{span.from, exit}},
            .stopped = exit,
            .unready = {{{span, Readiness::NotReady, {"a"}}}}};
}

ApiCallFigures fullCall()
{
    const auto one = Measure::of(1);
    return {.figures = {{"count", one}, {"p50", one}, {"p90", one}, {"p99", one}},
            .responses = {{"a", 1}},
            .limitSeconds = 1};
}

} // namespace

QJsonObject fullSummaryJson()
{
    constexpr Duration some = 1s;
    const Span span{Instant(), Instant(some)};
    Summary summary{
        .range = span,
        .sampled = {{Source::Pods, span}, {Source::Scheduler, span}, {Source::ApiServer, span}},
        .failovers = {{.change = {.leaderless = some, .sinceLastRenewal = some, .uncertainty = some},
                       .firstBind = some,
                       .drain = some,
                       .bindStall = some,
                       .backlogPeak = 1,
                       .longestWait = some,
                       .standbyWasCold = true,
                       .standbyMemory = 1}},
        .elections = {Proof::atLeast(Why::NotMeasured), {OpenOutage()}},
        .findings = {{.span = span, .subjects = {"a"}}},
        .gaps = {{.span = span, .nextStep = "a"}},
        .marks = {Mark()},
        .shed = {span},
        .nodesWithoutUsage = QStringList("a"),
        .replicas = {fullReplica(span)},
        .apiServers = {1, 1},
        .apiCalls = ApiCallsSummary{.calls = {fullCall()}, .otherCalls = {fullCall()}},
        .etcd = {.view = EtcdView::Members, .changes = {{span, "a", "a"}}, .lastTerm = {{span, true, "a"}}}};
    for (const auto& row : allFigures())
        summary.figures[row.path] = Measure::of(1);
    summary.replicas.front().otherScheduler = summary.replicas.front().otherSchedulersHost = "a";
    summary.otherSchedulers = {{{"a", "a", "a", {"a"}, "a"}, "a", 1, summary.figures}};
    summary.replicaAvailability["a"] = {{"share", Measure::of(1)}, {"longestOutageSeconds", Measure::of(1)}};
    summary.objectives = {{.value = Measure::of(1), .count = 1}};
    summary.phases = {{{1, "a", span}, summary.figures, Source::Pods, summary.objectives}};
    summary.bottlenecks = {{.span = span, .rate = 1, .arrivalRate = 1, .meanSeconds = 1}};
    summary.incidents = {{.span = span, .ruledOut = {Source::Etcd}, .notSeen = {Source::Etcd}, .effect = PodEffect()}};
    summary.incidents.front().addOrigin({span.from, Sighting{.span = span}});
    summary.pendingReasons = {{"a", 1, 1}};
    summary.namedPods = {{{"a", "a"}}, {{"a", "a"}}};
    for (const auto source : catalog::coveredSources())
        summary.coverage[source] = 1;
    return toJson(summary, Timeline{.version = "a"});
}

QStringList valuesOfField(const QString& list, const QString& field)
{
    QStringList values;
    if (list == u"bottlenecks")
        return field == u"id" ? QStringList(bottleneckIds.begin(), bottleneckIds.end()) : QStringList();
    if (list == u"incidents" || list == u"steps")
        return field == u"cause" ? QStringList(causeIds.begin(), causeIds.end()) : QStringList();
    if (list == u"objectives") {
        for (const auto* objective : catalog::allObjectives)
            values << objective->id;
        return field == u"id" ? values : field == u"verdict" ? QStringList{"met", "missed", "unknown"} : QStringList();
    }
    for (size_t index = 0; field == u"id" && index < finders.size(); ++index)
        values << finders.at(index).id;
    for (int kind = 0; field == u"kind" && kind <= int(LeadershipChange::Kind::Unobserved); ++kind)
        values << nameOf(LeadershipChange::Kind(kind));
    for (int cause = 0; field == u"cause" && cause <= int(lastGapCause); ++cause)
        values << nameOf(GapCause(cause));
    for (int source = 0; field == u"source" && source <= int(catalog::allSources().back()); ++source)
        values << nameOf(Source(source));
    for (const auto& component : catalog::components())
        values += field == u"component" ? QStringList(component.id) : QStringList();
    return field == u"standby" ? QStringList{"warm", "cold"} : values;
}

} // namespace leaseline::report
