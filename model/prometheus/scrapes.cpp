#include "model/prometheus/scrapes.h"

#include "model/base/text.h"
#include "model/metrics/exposition.h"
#include "model/metrics/processindex.h"
#include "model/metrics/schedulernames.h"

#include <QHostAddress>
#include <QRegularExpression>
#include <QUrl>

namespace leaseline::prometheus {

namespace {

constexpr size_t mostSchedulers = 32;
/// A target that has had no sample for this long has been taken out of the store's configuration.
constexpr Duration forgetAfter = 10min;

/// The host, as the Lease would name it, where a label gives it away.
QString hostOf(const TimeSeries& series)
{
    const auto podName = series.label("pod");
    for (const char* label :
         {"node", "nodename", "node_name", "kubernetes_node", "kubernetes_io_hostname", "hostname", "host"}) {
        // A mirror pod's name ends in its node's. Any other pod calls itself by its own, and may share the node.
        if (const auto host = series.label(label); !host.isEmpty())
            return podName.isEmpty() || podName.endsWith(host) ? host : podName;
    }
    static const QRegularExpression mirrorPod("^(?:openshift-)?kube-scheduler-(.+)$");
    if (const auto pod = mirrorPod.match(podName); pod.hasMatch())
        return pod.captured(1);
    const auto instance = series.label("instance");
    const auto host = QUrl("//" + instance).host();
    if (!host.isEmpty() && host != u"localhost" && QHostAddress(host).isNull())
        return host;
    return instance.isEmpty() ? "scheduler" : instance;
}

QString copyOf(const TimeSeries& series)
{
    QString copy;
    for (const char* label : {"job", "instance", "prometheus_replica", "replica", "__replica__", "receive_replica"})
        copy += series.label(label) + '\n';
    return copy;
}

/// Only the labels that a scheduler gives. The store's own can change in the life of a process.
metrics::SeriesKey keyOf(const TimeSeries& series)
{
    metrics::SeriesKey key{series.name().toUtf8()};
    for (const char* label : {"attempts", "extension_point", "git_version", "le", "name", "plugin", "profile", "queue",
                              "result", "status", "type"}) {
        if (const auto value = series.ownLabel(label); !value.isEmpty())
            key.labels.push_back({label, value.toUtf8()});
    }
    return key;
}

std::vector<WallTime> timesOf(const std::vector<const TimeSeries*>& all)
{
    std::vector<WallTime> times;
    for (const auto* series : all) {
        if (std::ranges::equal(series->samples, times, {}, &Sample::time))
            continue;
        for (const auto& sample : series->samples)
            times.push_back(sample.time);
        std::ranges::sort(times);
        times.erase(std::unique(times.begin(), times.end()), times.end());
    }
    return times;
}

std::optional<double> valueAt(const TimeSeries& series, WallTime time)
{
    const auto sample = std::ranges::lower_bound(series.samples, time, {}, &Sample::time);
    return sample != series.samples.end() && sample->time == time ? std::optional(sample->value) : std::nullopt;
}

using KeyedSeries = std::multimap<metrics::SeriesKey, const TimeSeries*>;

/// Shares the layout of the last scrape if it has the same series.
metrics::Scrape scrapeAt(const KeyedSeries& all, WallTime time, const std::shared_ptr<const metrics::Layout>& last)
{
    std::vector<const metrics::SeriesKey*> keys;
    metrics::Scrape scrape{last};
    for (const auto& [key, series] : all) {
        const auto value = valueAt(*series, time);
        if (value && (keys.empty() || *keys.back() != key)) {
            keys.push_back(&key);
            scrape.values.push_back(*value);
        } else if (value) {
            scrape.values.back() += *value;
        }
    }
    if (!std::ranges::equal(keys, *last, [](const auto* one, const auto& other) { return *one == other; })) {
        auto layout = std::make_shared<metrics::Layout>();
        for (const auto* key : keys)
            layout->push_back(*key);
        scrape.layout = layout;
    }
    return scrape;
}

std::optional<double> startTimeOf(const metrics::Scrape& scrape)
{
    return metrics::Places(*scrape.layout, {metrics::names::startTime}).sum(scrape.values);
}

/// A process never loses a counter, so a store that lacks one has only part of the scrape.
bool lacksACounter(const metrics::Scrape& scrape, const metrics::Scrape& last)
{
    if (scrape.layout == last.layout)
        return false;
    const auto start = startTimeOf(scrape);
    if (start && std::abs(*start - startTimeOf(last).value_or(*start)) > metrics::startTolerance)
        return false;
    return std::ranges::any_of(*last.layout, [&](const metrics::SeriesKey& key) {
        return metrics::names::isCounter(metrics::viewOf(key.name))
               && !std::ranges::binary_search(*scrape.layout, key, std::less());
    });
}

} // namespace

void sortByTime(TimedFacts& facts)
{
    std::ranges::stable_sort(facts, {}, &TimedFact::time);
}

std::map<QString, Scrapes::Share> Scrapes::shareOut(const Answer& answer)
{
    std::map<QString, std::map<QString, std::vector<const TimeSeries*>>> copiesByHost;
    for (const auto& series : answer.series)
        copiesByHost[hostOf(series)][copyOf(series)].push_back(&series);

    std::map<QString, Share> shares;
    for (const auto& [name, copies] : copiesByHost) {
        if (m_schedulers.size() >= mostSchedulers && !m_schedulers.contains(name))
            continue;
        auto& scheduler = m_schedulers[name];
        // The copy that counts stays, until another has gone on for some scrapes without it.
        const auto newestOf = [](const auto& copy) { return timesOf(copy.second).back(); };
        const auto liveliest = std::ranges::max_element(copies, {}, newestOf);
        const auto kept = copies.find(scheduler.copy);
        const auto heard = kept != copies.end() ? std::optional(newestOf(*kept)) : scheduler.beat.last();
        if (!heard || newestOf(*liveliest) > *heard + 3 * scheduler.beat.interval())
            scheduler.copy = liveliest->first;
        if (!copies.contains(scheduler.copy))
            continue;

        Share share{copies.at(scheduler.copy)};
        share.times = timesOf(share.series);
        scheduler.beat.learn(share.times);
        const auto firstNew = std::ranges::upper_bound(share.times, scheduler.beat.last().value_or(WallTime()));
        const auto firstInRun = std::ranges::upper_bound(share.times, m_origin);
        share.times.erase(share.times.begin(), firstInRun > firstNew ? firstInRun - 1 : firstNew);
        if (!share.times.empty())
            shares.emplace(name, std::move(share));
    }
    return shares;
}

std::optional<WallTime> Scrapes::oldestNeeded(const Answer& pulse)
{
    std::optional<WallTime> oldest;
    for (const auto& [name, share] : shareOut(pulse)) {
        auto& beat = m_schedulers.at(name).beat;
        // One that fell silent long before the run is no part of it.
        if (share.times.back() + 3 * beat.interval() + 15s < m_origin)
            beat.note(share.times.back());
        else
            oldest = std::min(oldest.value_or(WallTime::max()), share.times.front());
    }
    return oldest;
}

TimedFacts Scrapes::take(const Answer& samples, WallTime until)
{
    TimedFacts facts;
    for (const auto& [name, share] : shareOut(samples))
        takeShare(name, share, !samples.partial.isEmpty(), facts);

    for (const auto& route : std::vector(m_routes)) {
        auto& scheduler = m_schedulers.at(route.name);
        if (until > scheduler.beat.overdue() && !std::exchange(scheduler.isSilent, true))
            facts.push_back({instantOf(scheduler.beat.overdue()), silenceOf(route.name)});
    }
    const auto forgotten = std::erase_if(m_schedulers, [&](const auto& entry) {
        return entry.second.beat.last() && until - forgetAfter > entry.second.beat.overdue();
    });
    if (forgotten > 0)
        updateRoutes(instantOf(until), facts);
    sortByTime(facts);
    return facts;
}

void Scrapes::takeShare(const QString& name, const Share& share, bool isPartial, TimedFacts& facts)
{
    auto& scheduler = m_schedulers.at(name);
    const TimeSeries* up = nullptr;
    KeyedSeries keyed;
    for (const auto* series : share.series) {
        if (series->name() == u"up")
            up = series;
        else if (keyed.size() < metrics::seriesLimit)
            keyed.emplace(keyOf(*series), series);
    }

    const Target target{Source::Scheduler, name};
    for (const auto time : share.times) {
        const Instant instant = instantOf(time);
        if (time > scheduler.beat.overdue() && !scheduler.isSilent && instant > Instant())
            facts.push_back({instantOf(scheduler.beat.overdue()), silenceOf(name)});
        scheduler.beat.note(time);
        scheduler.isSilent = false;
        scheduler.isRoute = true;
        updateRoutes(instant, facts);

        auto scrape = scrapeAt(keyed, time, scheduler.last.layout);
        // Series that a baseline lacks would later count from zero. Those that stay away were dropped on purpose.
        const bool lacksSome = lacksACounter(scrape, scheduler.last);
        const bool isTorn =
            isPartial ? lacksSome || scheduler.last.values.empty() : lacksSome && scheduler.tornInARow < 3;
        const bool isScheduler =
            std::ranges::any_of(*scrape.layout, [](const auto& key) { return key.name.startsWith("scheduler_"); });
        if (up != nullptr && valueAt(*up, time) == 0) {
            facts.push_back(
                {instant, SourceFailed{target, GapCause::Unreachable, "Prometheus could not scrape it: up is 0",
                                       "The store's page of targets has the reason. If it never works, check the "
                                       "scheduler's --bind-address.",
                                       instant}});
        } else if (isTorn && (isPartial || isScheduler)) {
            ++scheduler.tornInARow;
            facts.push_back(
                {instant, SourceFailed{target, GapCause::Malformed, "Prometheus may have given only part of its series",
                                       "Mend the store. If it is fed by remote write, raise --prometheus-delay.",
                                       instant, 0, true}});
        } else if (!isScheduler) {
            facts.push_back({instant, SourceFailed{target, GapCause::Empty,
                                                   "Prometheus scraped it, and has no scheduler metrics of it",
                                                   "Check the store's relabelling rules for this job.", instant}});
        } else {
            scheduler.last = scrape;
            scheduler.tornInARow = 0;
            // A Date header is rounded down, and its reader adds half a second.
            facts.push_back({instant, SchedulerScraped{name, instant, time - 500ms, std::move(scrape)}});
        }
    }
}

SourceFailed Scrapes::silenceOf(const QString& name) const
{
    const auto& beat = m_schedulers.at(name).beat;
    return {{Source::Scheduler, name},
            GapCause::Empty,
            "Prometheus has no sample of it, though it scrapes every " + formatDuration(beat.interval()),
            "The store was down, or lost the target. If its samples only come late, raise --prometheus-delay.",
            instantOf(*beat.last() + beat.interval()),
            0,
            true};
}

void Scrapes::updateRoutes(Instant time, TimedFacts& facts)
{
    std::vector<SchedulerRoute> routes;
    for (const auto& [name, scheduler] : m_schedulers) {
        if (scheduler.isRoute)
            routes.push_back({.name = name,
                              .kind = SchedulerRoute::Kind::Prometheus,
                              .address = m_address,
                              .isHost = true,
                              .interval = scheduler.beat.isKnown() ? scheduler.beat.interval() : 0s});
    }
    if (std::exchange(m_routes, routes) == routes)
        return;
    // The schedulers are taken one after the other, so this list replaces one that the same answer gave.
    const auto earlier = std::ranges::find_if(
        facts, [](const TimedFact& each) { return std::holds_alternative<SchedulersFound>(each.fact); });
    if (earlier != facts.end()) {
        time = std::min(time, earlier->time);
        facts.erase(earlier);
    }
    facts.insert(facts.begin(), {time, SchedulersFound{routes}});
}

std::optional<Duration> Scrapes::interval() const
{
    std::optional<Duration> shortest;
    for (const auto& [name, scheduler] : m_schedulers) {
        if (scheduler.beat.isKnown())
            shortest = std::min(shortest.value_or(Duration::max()), scheduler.beat.interval());
    }
    return shortest;
}

} // namespace leaseline::prometheus
