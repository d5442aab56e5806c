#include "model/collect/store/scrapes/targets.h"

#include "model/catalog/scrapeindex.h"

namespace leaseline::prometheus {

namespace {

constexpr size_t mostCopies = 512;

QString jobIn(const Labels& labels)
{
    const auto job = labels.find("job");
    return job != labels.end() ? job->second : QString();
}

/// Copies are named in this order, so that the cluster's own replica gets its host's name.
auto namingOrderOf(const Labels& labels, const catalog::Component& component)
{
    return std::tuple(hostIn(labels, component).isEmpty(), portIn(labels) != component.port.usual,
                      !podIn(labels).contains(component.program));
}

bool hasMoreThan(const Labels& labels, const Labels& fewer)
{
    return labels.size() > fewer.size() && std::ranges::includes(labels, fewer);
}

bool isUsualPortOf(const catalog::Component& component, int port)
{
    return std::ranges::count(component.inStores.ports, port) > 0;
}

} // namespace

/// Only a signature shows a scrape of a replica. Its other endpoints write to `up` and `process_*` too.
std::map<Labels, std::set<WallTime>> Targets::scrapeTimesIn(const Answer& answer) const
{
    std::map<Labels, std::set<WallTime>> times;
    for (const auto& series : answer.series) {
        if (!m_series.isSignature(series))
            continue;
        auto& ofCopy = times[m_series.storesLabelsOf(series)];
        for (const auto& sample : series.samples)
            ofCopy.insert(sample.time);
    }
    // A label that a later release adds to a metric makes no new copy.
    std::erase_if(times, [&](const auto& copy) {
        return std::ranges::any_of(times, [&](const auto& other) {
            return hasMoreThan(copy.first, other.first) && std::ranges::includes(other.second, copy.second);
        });
    });
    return times;
}

std::map<QString, ScrapeTimes> Targets::scrapeTimesByReplica(const Answer& answer)
{
    const auto& component = m_series.component();
    const auto times = scrapeTimesIn(answer);
    const QString startTimeName = newestName(metric::processStart);
    std::map<Labels, const TimeSeries*> startTimes;
    for (const auto& series : answer.series) {
        if (series.name() == startTimeName)
            startTimes[m_series.storesLabelsOf(series)] = &series;
    }
    std::multimap<decltype(namingOrderOf({}, component)), Labels> inNamingOrder;
    for (const auto& [labels, ofCopy] : times)
        inNamingOrder.emplace(namingOrderOf(labels, component), labels);

    std::map<QString, ScrapeTimes> scrapeTimes;
    for (const auto& [order, labels] : inNamingOrder) {
        const auto known = m_copies.find(labels);
        if (known == m_copies.end() && m_copies.size() >= mostCopies)
            continue;
        Copy copy{.seen = *times.at(labels).rbegin()};
        const auto start = startTimes.find(labels);
        if (start != startTimes.end())
            copy.processStart = start->second->valueAt(copy.seen);
        copy.replica = known != m_copies.end() ? known->second.replica : nameFor(labels, copy);
        scrapeTimes[copy.replica].copies[labels] = times.at(labels);
        if (start != startTimes.end())
            scrapeTimes[copy.replica].processStarts.insert(*start);
        m_copies[labels] = copy;
    }
    for (const auto& series : answer.series) {
        if (series.name() != u"up" && series.name() != startTimeName)
            continue;
        const auto labels = m_series.storesLabelsOf(series);
        const auto hasFewer = [&](const auto& copy) { return hasMoreThan(labels, copy.first); };
        if (!m_copies.contains(labels) && m_otherTargets.size() < mostCopies && std::ranges::any_of(m_copies, hasFewer))
            m_otherTargets[labels] = series.samples.back().time;
    }
    addUpSeries(answer, scrapeTimes);
    return scrapeTimes;
}

/// A target that has never given a signature may be a replica that is down. In a job that scrapes other programs too,
/// as clusterloader2's does, it is taken for one only if its labels suggest so.
void Targets::addUpSeries(const Answer& answer, std::map<QString, ScrapeTimes>& scrapeTimes)
{
    std::vector<const TimeSeries*> undecided;
    for (const auto& series : answer.series) {
        if (series.name() != u"up")
            continue;
        const auto labels = m_series.storesLabelsOf(series);
        const auto known = m_copies.find(labels);
        if (known != m_copies.end() || looksLikeReplica(labels)) {
            scrapeTimes[known != m_copies.end() ? known->second.replica : hostFor(labels)].up.push_back(&series);
            continue;
        }
        undecided.push_back(&series);
        const bool answers = std::ranges::any_of(series.samples, [](const Sample& up) { return up.value != 0; });
        const auto isItsPort = [port = portIn(labels)](const auto& other) { return isUsualPortOf(other, port); };
        if ((answers && !matchesWhole(jobIn(labels), m_series.inStores().usualJobs))
            || std::ranges::any_of(catalog::components(), isItsPort))
            m_sharedJobs.insert(jobIn(labels));
    }
    for (const auto* series : undecided) {
        if (!m_sharedJobs.contains(jobIn(series->labels)))
            scrapeTimes[hostFor(m_series.storesLabelsOf(*series))].up.push_back(series);
    }
}

bool Targets::looksLikeReplica(const Labels& labels) const
{
    const auto& component = m_series.component();
    const int port = portIn(labels);
    return isUsualPortOf(component, port) || podIn(labels).contains(component.program)
           || std::ranges::any_of(m_copies, [&](const auto& copy) {
                  return port > 0 ? portIn(copy.first) == port : instanceIn(copy.first) == instanceIn(labels);
              });
}

QString Targets::hostFor(const Labels& labels) const
{
    if (auto host = hostIn(labels, m_series.component()); !host.isEmpty())
        return host;
    // Another job may have the same address, and better labels.
    const auto instance = instanceIn(labels);
    const auto twin = std::ranges::find(m_copies, instance, [](const auto& known) { return instanceIn(known.first); });
    if (twin != m_copies.end() && !addressIn(labels).isEmpty())
        return twin->second.replica;
    if (auto host = m_hosts.nameAt(addressIn(labels)); !host.isEmpty())
        return host;
    return instance.isEmpty() ? m_series.component().noun : instance;
}

/// Another job may reach the same process by another way, such as through a Service. Its start time, which has
/// hundredths of a second, gives it away. Returns nothing if no single replica fits.
QString Targets::replicaInAnotherJob(const Labels& labels, const Copy& copy) const
{
    std::set<QString> replicas;
    for (const auto& [otherLabels, other] : m_copies) {
        if (copy.processStart && other.processStart == copy.processStart && jobIn(otherLabels) != jobIn(labels)
            && portIn(otherLabels) != portIn(labels) && podIn(labels).isEmpty())
            replicas.insert(other.replica);
    }
    return replicas.size() == 1 ? *replicas.begin() : QString();
}

/// The name for a new copy's replica: its host's name, unless another process that runs at the same time already has
/// that.
QString Targets::nameFor(const Labels& labels, const Copy& copy) const
{
    if (auto replica = replicaInAnotherJob(labels, copy); !replica.isEmpty())
        return replica;
    const auto isRival = [&](const Copy& other) {
        if (!copy.processStart || !other.processStart)
            return false;
        const auto [older, younger] = std::minmax(*copy.processStart, *other.processStart);
        return younger - older > catalog::startTolerance
               && younger + catalog::startTolerance < toSeconds(std::min(copy.seen, other.seen).time_since_epoch());
    };
    const auto rivalCalled = [&](const QString& name) {
        return std::ranges::find_if(
            m_copies, [&](const auto& known) { return known.second.replica == name && isRival(known.second); });
    };
    auto host = hostFor(labels);
    const auto rival = rivalCalled(host);
    if (rival == m_copies.end())
        return host;

    // A second replica of the store has this process too, and its copy must get the same name.
    const auto& component = m_series.component();
    const auto sameProcess = std::ranges::find_if(m_copies, [&](const auto& known) {
        return known.second.processStart == copy.processStart
               && hostIn(known.first, component) == hostIn(labels, component)
               && instanceIn(known.first) == instanceIn(labels);
    });
    if (sameProcess != m_copies.end())
        return sameProcess->second.replica;
    QStringList names{podIn(labels), instanceIn(labels)};
    for (const auto& label : labels)
        names << label.second;
    for (const auto& label : rival->first)
        names.removeAll(label.second);
    names.removeIf([&](const QString& name) { return name.isEmpty() || rivalCalled(name) != m_copies.end(); });
    return names.value(0, host + '#' + QString::number(m_copies.size()));
}

std::map<Labels, std::vector<const TimeSeries*>> Targets::seriesByCopy(const Answer& samples) const
{
    // A series has its target's labels and its own. So it belongs to the target that has the most of them.
    std::map<Labels, std::vector<const TimeSeries*>> byCopy;
    std::vector<std::pair<const Labels*, std::vector<const TimeSeries*>*>> targets;
    targets.reserve(m_copies.size() + m_otherTargets.size());
    for (const auto& [labels, copy] : m_copies)
        targets.emplace_back(&labels, &byCopy[labels]);
    for (const auto& [labels, seen] : m_otherTargets)
        targets.emplace_back(&labels, nullptr);
    std::ranges::stable_sort(targets, std::greater(), [](const auto& target) { return target.first->size(); });

    for (const auto& series : samples.series) {
        const auto target = std::ranges::find_if(
            targets, [&](const auto& each) { return std::ranges::includes(series.labels, *each.first); });
        if (target != targets.end() && target->second != nullptr)
            target->second->push_back(&series);
    }
    return byCopy;
}

void Targets::forgetUnseenSince(WallTime time)
{
    std::erase_if(m_copies, [&](const auto& known) { return known.second.seen < time; });
    std::erase_if(m_otherTargets, [&](const auto& known) { return known.second < time; });
}

} // namespace leaseline::prometheus
