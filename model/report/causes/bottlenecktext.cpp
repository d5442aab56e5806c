#include "model/report/causes/bottlenecktext.h"

#include "model/base/text.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

QString formatRate(double perSecond)
{
    return formatNumber(perSecond < 10 ? perSecond : std::round(perSecond));
}

FindingText textOfAlgorithm(const Bottleneck& bottleneck, const QString& arrivals)
{
    const auto length = formatDuration(bottleneck.span.length());
    const auto rate = formatRate(bottleneck.rate.value_or(0));
    const QString where = bottleneck.subject.isEmpty()
                              ? QString()
                              : ", most of it in " + bottleneck.subject
                                    + (bottleneck.plugin.isEmpty() ? "" : ", by the plugin " + bottleneck.plugin);
    return {
        QString("Scheduling loop full at %1 pods/s for %2").arg(rate, length),
        QString(
            "The scheduling loop was busy all the time for %1, and placed %2 pods a second%3. Each attempt took %4%5.")
            .arg(length, rate, arrivals, formatSeconds(bottleneck.meanSeconds), where),
        "Simplify the pods' affinities and spread constraints, lower percentageOfNodesToScore, or give the scheduler "
        "more CPU."};
}

FindingText textOfFairness(const Bottleneck& bottleneck)
{
    QStringList parts;
    if (bottleneck.rate)
        parts << QString("let %1 requests a second through after a mean wait of %2")
                     .arg(formatRate(*bottleneck.rate), formatSeconds(bottleneck.meanSeconds));
    if (bottleneck.count > 0)
        parts << "rejected " + counted(qint64(bottleneck.count), "request");
    const auto length = formatDuration(bottleneck.span.length());
    return {QString("Priority level %1 was full").arg(bottleneck.target),
            QString("The priority level %1 had no free seat. Within %2 it %3.")
                .arg(bottleneck.target, length, parts.join(", and ")),
            "Raise that level's nominalConcurrencyShares, or the API servers' --max-requests-inflight and "
            "--max-mutating-requests-inflight."};
}

} // namespace

FindingText textOf(const Bottleneck& bottleneck)
{
    using enum Bottleneck::Kind;
    const auto length = formatDuration(bottleneck.span.length());
    const auto rate = formatRate(bottleneck.rate.value_or(0));
    const auto mean = formatSeconds(bottleneck.meanSeconds);
    const auto& target = bottleneck.target;
    const auto& subject = bottleneck.subject;
    const QString arrivals = bottleneck.arrivalRate > 1.1 * bottleneck.rate.value_or(0)
                                 ? ", after " + formatRate(*bottleneck.arrivalRate) + " a second had built a backlog"
                                 : QString();
    switch (bottleneck.kind) {
    case SchedulerClientLimit:
        return {QString("Held at %1 pods/s for %2").arg(rate, length),
                QString("The scheduler's own client rate limit held binds at %1 a second for %2%3. ")
                        .arg(rate, length, arrivals)
                    + (bottleneck.isInferred ? "Its limiter is not recorded: the evidence is that flat rate, with "
                                                   + mean + " for each bind."
                                             : "Each waited " + mean + " in the limiter, on average."),
                "Raise clientConnection.qps and burst in the scheduler's configuration or, if it has no --config, "
                "--kube-api-qps and --kube-api-burst."};
    case ControllerClientLimit:
        return {QString("Controllers held at %1 requests/s for %2").arg(rate, length),
                QString("The controller-manager's own client rate limit held its %1 requests at %2 a second for %3. "
                        "Each waited %4 in the limiter, on average.")
                    .arg(subject, rate, length, mean),
                "Raise the controller-manager's --kube-api-qps and --kube-api-burst."};
    case SchedulerAlgorithm: return textOfAlgorithm(bottleneck, arrivals);
    case ApiFairness: return textOfFairness(bottleneck);
    case AdmissionWebhook:
        return {
            QString("A webhook added %1 to each request").arg(mean),
            QString("The admission webhook %1 took %2 for each request, on average, at %3 requests a second over %4.")
                .arg(target, mean, rate, length),
            "Give that webhook more replicas or CPU, or narrow its rules and selectors so that it sees fewer "
            "requests."};
    case EtcdDisk:
        return {
            "etcd's disk held writes for " + length,
            QString("etcd on %1 was syncing most of the time for %2, at %3 for each WAL fsync where it advises 10 ms.")
                    .arg(subject, length, mean)
                + (bottleneck.rate > 0 ? " Pods were bound at " + rate + " a second." : QString()),
            "Give etcd's --data-dir or --wal-dir a faster disk, which nothing else uses."};
    case ClusterFull:
        return {counted(qint64(bottleneck.count), "pod") + " fitted on no node",
                QString("Up to %1 were unschedulable for %2").arg(counted(qint64(bottleneck.count), "pod"), length)
                    + (subject.isEmpty() ? "." : ". The leading reason was: " + subject + '.'),
                "Add nodes, or lower the pods' requests. If the reason is a taint or an affinity, loosen that."};
    case NodeStart: break;
    }
    return {
        QString("Pods took %1 to start on their nodes").arg(mean),
        QString("For %1, pods got a node sooner than they started on it. That took %2 on average, at %3 pods a second.")
            .arg(length, mean, rate),
        "Look at the slowest pods' events for image pulls, volumes and the network plugin, and at the kubelet's "
        "serializeImagePulls and kubeAPIQPS."};
}

QString describeStartup(const NamedPod& pod, const Timeline& timeline)
{
    return pod.hasStarted ? formatDuration(pod.took) + ", until " + formatMoment(timeline, pod.at)
                          : "not started after " + formatDuration(pod.took) + ", at " + formatMoment(timeline, pod.at)
                                + (pod.isApart ? "; was unschedulable or gated" : "");
}

std::vector<TextTable> podTablesOf(const Summary& summary, const Timeline& timeline)
{
    TextTable reasons{"Why pods fitted on no node",
                      {"Reason", "Pods, at most", "At the end"},
                      {},
                      "A pod counts under each reason that rules out a node for it."};
    for (const auto& each : summary.pendingReasons.value_or(std::vector<ReasonCount>()))
        reasons.rows.push_back(
            {each.reason, formatNumber(each.pods), each.podsAtEnd ? formatNumber(*each.podsAtEnd) : "unknown"});
    TextTable named{"The slowest pods", {"Pod", "Node", "Start-up"}};
    const auto pods = summary.namedPods.value_or(NamedPods());
    for (const auto* list : {&pods.oldest, &pods.slowest}) {
        for (const auto& pod : *list)
            named.rows.push_back({pod.name, pod.node.isEmpty() ? "none" : pod.node, describeStartup(pod, timeline)});
    }
    std::vector tables{reasons, named};
    std::erase_if(tables, [](const TextTable& table) { return table.rows.empty(); });
    return tables;
}

} // namespace leaseline::report
