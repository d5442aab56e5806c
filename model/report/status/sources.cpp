#include "model/report/status/sources.h"

#include "model/base/text.h"
#include "model/report/status/requesttext.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/schedulertext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

namespace {

using State = SourceStatus::State;

/// As `check --json` gives it.
QString nameOf(RouteKind kind)
{
    switch (kind) {
    case RouteKind::PortForward: return "port-forward";
    case RouteKind::Url: return "url";
    case RouteKind::ApiServer: return "api-server";
    case RouteKind::Prometheus: return "prometheus";
    case RouteKind::FrontDoor: return "get";
    case RouteKind::Eks: break;
    }
    return "eks";
}

SourceStatus statusOf(const Timeline& timeline, const Target& target, const QString& route, const QString& address,
                      const QString& whenOk)
{
    const auto& health = timeline.healthOf(target);
    const auto& failure = health.lastFailure();
    SourceStatus status{target, route, address, State::Waiting, "waiting", "no answer yet"};
    if (health.isGood()) {
        status.state = State::Ok;
        status.stateName = "ok";
        status.detail = whenOk;
        if (failure)
            status.lastError = formatMoment(timeline, failure->span.from) + ": " + detailOf(*failure);
    } else if (failure && (health.openGap() != nullptr || health.isBlank())) {
        status.state = failure->cause == GapCause::NotExposed || health.isBlank() ? State::Absent : State::Failing;
        status.stateName = nameOf(failure->cause);
        status.detail = detailOf(*failure);
        status.nextStep = nextStepOf(*failure);
    }
    return status;
}

void addLeases(std::vector<SourceStatus>& sources, const Timeline& timeline)
{
    QStringList watches{"kube-system"};
    for (const auto& [target, health] : timeline.health) {
        if (target.source == Source::Leases && !watches.contains(target.name))
            watches << target.name;
    }
    for (const auto& watch : std::as_const(watches)) {
        QStringList found;
        for (const auto& [name, lease] : timeline.leadership.leases) {
            if (lease.watch == watch && !lease.isGone())
                found << shortLeaseName(name) + (lease.isHeld() ? " on " + hostOfHolder(lease.holder) : " unheld");
        }
        sources.push_back(statusOf(timeline, {Source::Leases, watch}, timeline.run.imported ? "prometheus" : "watch",
                                   "leases in " + watch.section('/', 0, 0),
                                   found.isEmpty() ? "no election Lease" : listSome(found, 4)));
        sources.back().needsApiServer = !timeline.run.imported;
    }
}

/// Goes after a replica's state, if it is scraped less often than the user asked.
QString lengthenedPeriodOf(const Timeline& timeline, const Target& target)
{
    const auto& replicas = timeline.component(target.source).replicas;
    const auto found = replicas.find(target.name);
    return found == replicas.end() || found->second.lengthenedPeriod == 0s
               ? QString()
               : "; its metrics are costly, so they are scraped every "
                     + formatDuration(found->second.lengthenedPeriod);
}

/// Goes after the pod watch's state, while that does without something.
QString shedOf(const Timeline& timeline)
{
    const auto& pods = timeline.pods;
    return !pods.shed.empty() && pods.shed.back().to == pods.intervals.back().span.to ? "; " + whatIsShed() : QString();
}

SourceStatus frontDoorStatus(const Timeline& timeline)
{
    return statusOf(timeline, Target::apiMetrics(), "get", timeline.run.server + "/metrics",
                    "from " + describeSight(analysis::apiServersIn(timeline, {timeline.end - 1min, timeline.end}))
                        + lengthenedPeriodOf(timeline, Target::apiMetrics()));
}

/// What a replica without an election says of itself.
QString readinessOf(const ComponentState& state, const QString& replica)
{
    const auto found = state.processes.find(replica);
    if (found == state.processes.end() || found->second.readiness.empty())
        return "answers";
    const auto& now = found->second.readiness.back();
    return now.readiness == Readiness::Ready      ? "ready"
           : now.readiness != Readiness::NotReady ? "answers"
           : now.failedChecks.isEmpty()           ? "not ready"
                                                  : "not ready: " + listSome(now.failedChecks);
}

/// Replicas that are all out of reach for one reason are told of once.
void joinHidden(std::vector<SourceStatus>& sources, size_t first, const catalog::Component& component)
{
    const auto replicas = std::span(sources).subspan(first);
    const auto isAlike = [&](const SourceStatus& each) {
        return each.state == State::Absent && each.stateName == replicas.front().stateName;
    };
    if (replicas.size() < 2 || !std::ranges::all_of(replicas, isAlike))
        return;
    QStringList addresses;
    for (const auto& replica : replicas)
        addresses << replica.address;
    auto joined = replicas.front();
    joined.target = {component.source, component.hasFrontDoor() ? "each host" : component.wholeName};
    joined.address = addresses.join(", ");
    sources.resize(first);
    sources.push_back(joined);
}

void addReplicas(std::vector<SourceStatus>& sources, const Timeline& timeline, const catalog::Component& component)
{
    const auto& state = timeline.component(component.source);
    const auto whole = Target::whole(component.source);
    const auto add = [&](const ScrapeRoute& route, const QString& role) {
        const Target target{component.source, route.name};
        sources.push_back(
            statusOf(timeline, target, nameOf(route.kind), route.address, role + lengthenedPeriodOf(timeline, target)));
        sources.back().needsApiServer = route.kind != RouteKind::Url && route.kind != RouteKind::Prometheus;
    };
    if (state.routes.empty() && !timeline.run.looksFor(component.source) && !timeline.health.contains(whole))
        sources.push_back({whole, "none", {}, State::Absent, "off", whyUnseen(timeline, component.source)});
    else if (state.routes.empty())
        sources.push_back(component.hasFrontDoor() && !timeline.run.imported
                              ? frontDoorStatus(timeline)
                              : statusOf(timeline, whole, "none", {}, {}));
    const auto* gap = state.leaderHealth.openGap();
    const bool onlyStandbys = gap != nullptr && gap->cause == GapCause::Standby;
    const size_t first = sources.size();
    for (const auto& route : state.routes) {
        if (route.kind != RouteKind::FrontDoor)
            add(route, !component.hasElection()                           ? readinessOf(state, route.name)
                       : route.name == state.leaderRoute && !onlyStandbys ? "leader"
                                                                          : "standby");
    }
    if (timeline.run.canDoWithout(component.source))
        joinHidden(sources, first, component);
    if (std::ranges::count(state.routes, RouteKind::FrontDoor, &ScrapeRoute::kind) > 0)
        sources.push_back(frontDoorStatus(timeline));
    for (const auto& route : state.otherRoutes) {
        if (timeline.otherSchedulerOf({component.source, route.name}) == nullptr)
            add(route, QString("another %1, which the figures leave out").arg(component.noun));
    }
    if (onlyStandbys)
        sources.push_back({whole, "none", {}, State::Failing, nameOf(gap->cause), detailOf(*gap), nextStepOf(*gap)});
}

void addOtherScheduler(std::vector<SourceStatus>& sources, const Timeline& timeline,
                       const analysis::SchedulerIdentity& scheduler)
{
    const Target whole{Source::Scheduler, scheduler.name};
    if (scheduler.key.isEmpty()) {
        sources.push_back({whole,
                           "none",
                           {},
                           State::Absent,
                           "not-exposed",
                           scheduler.profiles.isEmpty() ? "a scheduler by its Lease's name; no replica was found"
                                                        : "pods name this scheduler; no replica was found"});
        return;
    }
    const auto& state = timeline.otherSchedulers.at(scheduler.key).state;
    const size_t first = sources.size();
    for (const auto& route : state.routes) {
        const bool leads = route.name == state.leaderRoute && state.leaderHealth.isGood();
        auto status = statusOf(timeline, {Source::Scheduler, route.name}, nameOf(route.kind), route.address,
                               leads ? QString("leader of %1; Lease: %2").arg(scheduler.name, describeLease(scheduler))
                                     : "standby of " + scheduler.name);
        status.needsApiServer = route.kind != RouteKind::Url && route.kind != RouteKind::Prometheus;
        if (status.state != State::Ok)
            status.detail.prepend(QString("a replica of %1: ").arg(scheduler.name));
        sources.push_back(status);
    }
    const size_t before = sources.size();
    joinHidden(sources, first, catalog::component(Source::Scheduler));
    if (sources.size() < before)
        sources.back().target = whole;
}

void addPrometheus(std::vector<SourceStatus>& sources, const Timeline& timeline)
{
    const auto store = Target::only(Source::Prometheus);
    if (timeline.health.contains(store))
        sources.push_back(statusOf(timeline, store, "get", {},
                                   timeline.scheduler().routes.empty()
                                       ? "answers"
                                       : "scrapes every " + formatDuration(timeline.scrapeInterval())));
    else if (const auto& service = timeline.prometheusService; !service.isEmpty())
        sources.push_back({store,
                           "none",
                           {},
                           State::Absent,
                           "off",
                           "the cluster has the service " + service,
                           "To take the components' metrics from it, pass --prometheus " + service + '.'});
}

SourceStatus sourceOfRequest(const RequestedMetric& metric, const Timeline& timeline)
{
    using enum RequestStatus::State;
    const auto status = report::statusOf(metric, timeline);
    return {.target = {metric.request.source, metric.request.id()},
            .route = "metric",
            .state = status.state == Waiting                               ? State::Waiting
                     : status.state == Recorded || status.state == Limited ? State::Ok
                                                                           : State::Absent,
            .stateName = report::nameOf(status.state),
            .detail = metric.request.id() + ": " + status.detail,
            .nextStep = status.nextStep,
            .needsApiServer = false,
            .isOfRequest = true};
}

} // namespace

