#include "model/report/status/readings.h"

#include "model/analysis/figures/present.h"
#include "model/analysis/figures/proof/podsource.h"
#include "model/analysis/figures/scheduling.h"
#include "model/base/text.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

namespace {

using namespace analysis;

/// The reading of a source that gives no data now, if that is so.
std::optional<Reading> readingWithoutData(const Timeline& timeline, Source source)
{
    const auto& health = timeline.healthOf(source);
    if (health.isGood())
        return std::nullopt;
    const auto* gap = health.openGap();
    if (gap == nullptr)
        return Reading{.value = "–", .note = "no answer yet"};
    if (gap->cause == GapCause::NotExposed)
        return Reading{.value = "not exposed", .note = detailOf(*gap)};
    return Reading{.value = "no data",
                   .note = labelOf(*gap) + " for " + formatDuration(timeline.end - gap->span.from),
                   .level = source == Source::ApiServer ? Level::Bad : Level::Warning};
}

bool isLate(const LeaseTrack& lease, const Timeline& timeline)
{
    return timeline.end - lease.lastRenewal() > lease.duration / 2;
}

Reading leader(const Timeline& timeline)
{
    const auto* lease = timeline.schedulerLease();
    if (auto reading = readingWithoutData(timeline, Source::Leases)) {
        if (!timeline.scheduler().leaderHealth.isGood())
            return *reading;
        return {.value = timeline.scheduler().leaderRoute,
                .note = "by its own word; Lease unseen",
                .level = Level::Warning};
    }
    if (lease == nullptr || lease->state == LeaseTrack::State::Deleted) {
        if (timeline.scheduler().leaderRoute.isEmpty())
            return {.value = "unknown", .note = "the scheduler has no Lease"};
        return {.value = timeline.scheduler().leaderRoute, .note = "there is no election", .level = Level::Good};
    }
    const auto host = hostOfHolder(lease->holder);
    if (lease->state == LeaseTrack::State::Unconfirmed)
        return {.value = host, .note = "unconfirmed: no renewal seen", .level = Level::Warning};
    if (!lease->isHeld()) {
        const Instant since = lease->leaderless.empty() ? timeline.end : lease->leaderless.back().from;
        return {.value = "no leader", .note = "for " + formatDuration(timeline.end - since), .level = Level::Bad};
    }

    const auto age = timeline.end - lease->lastRenewal();
    QString note = QString("renewed %1 s ago").arg(toSeconds(age), 0, 'f', age < 10s ? 1 : 0);
    if (timeline.scheduler().routes.size() > 1)
        note +=
            " · "
            + counted(std::ranges::count_if(timeline.scheduler().routes,
                                            [&](const ScrapeRoute& route) {
                                                return route.name != timeline.scheduler().leaderRoute
                                                       && timeline.healthOf({Source::Scheduler, route.name}).isGood();
                                            }),
                      "standby");
    return {.value = host, .note = note, .level = isLate(*lease, timeline) ? Level::Warning : Level::Good};
}

Reading latency(const Timeline& timeline)
{
    if (auto reading = readingWithoutData(timeline, Source::Scheduler))
        return *reading;
    const auto recent = recentAttemptsOf(timeline);
    const auto median = recent.latency.quantile(0.5);
    const auto tail = recent.latency.quantile(0.99);
    const QString window = "last " + formatDuration(recent.span.length());
    if (!tail && recent.anyBound)
        return {.value = "no data", .note = "the leader does not report it"};
    if (!median || !tail)
        return {.value = "idle", .note = "none scheduled, " + window};
    return {.value = formatQuantile(*tail),
            .note = "p50 " + formatQuantile(*median) + " · " + window,
            .level = tail->aboveTopBucket ? Level::Warning : Level::Good};
}

Reading pending(const Timeline& timeline)
{
    if (auto reading = readingWithoutData(timeline, podSourceNow(timeline)))
        return *reading;
    const auto known = backlogNow(timeline);
    if (!known)
        return {.value = "no data", .note = "the leader reports no queues"};
    const auto& backlog = *known;
    QStringList parts;
    for (const auto& [count, name] :
         {std::pair(backlog.waiting, "waiting"), {backlog.unschedulable, "unschedulable"}, {backlog.gated, "gated"}}) {
        if (count > 0)
            parts << (count == backlog.total() ? "all" : formatNumber(count)) + ' ' + name;
    }
    const auto* lease = timeline.schedulerLease();
    const bool stuck = backlog.unschedulable > 0
                       || (backlog.waiting > 0 && lease != nullptr && (!lease->isHeld() || isLate(*lease, timeline)));
    return {.value = formatNumber(backlog.total()),
            .note = parts.isEmpty() ? "none without a node" : parts.join(" · "),
            .level = stuck ? Level::Warning : Level::Good};
}

Reading throughput(const Timeline& timeline)
{
    if (auto reading = readingWithoutData(timeline, podSourceNow(timeline)))
        return *reading;
    const auto bound = podsBoundOf(timeline, timeline.whole());
    const QString note = bound.value
                             ? formatMeasure(bound, FigureUnit::Count) + " bound" + (timeline.ended ? "" : " so far")
                             : QString();
    const auto rate = throughputNow(timeline);
    if (!rate)
        return {.value = "–", .note = note};
    return {.value = formatValue(*rate < 10 ? *rate : std::round(*rate), FigureUnit::PodsASecond),
            .note = note,
            .level = *rate > 0 ? Level::Good : Level::Neutral};
}

Reading nodes(const Timeline& timeline)
{
    if (auto reading = readingWithoutData(timeline, Source::Nodes))
        return *reading;
    QStringList unready;
    for (const auto& [name, node] : timeline.nodes.current) {
        if (!node.ready)
            unready << name;
    }
    const auto total = double(timeline.nodes.current.size());
    return {.value = formatNumber(total - double(unready.size())) + " / " + formatNumber(total),
            .note = !unready.isEmpty() ? listSome(unready, 1) + " not ready"
                    : total > 0        ? "all ready"
                                       : "there are none",
            .level = unready.isEmpty() ? Level::Good : Level::Warning};
}

Reading apiServer(const Timeline& timeline)
{
    if (auto reading = readingWithoutData(timeline, Source::ApiServer)) {
        if (const auto* gap = timeline.healthOf(Source::ApiServer).openGap()) {
            reading->value = gap->status == 500 ? "not ready" : labelOf(*gap);
            reading->note = detailOf(*gap);
        }
        return *reading;
    }
    const auto seconds = timeline.series(metric::apiProbe, "readyz").valueAt(timeline.end);
    return {.value = "ready",
            .note = seconds ? "answers in " + formatSeconds(*seconds) : QString(),
            .level = seconds > 1 ? Level::Warning : Level::Good};
}

Reading metricsServer(const Timeline& timeline)
{
    auto reading = readingWithoutData(timeline, Source::MetricsServer);
    if (reading || timeline.nodes.usage.empty())
        return reading.value_or(Reading());
    const auto& usage = timeline.nodes.usage.back();
    if (!usage.missing)
        return {.value = counted(usage.reporting, "node"), .note = "unknown if any are missing"};
    return {.value =
                formatNumber(usage.reporting) + " of " + formatNumber(double(usage.reporting + usage.missing->size())),
            .note = usage.missing->isEmpty() ? "all ready nodes report" : "no data for " + listSome(*usage.missing, 1),
            .level = usage.missing->isEmpty() ? Level::Good : Level::Warning};
}

} // namespace

std::vector<Reading> readingsOf(const Timeline& timeline)
{
    std::vector<Reading> readings;
    for (const auto& [title, read] : {std::pair("Scheduler leader", &leader),
                                      {"Attempt latency p99", &latency},
                                      {"Pending pods", &pending},
                                      {"Throughput", &throughput},
                                      {"Nodes ready", &nodes},
                                      {"API server", &apiServer},
                                      {"metrics-server", &metricsServer}}) {
        readings.push_back(read(timeline));
        readings.back().title = title;
    }
    return readings;
}

} // namespace leaseline::report
