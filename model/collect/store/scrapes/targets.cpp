#include "model/collect/store/scrapes/targets.h"

#include "model/catalog/scrapeindex.h"
#include "model/collect/store/client/nativehistogram.h"
#include "model/collect/store/scrapes/schedulerseries.h"

#include <QHostAddress>
#include <QRegularExpression>
#include <QUrl>

namespace leaseline::prometheus {

namespace {

/// A store puts this before the name of a scraped label if it adds a label of the same name.
constexpr QLatin1String renamedPrefix("exported_");
constexpr size_t mostCopies = 512;

bool isSchedulersLabel(QStringView name)
{
    return schedulerSeries().keepsLabel(name) || name == QLatin1StringView(nativeBucketLabel);
}

QStringView withoutRenaming(const QString& label)
{
    return QStringView(label).mid(label.startsWith(renamedPrefix) ? renamedPrefix.size() : 0);
}

QString firstOf(const Labels& labels, std::initializer_list<const char*> names)
{
    for (const char* name : names) {
        if (const auto found = labels.find(name); found != labels.end() && !found->second.isEmpty())
            return found->second;
    }
    return {};
}

/// Prometheus's operator, older charts and OpenTelemetry each have their own names for these labels.
QString podIn(const Labels& labels)
{
    return firstOf(labels, {"pod", "pod_name", "kubernetes_pod_name", "k8s_pod_name"});
}

QString nodeIn(const Labels& labels)
{
    return firstOf(labels, {"node", "nodename", "node_name", "kubernetes_node", "kubernetes_io_hostname",
                            "k8s_node_name", "hostname", "host"});
}

QUrl instanceIn(const Labels& labels)
{
    return {"//" + firstOf(labels, {"instance"})};
}

bool isLocal(const QString& host)
{
    return host.isEmpty() || host == u"localhost" || QHostAddress(host).isLoopback();
}

/// The host, as the Lease would name it. Empty unless a label gives it away.
QString hostIn(const Labels& labels)
{
    const auto pod = podIn(labels);
    // A mirror pod's name ends in its node's, and it holds the Lease under the node's name. Any other pod holds it
    // under its own name, and may share its node.
    if (const auto node = nodeIn(labels); !node.isEmpty())
        return pod.isEmpty() || pod.endsWith(node) ? node : pod;
    static const QRegularExpression mirrorPod("^(?:openshift-)?kube-scheduler-(.+)$");
    if (const auto mirror = mirrorPod.match(pod); mirror.hasMatch())
        return mirror.captured(1);
    const auto host = instanceIn(labels).host();
    return !isLocal(host) && QHostAddress(host).isNull() ? host : QString();
}

/// Copies are named in this order, so that the cluster's own scheduler gets its host's name.
auto namingOrderOf(const Labels& labels)
{
    const auto& scheduler = catalog::component(Source::Scheduler);
    return std::tuple(hostIn(labels).isEmpty(), instanceIn(labels).port() != scheduler.port.usual,
                      !podIn(labels).contains(scheduler.program));
}

Labels storesLabelsOf(const TimeSeries& series)
{
    Labels labels;
    for (const auto& label : series.labels) {
        if (label.first != u"__name__" && !isSchedulersLabel(withoutRenaming(label.first)))
            labels.insert(labels.end(), label);
    }
    return labels;
}

bool hasMoreThan(const Labels& labels, const Labels& fewer)
{
    return labels.size() > fewer.size() && std::ranges::includes(labels, fewer);
}

/// Only the scheduler's own metrics show a scrape of it. Its other endpoints write to `up` and `process_*` too.
std::map<Labels, std::set<WallTime>> scrapeTimesIn(const Answer& answer)
{
    std::map<Labels, std::set<WallTime>> times;
    for (const auto& series : answer.series) {
        if (!isSchedulersOwn(series.name().toUtf8()))
            continue;
        auto& ofCopy = times[storesLabelsOf(series)];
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

} // namespace

metrics::SeriesKey schedulersKeyOf(const TimeSeries& series)
{
    metrics::SeriesKey key{series.name().toUtf8()};
    for (const auto& [label, value] : series.labels) {
        const auto name = withoutRenaming(label);
        if (!isSchedulersLabel(name) || value.isEmpty())
            continue;
        // The renamed label is the scheduler's own, and the other is then the store's.
        if (name.size() < label.size() || !series.labels.contains(renamedPrefix + label))
            key.labels.push_back({name.toUtf8(), value.toUtf8()});
    }
    std::ranges::sort(key.labels, std::less());
    return key;
}

std::map<QString, ScrapeTimes> Targets::scrapeTimesByScheduler(const Answer& answer)
{
    const auto times = scrapeTimesIn(answer);
    const QString startTimeName = newestName(metric::processStart);
    std::map<Labels, const TimeSeries*> startTimes;
    for (const auto& series : answer.series) {
        if (series.name() == startTimeName)
            startTimes[storesLabelsOf(series)] = &series;
    }
    std::multimap<decltype(namingOrderOf({})), Labels> inNamingOrder;
    for (const auto& [labels, ofCopy] : times)
        inNamingOrder.emplace(namingOrderOf(labels), labels);

    std::map<QString, ScrapeTimes> scrapeTimes;
    for (const auto& [order, labels] : inNamingOrder) {
        const auto known = m_copies.find(labels);
        if (known == m_copies.end() && m_copies.size() >= mostCopies)
            continue;
        Copy copy{.seen = *times.at(labels).rbegin()};
        if (const auto start = startTimes.find(labels); start != startTimes.end())
            copy.processStart = start->second->valueAt(copy.seen);
        copy.scheduler = known != m_copies.end() ? known->second.scheduler : nameFor(labels, copy);
        scrapeTimes[copy.scheduler].copies[labels] = times.at(labels);
        m_copies[labels] = copy;
    }
    for (const auto& series : answer.series) {
        if (series.name() != u"up")
            continue;
        const auto labels = storesLabelsOf(series);
        const auto known = m_copies.find(labels);
        scrapeTimes[known != m_copies.end() ? known->second.scheduler : hostFor(labels)].up.push_back(&series);
    }
    return scrapeTimes;
}

QString Targets::hostFor(const Labels& labels) const
{
    if (auto host = hostIn(labels); !host.isEmpty())
        return host;
    // Another job may have the same address, and better labels.
    const auto instance = firstOf(labels, {"instance"});
    const auto twin =
        std::ranges::find(m_copies, instance, [](const auto& known) { return firstOf(known.first, {"instance"}); });
    if (twin != m_copies.end() && !isLocal(instanceIn(labels).host()))
        return twin->second.scheduler;
    return instance.isEmpty() ? "scheduler" : instance;
}

/// The name for a new copy's scheduler: its host's name, unless another process that runs at the same time already has
/// that.
QString Targets::nameFor(const Labels& labels, const Copy& copy) const
{
    const auto isRival = [&](const Copy& other) {
        if (!copy.processStart || !other.processStart)
            return false;
        const auto [older, younger] = std::minmax(*copy.processStart, *other.processStart);
        return younger - older > catalog::startTolerance
               && younger + catalog::startTolerance < toSeconds(std::min(copy.seen, other.seen).time_since_epoch());
    };
    const auto rivalCalled = [&](const QString& name) {
        return std::ranges::find_if(
            m_copies, [&](const auto& known) { return known.second.scheduler == name && isRival(known.second); });
    };
    auto host = hostFor(labels);
    const auto rival = rivalCalled(host);
    if (rival == m_copies.end())
        return host;

    // A second replica of the store has this process too, and its copy must get the same name.
    const auto sameProcess = std::ranges::find_if(m_copies, [&](const auto& known) {
        return known.second.processStart == copy.processStart && hostIn(known.first) == hostIn(labels)
               && instanceIn(known.first) == instanceIn(labels);
    });
    if (sameProcess != m_copies.end())
        return sameProcess->second.scheduler;
    QStringList names{podIn(labels), firstOf(labels, {"instance"})};
    for (const auto& label : labels)
        names << label.second;
    for (const auto& label : rival->first)
        names.removeAll(label.second);
    names.removeIf([&](const QString& name) { return name.isEmpty() || rivalCalled(name) != m_copies.end(); });
    return names.value(0, host + '#' + QString::number(m_copies.size()));
}

std::map<Labels, std::vector<const TimeSeries*>> Targets::seriesByCopy(const Answer& samples) const
{
    std::map<Labels, std::vector<const TimeSeries*>> byCopy;
    std::set<std::pair<const Labels*, QString>> metricsOfCopies;
    std::vector<std::pair<Labels, const TimeSeries*>> withMoreLabels;
    for (const auto& series : samples.series) {
        auto labels = storesLabelsOf(series);
        if (const auto copy = m_copies.find(labels); copy != m_copies.end()) {
            byCopy[labels].push_back(&series);
            metricsOfCopies.emplace(&copy->first, series.name());
        } else {
            withMoreLabels.emplace_back(std::move(labels), &series);
        }
    }
    // The remaining series have extra labels. Usually those are labels of the scheduler's that we don't keep, and the
    // series belongs to the closest copy. But if that copy already has the metric, the series comes from another
    // endpoint.
    for (const auto& [labels, series] : withMoreLabels) {
        const Labels* nearest = nullptr;
        for (const auto& [ofCopy, copy] : m_copies) {
            if (hasMoreThan(labels, ofCopy) && (nearest == nullptr || ofCopy.size() > nearest->size()))
                nearest = &ofCopy;
        }
        if (nearest != nullptr && !metricsOfCopies.contains({nearest, series->name()}))
            byCopy[*nearest].push_back(series);
    }
    return byCopy;
}

void Targets::forgetUnseenSince(WallTime time)
{
    std::erase_if(m_copies, [&](const auto& known) { return known.second.seen < time; });
}

} // namespace leaseline::prometheus
