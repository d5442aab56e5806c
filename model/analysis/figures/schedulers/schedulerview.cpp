#include "model/analysis/figures/schedulers/schedulerview.h"

#include "model/catalog/scrapeindex.h"

namespace leaseline::analysis {

namespace {

void addLeadership(Timeline& view, const SchedulerIdentity& scheduler, const Timeline& timeline,
                   std::optional<Instant> firstStarted)
{
    const auto found = timeline.leadership.leases.find(scheduler.lease);
    const bool hasLease = found != timeline.leadership.leases.end();
    auto lease = hasLease ? found->second : LeaseTrack();
    // A scheduler that started during the run had no leader before, so we can't have missed any of its work then.
    const Instant firstLed = lease.terms.empty() ? firstStarted.value_or(Instant()) : lease.terms.front().span.from;
    const bool isNew = firstStarted > Instant() && firstLed >= *firstStarted - fromSeconds(catalog::startTolerance);
    if (isNew) {
        std::vector<Span> spans{{Instant(), firstLed}};
        spans.insert(spans.end(), lease.leaderless.begin(), lease.leaderless.end());
        lease.leaderless = History<Span>(spans);
    }
    if (hasLease || isNew)
        view.leadership.leases[usualSchedulerLease] = lease;
    for (auto change : timeline.leadership.changes) {
        change.lease = change.lease == scheduler.lease ? usualSchedulerLease : "";
        view.leadership.changes.push_back(std::move(change));
    }
}

/// As for the default scheduler, only the leader's queues can tell a pod that a plugin holds from one that waits.
void findHeldPods(const Timeline& view, PodInterval& interval)
{
    const auto pods = view.podsOf(interval);
    const auto scrapes = endingIn(view.scheduling.scrapes, {Instant(), interval.span.to});
    if (!scrapes.empty() && view.scheduler().leaderHealth.wasGoodAt(interval.span.to) && view.run.podSelector.isEmpty())
        interval.held =
            int(std::clamp<double>((scrapes.end() - 1)->held - double(pods.backlog.gated), 0, pods.backlog.waiting));
    else
        interval.maybeHeld = pods.waitingWithClaims.value_or(0);
}

void addOwnPods(Timeline& view, const Timeline& timeline)
{
    auto& pending = view.families[metric::backlog].series[QStringLiteral("pending")];
    for (const auto& ofAll : timeline.pods.intervals) {
        PodInterval interval{.span = ofAll.span, .timed = ofAll.timed, .lagged = ofAll.lagged};
        WaitHistogram waits;
        for (const auto& counts : ofAll.schedulers) {
            if (!view.scheduling.profiles.contains(counts.schedulerName))
                continue;
            interval.schedulers.push_back(counts);
            waits += std::exchange(interval.schedulers.back().waits, {});
            // The peaks of two profiles may not have fallen together, so their sum could be too high.
            interval.peak = std::max({interval.peak, counts.peak.value_or(0), counts.waitingPeak});
        }
        const bool isAlone = interval.schedulers.size() == ofAll.schedulers.size();
        interval.peak = isAlone ? ofAll.peak : std::max(interval.peak, interval.backlog().total());
        view.pods.ownWaits.add(interval.span.to, waits);
        interval.ownWaits = {int(std::min<qint64>(waits.count(), INT_MAX / 4)), waits.longest};
        findHeldPods(view, interval);
        pending.add(interval.span.to, interval.backlog().total());
        view.pods.intervals.push_back(std::move(interval));
    }
}

} // namespace

Timeline viewOf(const SchedulerIdentity& scheduler, const Timeline& timeline)
{
    Timeline view{.run = timeline.run,
                  .clock = timeline.clock,
                  .end = timeline.end,
                  .ended = timeline.ended,
                  .health = timeline.health};
    std::optional<Instant> firstStarted;
    if (const auto found = timeline.otherSchedulers.find(scheduler.key); found != timeline.otherSchedulers.end()) {
        view.components[Source::Scheduler] = found->second.state;
        view.scheduling = found->second.scheduling;
        view.families = found->second.families;
        firstStarted = found->second.firstStarted;
    }
    view.scheduling.profiles = scheduler.profiles;
    view.families[metric::nodes] = timeline.family(metric::nodes);
    addLeadership(view, scheduler, timeline, firstStarted);
    // The pod watch tells of a scheduler only if we know all the names by which pods call for it. Otherwise its
    // leader's metrics are all that there is to ask for.
    const auto& names = timeline.pods.otherNames;
    const auto isFollowed = [&](const QString& name) {
        return names.size() < Pods::mostOtherNames || names.contains(name);
    };
    view.run.podWatch = !timeline.pods.intervals.empty() && !scheduler.profiles.isEmpty()
                        && std::ranges::all_of(scheduler.profiles, isFollowed);
    if (view.run.podWatch)
        addOwnPods(view, timeline);
    return view;
}

bool knowsPendingPeak(const Timeline& view)
{
    return std::ranges::all_of(view.pods.intervals, [](const PodInterval& interval) {
        const auto& all = interval.schedulers;
        return all.empty() || (all.size() == 1 && all.front().peak);
    });
}

std::optional<QString> leaderIn(const Timeline& view, Instant time)
{
    if (const auto* lease = view.schedulerLease(); lease != nullptr && !lease->name.isEmpty())
        return view.leaderAt(time);
    // Without a Lease, we keep no history of who led.
    const auto& state = view.scheduler();
    const auto route = std::ranges::find(state.routes, state.leaderRoute, &ScrapeRoute::name);
    if (route == state.routes.end() || !state.leaderHealth.wasGoodAt(time)
        || (time < view.end && state.routes.size() > 1))
        return std::nullopt;
    return route->aliases.value(0, route->name);
}

} // namespace leaseline::analysis