QString SourceStatus::title() const
{
    return isOfRequest ? QString("--metric") : titleOf(target);
}

std::vector<SourceStatus> sourcesOf(const Timeline& timeline)
{
    const auto latest = [&](MetricId id, const QString& name) {
        return timeline.series(id, name).valueAt(timeline.end).value_or(0);
    };
    std::vector<SourceStatus> sources{
        statusOf(timeline, Target::only(Source::ApiServer), "get", timeline.run.server + "/readyz",
                 (timeline.version + " ready in " + formatSeconds(latest(metric::apiProbe, "readyz"))).trimmed())};
    addLeases(sources, timeline);
    for (const auto& component : catalog::components()) {
        addReplicas(sources, timeline, component);
        if (component.source != Source::Scheduler)
            continue;
        for (const auto& scheduler : analysis::otherSchedulersOf(timeline))
            addOtherScheduler(sources, timeline, scheduler);
    }
    addPrometheus(sources, timeline);
    if (timeline.run.podWatch)
        sources.push_back(
            statusOf(timeline, Target::only(Source::Pods), "watch",
                     timeline.run.podStartup ? "pods that do not run yet" : "pods without a node",
                     counted(qint64(latest(metric::backlog, "pending")), "pod") + " pending" + shedOf(timeline)));
    else
        sources.push_back({Target::only(Source::Pods),
                           "none",
                           {},
                           State::Absent,
                           "off",
                           timeline.run.imported ? "an import has none" : "turned off with --no-pod-watch"});
    sources.push_back(statusOf(timeline, Target::only(Source::Nodes), "watch", "nodes",
                               formatNumber(latest(metric::nodes, "ready")) + " of "
                                   + formatNumber(latest(metric::nodes, "total")) + " ready"));
    sources.push_back(statusOf(
        timeline, Target::only(Source::MetricsServer), "get", "nodes.metrics.k8s.io",
        "usage of " + counted(timeline.nodes.usage.empty() ? 0 : timeline.nodes.usage.back().reporting, "node")));
    if (!timeline.run.imported)
        sources.push_back(statusOf(timeline, Target::only(Source::Autoscalers), "watch", "horizontalpodautoscalers",
                                   formatNumber(double(timeline.inactiveAutoscalers.size())) + " unable to scale"));
    for (const auto& metric : timeline.requestedMetrics)
        sources.push_back(sourceOfRequest(metric, timeline));
    return sources;
}

std::optional<SourceStatus> whyUnusable(const Timeline& timeline)
{
    const auto sources = sourcesOf(timeline);
    const auto& api = sources.front();
    const auto viaApi = [](const SourceStatus& source) {
        return source.target.source != Source::ApiServer && source.target.source != Source::Prometheus
               && source.needsApiServer;
    };
    if (std::ranges::any_of(sources, [&](const auto& source) {
            return viaApi(source)
                   && (source.state == State::Ok || (source.state == State::Waiting && api.state != State::Failing));
        }))
        return std::nullopt;
    if (api.state == State::Failing)
        return api;
    // Anyone may ask `/readyz`, so its answer does not make the API server usable if every other request is refused.
    const auto failing = std::ranges::find(sources, State::Failing, &SourceStatus::state);
    return failing == sources.end() ? std::nullopt : std::optional(*failing);
}

} // namespace leaseline::report
