#include "model/timeline/timeline.h"

namespace leaseline::analysis {

namespace {

template <typename Map>
const typename Map::mapped_type& findOrEmpty(const Map& map, const typename Map::key_type& key)
{
    static const typename Map::mapped_type empty;
    const auto found = map.find(key);
    return found == map.end() ? empty : found->second;
}

std::vector<Gap> chartedGaps(const Timeline& timeline,
                             const std::function<std::span<const Gap>(const std::vector<Gap>&)>& choose)
{
    std::vector<Gap> gaps;
    for (const auto& [target, health] : timeline.health) {
        // Autoscalers feed one finding and no lane. Their state is among the sources.
        if (target.source != Source::Autoscalers)
            std::ranges::copy(choose(health.gaps()), std::back_inserter(gaps));
    }
    // The leader's other gaps are those of a replica, and are already there.
    std::ranges::copy_if(choose(timeline.leaderHealth.gaps()), std::back_inserter(gaps),
                         [](const Gap& gap) { return gap.cause == GapCause::Standby; });
    std::ranges::stable_sort(gaps, {}, [](const Gap& gap) { return gap.span.from; });
    return gaps;
}

} // namespace

void Family::interrupt()
{
    for (auto& [name, each] : series)
        each.interrupt();
}

void Family::cutAfter(Instant time)
{
    for (auto& [name, each] : series)
        each.cutAfter(time);
    while (!lulls.empty() && lulls.back().span.from >= time)
        lulls.pop_back();
    if (!lulls.empty())
        lulls.back().span.to = std::min(lulls.back().span.to, time);
}

void Family::addLull(Span span, const QString& reason)
{
    if (!lulls.empty() && lulls.back().span.to >= span.from && lulls.back().reason == reason)
        lulls.back().span.to = span.to;
    else
        lulls.push_back({span, reason});
}

void Family::addAll(Span span, const metrics::NamedValues& values, const QString& whenEmpty)
{
    for (auto& [name, each] : series) {
        if (std::ranges::find(values, name, &metrics::NamedValues::value_type::first) == values.end())
            each.interrupt();
    }
    for (const auto& [name, value] : values)
        series[name].addLevel(span.to, value);
    if (values.empty())
        addLull(span, whenEmpty);
}

Backlog PodInterval::backlog() const
{
    Backlog sum;
    for (const auto& scheduler : schedulers)
        sum += scheduler.backlog;
    return sum;
}

qint64 PodInterval::binds() const
{
    qint64 sum = 0;
    for (const auto& scheduler : schedulers) {
        sum += scheduler.replayedBinds;
        for (const auto& burst : scheduler.binds)
            sum += burst.count;
    }
    return sum;
}

PodInterval::Waits PodInterval::waits(PodScope scope) const
{
    if (lagged)
        return {};
    return scope == PodScope::Own
               ? ownWaits
               : Waits{ownWaits.count + otherWaits.count, std::max(ownWaits.longest, otherWaits.longest)};
}

const Family& Timeline::family(Metric metric) const
{
    return findOrEmpty(families, metric);
}

const Series& Timeline::series(Metric metric, const QString& name) const
{
    return findOrEmpty(family(metric).series, name);
}

const Health& Timeline::healthOf(const Target& target) const
{
    return findOrEmpty(health, target);
}

const Health& Timeline::healthOf(Source source) const
{
    if (source == Source::Scheduler)
        return leaderHealth;
    if (source != Source::Leases)
        return healthOf(Target::only(source));
    const auto* lease = schedulerLease();
    return healthOf({source, lease != nullptr ? lease->watch : "kube-system"});
}

const LeaseTrack* Timeline::schedulerLease() const
{
    // Should a cluster have both, the usual one is a leftover.
    static const std::array<QString, 2> names{openShiftLease, usualSchedulerLease};
    for (const auto& name : names) {
        if (const auto found = leases.find(name); found != leases.end())
            return found->second.state != LeaseTrack::State::Abandoned ? &found->second : nullptr;
    }
    return nullptr;
}

Duration Timeline::scrapeInterval() const
{
    const auto slowest = std::ranges::max_element(routes, {}, &SchedulerRoute::interval);
    return slowest != routes.end() && slowest->interval > 0s ? slowest->interval : run.interval;
}

PodTally Timeline::podsOf(const PodInterval& interval, PodScope scope) const
{
    PodTally tally;
    for (const auto& each : interval.schedulers) {
        if (scope == PodScope::Own && !schedulerNames.contains(each.schedulerName))
            continue;
        tally.backlog += each.backlog;
        tally.waitingPeak += each.waitingPeak;
        tally.created += each.created + each.replayedCreated;
        tally.bound += each.replayedBinds;
        for (const auto& burst : each.binds) {
            tally.bound += burst.count;
            tally.lastBind = std::max(tally.lastBind, std::optional(burst.last));
        }
        tally.oldestWait =
            each.oldestWait && tally.oldestWait ? std::max(each.oldestWait, tally.oldestWait) : std::nullopt;
        tally.waitingWithClaims = each.waitingWithClaims && tally.waitingWithClaims
                                      ? std::optional(*each.waitingWithClaims + *tally.waitingWithClaims)
                                      : std::nullopt;
    }
    return tally;
}

std::optional<Instant> Timeline::readySince(const QString& node) const
{
    std::optional<Instant> since;
    for (const auto& state : findOrEmpty(nodeHistory, node))
        since = state.info && state.info->ready ? std::optional(since.value_or(state.from)) : std::nullopt;
    return since;
}

bool Timeline::hasReportedSince(const QString& node, Instant since) const
{
    // An answer that was asked for before the node was Ready does not miss it either.
    return std::any_of(
        std::ranges::upper_bound(usage, since + 1s, {}, &UsageRecord::time), usage.end(),
        [&](const UsageRecord& each) { return each.missing && !std::ranges::binary_search(*each.missing, node); });
}

bool Timeline::lacks(const QString& metric) const
{
    return std::ranges::find(findings, metric, &Finding::target) != findings.end();
}

qsizetype Timeline::apiServersAlive() const
{
    return std::ranges::count_if(apiServerLeases, [this](const auto& entry) {
        return entry.second.state == LeaseTrack::State::Held && end - entry.second.lastRenewal() < 1min;
    });
}

std::vector<Gap> Timeline::gapsIn(Span range) const
{
    return chartedGaps(*this, [&](const std::vector<Gap>& all) {
        return std::span(std::ranges::lower_bound(all, range.from, {}, [](const Gap& gap) { return gap.span.to; }),
                         std::ranges::upper_bound(all, range.to, {}, [](const Gap& gap) { return gap.span.from; }));
    });
}

std::vector<Gap> Timeline::gapsNear(Instant time, qsizetype count) const
{
    return chartedGaps(*this, [&](const std::vector<Gap>& all) {
        const auto taken = std::min<qsizetype>(count, std::ssize(all));
        const qsizetype middle =
            std::ranges::lower_bound(all, time, {}, [](const Gap& gap) { return gap.span.from; }) - all.begin();
        return std::span(all).subspan(size_t(std::clamp<qsizetype>(middle - taken / 2, 0, std::ssize(all) - taken)),
                                      size_t(taken));
    });
}

std::optional<QString> Timeline::leaderAt(Instant time) const
{
    const auto* lease = schedulerLease();
    if (!healthOf(Source::Leases).wasGoodAt(time))
        return std::nullopt;
    if (lease == nullptr)
        return routes.size() == 1 ? std::optional(routes.front().name) : std::nullopt;
    if (const auto* term = lease->termAt(time))
        return term->host;
    const auto stretch = std::ranges::lower_bound(lease->leaderless, time, {}, &Span::to);
    return stretch != lease->leaderless.end() && stretch->from <= time ? std::optional(QString()) : std::nullopt;
}

QString Timeline::routeNameOf(const QString& host) const
{
    const auto* route = routeToHost(routes, host);
    return route != nullptr ? route->name : host;
}

Marks Timeline::marksIn(Span range) const
{
    // A mark reaches the file at once, and observations a moment later, or never if the recorder is killed.
    constexpr Duration unwritten = 30s;
    Marks found;
    for (const auto& mark : marks) {
        if (mark.time <= end + unwritten && range.contains(std::min(mark.time, end)))
            found.push_back({mark.id, std::min(mark.time, end), mark.text});
    }
    return found;
}

std::span<const LeadershipChange> Timeline::changesIn(Span range) const
{
    return {std::ranges::lower_bound(changes, range.from, {}, &LeadershipChange::at),
            std::ranges::upper_bound(changes, range.to, {}, &LeadershipChange::at)};
}

} // namespace leaseline::analysis
