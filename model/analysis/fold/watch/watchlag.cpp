#include "model/analysis/fold/watch/watchlag.h"

namespace leaseline::analysis {

namespace {

const Target podWatch = Target::only(Source::Pods);
const Target nodeWatch = Target::only(Source::Nodes);

/// A watch that is working through a backlog is never quiet for this long.
constexpr Duration drainedAfter = 5s;

} // namespace

void WatchLag::noteAlive(const SourceAlive& alive, Instant time)
{
    const auto& target = alive.target;
    if (alive.lateness > longestLagAllowed) {
        fallBehind(target, time - *alive.lateness, Inference::LateHeartbeat);
        // The pod watch's gap ends later, with the interval that contains the late events.
        if (target != podWatch)
            catchUp(target, time);
    } else if (target == podWatch) {
        m_lastNewPodCameLate = m_lastNewPodCameLate && !alive.lateness;
        if (time - std::max(m_lastPodEvent, m_lastCountedBind) > drainedAfter)
            m_binds.forgetUnshown();
    } else if (target.source == Source::Leases && isBehind(target)
               && (alive.lateness || time - m_evidenceAt[target] > drainedAfter)) {
        catchUp(target, time);
    }
}

void WatchLag::noteLeases(const QString& watch, const LeaseDelay& delay, Instant time)
{
    const Target target{Source::Leases, watch};
    if (delay.laggedSince) {
        fallBehind(target, *delay.laggedSince, Inference::LateRenewals);
        markOtherWatchesBehind(*delay.laggedSince);
    }
    if (delay.latest > longestLagAllowed)
        m_evidenceAt[target] = time;
    else if (delay.latest)
        catchUp(target, time);
}

void WatchLag::noteCountedBinds(Span span, Instant asked, double binds)
{
    // The leader counts a bind a moment after making it. A bind that it counts just after our list may be one that the
    // watch will never show.
    const bool wasWatched = (isBehind(podWatch) || m_timeline.healthOf(podWatch).isGood())
                            && m_watchedSince < span.from - longestLagAllowed;
    if (!wasWatched || !m_timeline.run.podSelector.isEmpty() || binds <= 0)
        return;
    m_binds.addCounted({asked, span.to}, binds);
    m_lastCountedBind = span.to;
}

bool WatchLag::isExplainedByCluster(Duration lag, Span interval) const
{
    // A pod gets its creation timestamp before validating webhooks run and etcd stores it, so a slow cluster also makes
    // new pods look late.
    const auto& api = m_timeline.healthOf(Source::ApiServer).gaps();
    const bool wasNotReady = !api.empty() && api.back().status == 500 && api.back().span.to > interval.from - lag;
    return wasNotReady || m_binds.confirmedAt() > interval.from - longestLagAllowed;
}

void WatchLag::checkPodsForLag(const PodsCounted& counted, Instant time)
{
    const Span span{counted.from, time};
    if (m_watchedSince == stillOpen || counted.from - 100ms > m_lastInterval.to) {
        m_watchedSince = counted.from;
        m_binds.forgetUnshown();
    }
    m_lastInterval = span;
    const auto all = m_timeline.podsOf({.schedulers = counted.schedulers}, PodScope::All);
    if (all.created + all.bound > 0)
        m_lastPodEvent = time;

    const bool isOld = counted.worstLag > longestLagAllowed && !isExplainedByCluster(*counted.worstLag, span);
    if (isOld)
        fallBehind(podWatch, time - *counted.worstLag - span.length(), Inference::LatePodCreations);
    if (counted.lastLag || time - m_lastPodEvent > drainedAfter)
        m_lastNewPodCameLate = isOld && counted.lastLag > longestLagAllowed;

    // The binds of all schedulers count, because we learn that a profile is our scheduler's only from the scrape after
    // its first bind.
    m_binds.addShown(time, all.bound);
    m_binds.forgetShownBefore(time - 30s - 2 * m_timeline.scrapeInterval());
    // The watch now shows new pods without delay, so binds that it still has not shown will never come.
    if (counted.lastLag == 0s && isBehind(podWatch) && m_binds.unshownSince() < time - drainedAfter)
        m_binds.forgetUnshown();
    if (const auto since = m_binds.unshownSince(); since && time - *since > longestLagAllowed)
        fallBehind(podWatch, *since - m_timeline.scrapeInterval(), Inference::UnshownBinds);
}

void WatchLag::checkPodsForCatchUp(Instant time)
{
    if (isBehind(podWatch) && !m_lastNewPodCameLate && m_evidenceAt[podWatch] < m_lastInterval.from
        && !leasesLaggedSince(m_lastInterval.from))
        catchUp(podWatch, time);
}

void WatchLag::noteFailure(const SourceFailed& failure)
{
    m_behind.erase(failure.target);
    if (failure.target == podWatch) {
        m_binds.forgetUnshown();
        m_lastNewPodCameLate = false;
        m_watchedSince = stillOpen;
    }
    if (failure.target.source == Source::Leases && failure.cause == GapCause::Lagging)
        markOtherWatchesBehind(failure.since);
}

void WatchLag::tick(Instant time)
{
    if (isBehind(nodeWatch) && !leasesLaggedSince(time))
        catchUp(nodeWatch, time);
}

void WatchLag::forgetAll()
{
    m_behind.clear();
    m_lastNewPodCameLate = false;
}

void WatchLag::fallBehind(const Target& target, Instant since, Inference evidence)
{
    m_evidenceAt[target] = m_timeline.end;
    // A watch that has failed has its gap already.
    if (!m_timeline.healthOf(target).isGood())
        return;
    m_behind.insert(target);
    m_handlers.fellBehind({target, GapCause::Lagging, {std::max(since, Instant())}, evidence});
}

void WatchLag::catchUp(const Target& target, Instant time)
{
    if (m_behind.erase(target) > 0)
        m_handlers.caughtUp(target, time);
}

void WatchLag::markOtherWatchesBehind(Instant since)
{
    for (const auto& target : {podWatch, nodeWatch})
        fallBehind(target, since, Inference::LeasesBehind);
}

bool WatchLag::leasesLaggedSince(Instant time) const
{
    return std::ranges::any_of(m_timeline.health, [&](const auto& each) {
        return each.first.source == Source::Leases && each.second.laggedSince(time);
    });
}

} // namespace leaseline::analysis
