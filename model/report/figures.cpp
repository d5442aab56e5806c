#include "model/report/figures.h"

#include "model/analysis/wording.h"
#include "model/base/text.h"

namespace leaseline::report {

using namespace analysis;

namespace {

QString latencyText(const metrics::Histogram& histogram)
{
    QStringList parts;
    for (const auto& [name, share] : quantiles) {
        if (const auto quantile = histogram.quantile(share))
            parts << name + (' ' + formatQuantile(*quantile));
    }
    return parts.isEmpty() ? "no attempt was measured"
                           : parts.join(", ") + " (" + counted(qint64(histogram.count()), "attempt") + ')';
}

QString waitText(const WaitHistogram& waits)
{
    QStringList parts;
    for (const auto& [name, share] : quantiles) {
        if (const auto seconds = waits.quantile(share))
            parts << name + (' ' + formatSeconds(*seconds));
    }
    return parts.isEmpty() ? "no wait was measured"
                           : parts.join(", ") + ", longest " + formatSeconds(toSeconds(waits.longest)) + " ("
                                 + counted(waits.count(), "pod") + ')';
}

} // namespace

QString schedulingTitle(const Summary& summary)
{
    return summary.fromPodWatch ? "Scheduling" : "Scheduling, by the leader's metrics";
}

std::vector<SourcedFigure> schedulingFigures(const Summary& summary)
{
    const auto& rates = summary.throughput;
    const auto ofPods = summary.podSource();
    return {{"Pods bound", describePodsBound(summary), ofPods},
            {"Pending pods",
             "peak " + formatCount(summary.pendingPeak) + ", at the end " + formatCount(summary.pendingLast), ofPods},
            {"Throughput",
             rates ? QString("p50 %1, p90 %2, p99 %3, most %4 pods/s")
                         .arg(formatNumber(rates->p50), formatNumber(rates->p90), formatNumber(rates->p99),
                              formatNumber(rates->max))
                   : "no whole 5 s step with work was seen",
             ofPods},
            {"Attempt latency", latencyText(summary.attemptLatency), Source::Scheduler},
            {"Pod wait", waitText(summary.podWait), Source::Pods}};
}

Rows schedulingRows(const Summary& summary)
{
    Rows rows;
    for (const auto& figure : schedulingFigures(summary))
        rows.emplace_back(figure.name, figure.text);
    return rows;
}

Rows nodeRows(const Summary& summary)
{
    const auto& without = summary.nodesWithoutUsage;
    return {{"Ready", summary.nodesTotal ? formatCount(summary.nodesReady) + " of " + formatCount(summary.nodesTotal)
                                         : "unknown"},
            {"Without usage", !without             ? "unknown"
                              : without->isEmpty() ? "none"
                                                   : listSome(*without, 10)}};
}

Rows coverageRows(const Summary& summary)
{
    Rows rows;
    for (const auto& [source, share] : summary.coverage)
        rows.emplace_back(nameOf(source), formatCoverage(share));
    return rows;
}

QString describeChanges(const Summary& summary)
{
    const bool sawAll = summary.coverage.at(Source::Leases) >= 1;
    std::optional<Duration> longest;
    for (const auto& failover : summary.failovers)
        longest = std::max(longest, failover.change.leaderless);

    QStringList parts{summary.failovers.empty() ? sawAll ? "none" : "none seen"
                                                : QString::number(summary.failovers.size())};
    if (longest)
        parts << (summary.failovers.size() > 1 ? "the longest left " : "it left ") + formatDuration(*longest)
                     + " without a leader";
    if (summary.stillLeaderless)
        parts << "at the end no scheduler has led for " + formatDuration(*summary.stillLeaderless);
    return parts.join("; ") + (sawAll ? "" : ", but the Leases were not always in sight");
}

QString formatCoverage(double share)
{
    return formatNumber(std::floor(share * 1000) / 10) + '%';
}

QString formatCount(std::optional<double> count)
{
    return count ? formatNumber(*count) : "unknown";
}

QString describePodsBound(const Summary& summary)
{
    return (summary.podsBound && !summary.sawEveryPod() ? "at least " : "") + formatCount(summary.podsBound);
}

} // namespace leaseline::report
