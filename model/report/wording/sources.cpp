#include "model/report/wording/sources.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"

namespace leaseline::analysis {

namespace {

using State = SourceStatus::State;

QString nameOf(SchedulerRoute::Kind kind)
{
    switch (kind) {
    case SchedulerRoute::Kind::PortForward: return "port-forward";
    case SchedulerRoute::Kind::Url: return "url";
    case SchedulerRoute::Kind::ApiServer: return "api-server";
    case SchedulerRoute::Kind::Prometheus: return "prometheus";
    case SchedulerRoute::Kind::Eks: break;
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
            status.lastError = formatMoment(timeline, failure->since) + ": " + failure->detail;
    } else if (health.openGap() != nullptr && failure) {
        status.state = failure->cause == GapCause::NotExposed ? State::Absent : State::Failing;
        status.stateName = nameOf(failure->cause);
        status.detail = failure->detail;
        status.nextStep = failure->nextStep;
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
        for (const auto& [name, lease] : timeline.leases) {
            if (lease.watch == watch && !lease.isGone())
                found << shortLeaseName(name) + (lease.isHeld() ? " on " + hostOfHolder(lease.holder) : " unheld");
        }
        sources.push_back(statusOf(timeline, {Source::Leases, watch}, timeline.run.imported ? "prometheus" : "watch",
                                   "leases in " + watch.section('/', 0, 0),
                                   found.isEmpty() ? "no election Lease" : listSome(found, 4)));
    }
}

void addSchedulers(std::vector<SourceStatus>& sources, const Timeline& timeline)
{
    if (timeline.routes.empty())
        sources.push_back(statusOf(timeline, Target::anyScheduler(), "none", {}, {}));
    const auto* gap = timeline.leaderHealth.openGap();
    const bool onlyStandbys = gap != nullptr && gap->cause == GapCause::Standby;
    for (const auto& route : timeline.routes)
        sources.push_back(statusOf(timeline, {Source::Scheduler, route.name}, nameOf(route.kind), route.address,
                                   route.name == timeline.leaderRoute && !onlyStandbys ? "leader" : "standby"));
    for (const auto& route : timeline.otherRoutes)
        sources.push_back(statusOf(timeline, {Source::Scheduler, route.name}, nameOf(route.kind), route.address,
                                   "another scheduler, which the figures leave out"));
    if (onlyStandbys)
        sources.push_back(
            {Target::anyScheduler(), "none", {}, State::Failing, nameOf(gap->cause), gap->detail, gap->nextStep});

    const auto store = Target::only(Source::Prometheus);
    if (timeline.health.contains(store))
        sources.push_back(statusOf(
            timeline, store, "get", {},
            timeline.routes.empty() ? "answers" : "scrapes every " + formatDuration(timeline.scrapeInterval())));
    else if (const auto& service = timeline.prometheusService; !service.isEmpty())
        sources.push_back({store,
                           "none",
                           {},
                           State::Absent,
                           "off",
                           "the cluster has the service " + service,
                           "To take the schedulers' metrics from it, pass --prometheus " + service + '.'});
}

} // namespace

std::vector<SourceStatus> sourcesOf(const Timeline& timeline)
{
    const auto latest = [&](Metric metric, const QString& name) {
        return timeline.series(metric, name).valueAt(timeline.end).value_or(0);
    };
    std::vector<SourceStatus> sources{
        statusOf(timeline, Target::only(Source::ApiServer), "get", timeline.run.server + "/readyz",
                 (timeline.version + " ready in " + formatSeconds(latest(Metric::ApiLatency, "readyz"))).trimmed())};
    addLeases(sources, timeline);
    addSchedulers(sources, timeline);
    if (timeline.run.podWatch)
        sources.push_back(statusOf(timeline, Target::only(Source::Pods), "watch", "pods without a node",
                                   counted(qint64(latest(Metric::Backlog, "pending")), "pod") + " pending"));
    else
        sources.push_back({Target::only(Source::Pods),
                           "none",
                           {},
                           State::Absent,
                           "off",
                           timeline.run.imported ? "an import has none" : "turned off with --no-pod-watch"});
    sources.push_back(statusOf(timeline, Target::only(Source::Nodes), "watch", "nodes",
                               formatNumber(latest(Metric::Nodes, "ready")) + " of "
                                   + formatNumber(latest(Metric::Nodes, "total")) + " ready"));
    sources.push_back(
        statusOf(timeline, Target::only(Source::MetricsServer), "get", "nodes.metrics.k8s.io",
                 "usage of " + counted(timeline.usage.empty() ? 0 : timeline.usage.back().reporting, "node")));
    if (!timeline.run.imported)
        sources.push_back(statusOf(timeline, Target::only(Source::Autoscalers), "watch", "horizontalpodautoscalers",
                                   formatNumber(double(timeline.inactiveAutoscalers.size())) + " unable to scale"));
    if (timeline.health.contains(Target::apiMetrics()))
        sources.push_back(statusOf(timeline, Target::apiMetrics(), "get", timeline.run.server + "/metrics",
                                   "from " + apiServersInSight(timeline)));
    return sources;
}

std::optional<SourceStatus> whyUnusable(const Timeline& timeline)
{
    const auto sources = sourcesOf(timeline);
    const auto& api = sources.front();
    const auto viaApi = [](const SourceStatus& source) {
        return source.target.source != Source::ApiServer && source.target.source != Source::Prometheus
               && source.route != u"url" && source.route != u"prometheus";
    };
    if (std::ranges::any_of(sources, [&](const auto& source) {
            return viaApi(source)
                   && (source.state == State::Ok || (source.state == State::Waiting && api.state != State::Failing));
        }))
        return std::nullopt;
    if (api.state == State::Failing)
        return api;
    // Anyone may ask whether it is ready. With every other request refused, that is of no use.
    const auto failing = std::ranges::find(sources, State::Failing, &SourceStatus::state);
    return failing == sources.end() ? std::nullopt : std::optional(*failing);
}

} // namespace leaseline::analysis
