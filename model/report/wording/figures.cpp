#include "model/report/wording/figures.h"

#include "model/base/text.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

/// `p50 4 ms, p99 at least 2 s`.
QString listOf(const Measures& group, std::initializer_list<std::pair<const char*, const char*>> keys,
               QString (*format)(double))
{
    QStringList parts;
    for (const auto& [key, title] : keys) {
        if (group.at(key).value)
            parts << title + (' ' + formatMeasure(group.at(key), format));
    }
    return parts.join(", ");
}

QString latencyText(const Measures& latency)
{
    if (latency.empty())
        return "no attempt was measured";
    return listOf(latency, {{"p50", "p50"}, {"p90", "p90"}, {"p99", "p99"}}, formatSeconds) + " ("
           + counted(qint64(latency.at("count").value.value_or(0)), "attempt") + ')';
}

QString waitText(const Measures& waits)
{
    if (waits.empty())
        return "no wait was measured";
    const double waiting = waits.at("stillWaiting").value.value_or(0);
    return listOf(waits, {{"p50", "p50"}, {"p90", "p90"}, {"p99", "p99"}, {"max", "longest"}}, formatSeconds) + " ("
           + counted(qint64(waits.at("count").value.value_or(0)), "pod")
           + (waiting > 0 ? ", and " + formatNumber(waiting) + " still waiting" : QString()) + ')';
}

QString throughputText(const Measures& rates)
{
    if (rates.empty())
        return "no work was seen";
    const auto steps = listOf(rates, {{"p50", "p50"}, {"p90", "p90"}, {"p99", "p99"}, {"max", "most"}}, formatNumber);
    return "mean " + formatMeasure(rates.at("mean"), formatRate)
           + (steps.isEmpty() ? QString() : "; in 5 s steps, " + steps);
}

QString formatCount(std::optional<double> count)
{
    return formatMeasure(Measure::ifKnown(count), formatNumber);
}

} // namespace

QString schedulingTitle(const Summary& summary)
{
    return summary.fromPodWatch ? "Scheduling" : "Scheduling, by the leader's metrics";
}

std::vector<SourcedFigure> schedulingFigures(const Summary& summary)
{
    const auto ofPods = summary.podSource();
    return {{"Pods bound", formatMeasure(summary.podsBound, formatNumber), ofPods},
            {"Pending pods",
             "peak " + formatMeasure(summary.pendingPeak, formatNumber) + ", at the end "
                 + formatMeasure(summary.pendingLast, formatNumber),
             ofPods},
            {"Throughput", throughputText(summary.throughput), ofPods},
            {"Attempt latency", latencyText(summary.attemptLatency), Source::Scheduler},
            {"Pod wait", waitText(summary.podWait), Source::Pods}};
}

Rows schedulingRows(const Summary& summary)
{
    Rows rows;
    for (const auto& figure : schedulingFigures(summary))
        rows.emplace_back(figure.name, figure.text);
    if (const auto edges = describeEdges(summary); !edges.isEmpty())
        rows.emplace_back("Nearest samples", edges);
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
    const auto& [proof, outages] = summary.elections;
    const Failover* longest = nullptr;
    for (const auto& failover : summary.failovers) {
        if (failover.change.leaderless > (longest != nullptr ? longest->change.leaderless : std::nullopt))
            longest = &failover;
    }

    QStringList parts{summary.failovers.empty() ? proof.isExact() ? "none" : "none seen"
                                                : QString::number(summary.failovers.size())};
    if (longest != nullptr)
        parts << (summary.failovers.size() > 1 ? "the longest left " : "it left ")
                     + qualified(formatDuration(*longest->change.leaderless), longest->leaderlessProof())
                     + " without a leader";
    QStringList open;
    for (const auto& outage : outages)
        open << "no " + shortLeaseName(outage.lease) + " has led for " + formatDuration(outage.length);
    if (!open.isEmpty())
        parts << "at the end " + listSome(open);
    return parts.join("; ") + (proof.isExact() ? QString() : ", but " + proof.reason);
}

QString describeNoFindings(const Summary& summary)
{
    return summary.findingsProof.isExact() ? "none" : "none seen, but " + summary.findingsProof.reason;
}

QString describeEdges(const Summary& summary)
{
    constexpr Duration atTheEdge = 300ms;
    const auto sampled = summary.sampled.find(summary.podSource());
    if (sampled == summary.sampled.end())
        return {};
    QStringList parts;
    for (const auto& [offset, edge] : {std::pair(sampled->second.from - summary.range.from, "start"),
                                       {sampled->second.to - summary.range.to, "end"}}) {
        if (std::chrono::abs(offset) > atTheEdge)
            parts << formatDuration(std::chrono::abs(offset)) + (offset < 0s ? " before" : " after") + " the " + edge;
    }
    return parts.join(", ");
}

QString formatCoverage(double share)
{
    return formatNumber(std::floor(share * 1000) / 10) + '%';
}

QString qualified(const QString& value, const Proof& proof)
{
    return proof.isExact()                            ? value
           : proof.certainty == Certainty::LowerBound ? "at least " + value
                                                      : value + " in the part seen";
}

QString formatMeasure(const Measure& measure, QString (*format)(double))
{
    return measure.value ? qualified(format(*measure.value), measure.proof) : "unknown";
}

QString formatMeasure(const Measures& group, const QString& key, QString (*format)(double))
{
    return formatMeasure(group.empty() ? Measure() : group.at(key), format);
}

QString formatRate(double podsASecond)
{
    return formatNumber(podsASecond) + " pods/s";
}

} // namespace leaseline::report
