#include "model/analysis/summarytext.h"

#include "model/analysis/wording.h"
#include "model/base/text.h"

#include <cmath>

namespace leaseline::analysis {

namespace {

QString row(const QString& name, const QString& value)
{
    return "  " + name.leftJustified(18) + value + '\n';
}

QString known(std::optional<double> value)
{
    return value ? formatNumber(*value) : "unknown";
}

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

QString schedulingText(const Summary& summary)
{
    const bool isWhole = summary.coverage.at(summary.fromPodWatch ? Source::Pods : Source::Scheduler) >= 1;
    const auto& rates = summary.throughput;
    return QString(summary.fromPodWatch ? "Scheduling\n" : "Scheduling, by the leader's metrics\n")
           + row("Pods bound", (summary.podsBound && !isWhole ? "at least " : "") + known(summary.podsBound))
           + row("Pending pods", "peak " + known(summary.pendingPeak) + ", at the end " + known(summary.pendingLast))
           + row("Throughput", rates ? QString("p50 %1, p90 %2, p99 %3, most %4 pods/s")
                                           .arg(formatNumber(rates->p50), formatNumber(rates->p90),
                                                formatNumber(rates->p99), formatNumber(rates->max))
                                     : "no whole 5 s step with work was seen")
           + row("Attempt latency", latencyText(summary.attemptLatency)) + row("Pod wait", waitText(summary.podWait));
}

QString nodesText(const Summary& summary)
{
    const auto& without = summary.nodesWithoutUsage;
    return "Nodes, at the end\n"
           + row("Ready",
                 summary.nodesTotal ? known(summary.nodesReady) + " of " + known(summary.nodesTotal) : "unknown")
           + row("Without usage", !without             ? "unknown"
                                  : without->isEmpty() ? "none"
                                                       : listSome(*without, 10));
}

} // namespace

QString toText(const Summary& summary, const Timeline& timeline)
{
    QString text = QStringList{timeline.run.context, timeline.version, timeline.run.server}.join(' ').simplified()
                   + '\n' + describeRange(timeline, summary.range) + "\n\nLeadership changes\n";
    const QString indent(12, ' ');
    const auto entry = [&](Instant time, const QString& headline, const QString& explanation) {
        text += "  " + timeOfDay(timeline, time) + "  " + headline + '\n' + indent + explanation + '\n';
    };
    for (const auto& failover : summary.failovers) {
        entry(failover.change.at, headlineOf(failover.change), explanationOf(failover.change));
        if (!isSchedulerLease(failover.change.lease))
            continue;
        text += indent + storyOf(failover) + '\n';
        for (const auto& [name, value] : figuresOf(failover, timeline))
            text += indent + "  " + name.leftJustified(27) + value + '\n';
    }
    if (summary.failovers.empty())
        text += summary.coverage.at(Source::Leases) >= 1 ? "  none\n"
                                                         : "  none seen, but the Leases were not always in sight\n";

    text += "\nFindings\n";
    for (const auto& finding : summary.findings)
        entry(finding.span.from, finding.title + " (" + finding.id + ')',
              finding.message + '\n' + indent + "Next: " + finding.nextStep);
    if (summary.findings.empty())
        text += "  none\n";

    text += '\n' + schedulingText(summary) + '\n' + nodesText(summary) + "\nGaps\n";
    for (const auto& gap : summary.gaps)
        entry(gap.span.from, headlineOf(gap, timeline), nameOf(gap.cause) + ": " + explanationOf(gap, timeline));
    if (summary.gaps.empty())
        text += "  none\n";

    text += "\nCoverage\n";
    for (const auto& [source, share] : summary.coverage)
        text += row(nameOf(source), formatNumber(std::floor(share * 1000) / 10) + '%');
    return text;
}

} // namespace leaseline::analysis
