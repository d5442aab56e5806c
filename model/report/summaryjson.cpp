#include "model/report/summaryjson.h"

#include <QJsonArray>

#include <cmath>

namespace leaseline::report {

using namespace analysis;

namespace {

QJsonValue number(std::optional<double> value, double perUnit = 1e9)
{
    return value ? QJsonValue(std::round(*value * perUnit) / perUnit) : QJsonValue();
}

QJsonValue seconds(std::optional<Duration> duration)
{
    return duration ? number(toSeconds(std::chrono::ceil<std::chrono::milliseconds>(*duration)), 1e3) : QJsonValue();
}

QJsonValue moment(const Timeline& timeline, Instant time)
{
    return time == stillOpen ? QJsonValue() : formatRfc3339(timeline.clock.at(time));
}

QJsonValue latencyOf(const metrics::Histogram& histogram)
{
    if (histogram.isEmpty())
        return {};
    QJsonObject json{{"count", histogram.count()}};
    QJsonArray aboveTop;
    for (const auto& [name, share] : quantiles) {
        const auto quantile = histogram.quantile(share).value_or(metrics::Quantile());
        json[name] = number(quantile.value);
        if (quantile.aboveTopBucket)
            aboveTop.append(name);
    }
    json["aboveTopBucket"] = aboveTop;
    return json;
}

QJsonValue waitsOf(const WaitHistogram& waits)
{
    if (waits.buckets.empty())
        return {};
    QJsonObject json{{"count", waits.count()}, {"max", toSeconds(waits.longest)}};
    for (const auto& [name, share] : quantiles)
        json[name] = number(waits.quantile(share), 1e6);
    return json;
}

QJsonObject changeOf(const Failover& failover, const Timeline& timeline)
{
    const auto& change = failover.change;
    const auto& cold = failover.standbyWasCold;
    return {{"lease", change.lease},
            {"at", moment(timeline, change.at)},
            {"kind", nameOf(change.kind)},
            {"from", change.from},
            {"to", change.to},
            {"leaderlessSeconds", seconds(change.leaderless)},
            {"sinceLastRenewalSeconds", seconds(change.sinceLastRenewal)},
            {"uncertaintySeconds", seconds(change.uncertainty)},
            {"byOurClock", change.byOurClock},
            {"missedRenewals", change.missedRenewals},
            {"firstBindSeconds", seconds(failover.firstBind)},
            {"bindStallSeconds", seconds(failover.bindStall)},
            {"backlogPeak", number(failover.backlogPeak)},
            {"drainSeconds", seconds(failover.drain)},
            {"longestWaitSeconds", seconds(failover.longestWait)},
            {"standby", cold ? *cold ? "cold" : "warm" : QJsonValue()},
            {"standbyMemoryBytes", number(failover.standbyMemory, 1)}};
}

QJsonObject schedulingOf(const Summary& summary)
{
    QJsonValue throughput;
    if (const auto& rates = summary.throughput)
        throughput = QJsonObject{{"p50", number(rates->p50, 100)},
                                 {"p90", number(rates->p90, 100)},
                                 {"p99", number(rates->p99, 100)},
                                 {"max", number(rates->max, 100)}};
    return {{"podsBound", number(summary.podsBound, 1)},           {"pendingPeak", number(summary.pendingPeak, 1)},
            {"pendingLast", number(summary.pendingLast, 1)},       {"throughput", throughput},
            {"attemptLatency", latencyOf(summary.attemptLatency)}, {"podWait", waitsOf(summary.podWait)}};
}

} // namespace

QJsonObject toJson(const Summary& summary, const Timeline& timeline)
{
    QJsonArray changes;
    for (const auto& failover : summary.failovers)
        changes.append(changeOf(failover, timeline));
    QJsonArray findings;
    for (const auto& finding : summary.findings)
        findings.append(QJsonObject{{"id", finding.id},
                                    {"target", finding.target},
                                    {"from", moment(timeline, finding.span.from)},
                                    {"to", moment(timeline, finding.span.to)},
                                    {"message", finding.message},
                                    {"nextStep", finding.nextStep},
                                    {"subjects", QJsonArray::fromStringList(finding.subjects)}});
    QJsonArray gaps;
    for (const auto& gap : summary.gaps)
        gaps.append(QJsonObject{{"source", nameOf(gap.target.source)},
                                {"target", gap.target.name},
                                {"cause", nameOf(gap.cause)},
                                {"detail", gap.detail},
                                {"nextStep", gap.nextStep.isEmpty() ? QJsonValue() : gap.nextStep},
                                {"from", moment(timeline, gap.span.from)},
                                {"to", moment(timeline, gap.span.to)}});
    QJsonArray marks;
    for (const auto& mark : summary.marks)
        marks.append(QJsonObject{{"at", moment(timeline, mark.time)}, {"text", mark.text}});

    const auto& without = summary.nodesWithoutUsage;
    return {
        {"schemaVersion", 1},
        {"cluster", QJsonObject{{"context", timeline.run.context},
                                {"podSelector", timeline.run.podSelector},
                                {"server", timeline.run.server},
                                {"version", timeline.version.isEmpty() ? QJsonValue() : timeline.version}}},
        {"range",
         QJsonObject{{"from", moment(timeline, summary.range.from)}, {"to", moment(timeline, summary.range.to)}}},
        {"leadershipChanges", changes},
        {"gaps", gaps},
        {"findings", findings},
        {"scheduling", schedulingOf(summary)},
        {"coverage", coverageToJson(summary.coverage)},
        {"nodes", QJsonObject{{"total", number(summary.nodesTotal, 1)},
                              {"ready", number(summary.nodesReady, 1)},
                              {"withoutUsage", without ? QJsonArray::fromStringList(*without) : QJsonValue()}}},
        {"marks", marks},
    };
}

QJsonObject coverageToJson(const std::map<Source, double>& coverage)
{
    QJsonObject json;
    for (const auto& [source, share] : coverage)
        json[nameOf(source)] = std::floor(share * 1e4) / 1e4;
    return json;
}

} // namespace leaseline::report
