#include "model/analysis/fold/schedulinganalysis.h"

#include "model/analysis/fold/watch/leasepairing.h"

namespace leaseline::analysis {

namespace {

void countQueues(ScrapeInterval& interval, const ReplicaScrape& current)
{
    for (const auto& [queue, pods] : current.index.sums(metric::queues, current.values())) {
        interval.pending = interval.pending.value_or(0) + pods;
        if (queue == u"active" || queue == u"backoff")
            interval.waiting += pods;
        else
            (queue == u"unschedulable" ? interval.unschedulable : interval.held) += float(pods);
    }
    const auto assumed = current.index.sum(metric::schedulerCache, current.values(), QStringLiteral("assumed_pods"));
    if (assumed && interval.pending) {
        interval.assumed = float(*assumed);
        *interval.pending += *assumed;
    }
}

double totalOf(const metrics::NamedValues& totals, const QString& name = {})
{
    const auto found = std::ranges::find(totals, name, &metrics::NamedValues::value_type::first);
    return found != totals.end() ? found->second : 0;
}

/// Among those whose names start so, and without that start.
QString largestOf(const metrics::NamedValues& totals, const QString& prefix = {})
{
    metrics::NamedValues::value_type largest;
    for (const auto& each : totals) {
        if (each.first.startsWith(prefix) && each.second > largest.second)
            largest = each;
    }
    return largest.first.mid(prefix.size());
}

void addTimes(ScrapeInterval& interval, History<BusyLoop>& busyLoops, const ReplicaScrape& current)
{
    const auto& index = current.index;
    const auto increase = current.increase();
    auto points = index.totals(metric::extensionPoints, increase);
    interval.binding = float(totalOf(points, QStringLiteral("Bind")));
    interval.choosing = float(totalOf(index.totals(metric::algorithmLatency, increase)));
    if (index.has(metric::schedulerLimiter) && !current.sharesProcess)
        // Events are POSTed too, through a limiter of their own.
        interval.inLimiter = std::min(
            interval.binding, float(totalOf(index.totals(metric::schedulerLimiter, increase), QStringLiteral("POST"))));
    std::erase_if(points, [](const auto& point) { return !catalog::isInSchedulingLoop(point.first); });
    for (const auto& [point, seconds] : points)
        interval.inLoop += float(seconds);
    interval.inLoop = std::max(interval.inLoop, interval.choosing);
    if (interval.inLoop < toSeconds(interval.span.length()) / 2 || !current.leads)
        return;
    const auto point = largestOf(points);
    busyLoops.push_back({interval.span, point, largestOf(index.totals(metric::pluginTime, increase), point + '/')});
}

} // namespace

const QStringList& SchedulingAnalysis::profilesIn(const Scraped& scraped)
{
    auto& [layout, profiles] = m_profiles[scraped.target.name];
    if (std::exchange(layout, scraped.scrape.layout) != scraped.scrape.layout)
        profiles = metrics::valuesOfLabel(*layout, "profile");
    return profiles;
}

bool SchedulingAnalysis::isOfOtherScheduler(const Scraped& scraped)
{
    const auto& route = scraped.target.name;
    const auto& profiles = profilesIn(scraped);
    const auto isOurs = [this](const QString& profile) { return m_scheduling.profiles.contains(profile); };
    const auto& routes = m_timeline.scheduler().routes;
    if (const auto found = std::ranges::find(routes, route, &ScrapeRoute::name);
        found != routes.end() && holdsAnotherLease(*found, m_timeline))
        return true;
    if (profiles.isEmpty() || std::ranges::any_of(profiles, isOurs))
        return false;
    const auto* lease = m_timeline.schedulerLease();
    const auto wasOnRoute = [&](const Term& term) { return m_timeline.routeNameOf(term.host) == route; };
    if (lease != nullptr && std::ranges::any_of(lease->terms, wasOnRoute))
        return false;
    // Without the Lease's word, a new leader's first pods may just be of a profile that the old one never served.
    return std::ranges::any_of(m_timeline.scheduler().replicas, [&](const auto& other) {
        return other.first != route && other.second.claimsToLead
               && m_timeline.healthOf({Source::Scheduler, other.first}).isGood();
    });
}

std::optional<double> SchedulingAnalysis::add(const ReplicaScrape& current)
{
    for (const auto& profile : profilesIn(current.scraped)) {
        if (!m_scheduling.profiles.contains(profile))
            m_scheduling.profiles << profile;
    }
    ScrapeInterval interval{.span = current.span, .timed = current.timed, .hasRate = current.hasRate};
    if (current.hasIncrease)
        countIncrease(interval, current);
    if (current.leads)
        countQueues(interval, current);
    if (current.leads || interval.bound > 0)
        m_scheduling.scrapes.push_back(interval);
    // Before 1.19 the latency histogram counts failed binds too, so only the counter is a witness of binds.
    return current.timed ? current.index.sum(metric::attempts, current.increase(), QStringLiteral("scheduled"))
                         : std::nullopt;
}

void SchedulingAnalysis::countIncrease(ScrapeInterval& interval, const ReplicaScrape& current)
{
    const auto& index = current.index;
    const auto increase = current.increase();
    const Instant time = current.span.to;
    interval.bound = index.sums(metric::leaderThroughput, increase).front().second;
    interval.refused = float(index.sum(metric::attempts, increase, QStringLiteral("unschedulable")).value_or(0));
    interval.errors = float(index.sum(metric::attempts, increase, QStringLiteral("error")).value_or(0));
    addTimes(interval, m_scheduling.busyLoops, current);
    m_scheduling.attempts.add(time, interval.timed ? timedAttempts : untimedAttempts,
                              index.histogram(metric::attemptLatency, increase));

    for (const auto phase : {metric::algorithmLatency, metric::podLatency, metric::preemptionLatency}) {
        if (const auto histogram = index.histogram(phase, increase); !histogram.isEmpty())
            m_scheduling.phases.add(time, phase.toString(), histogram);
    }
    for (const auto& point : index.bucketsOf(metric::extensionPoints).groups())
        m_scheduling.phases.add(time, point, index.histogram(metric::extensionPoints, increase, point));
}

} // namespace leaseline::analysis
