#include "model/report/formats/summaryjson.h"

#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"

#include <QJsonArray>

#include <cmath>

namespace leaseline::report {

using namespace analysis;

namespace {

QJsonValue number(std::optional<double> value, double perUnit = 1e9)
{
    return value ? QJsonValue(std::round(*value * perUnit) / perUnit) : QJsonValue();
}

std::optional<double> inSeconds(std::optional<Duration> duration)
{
    return duration ? std::optional(secondsInJson(*duration)) : std::nullopt;
}

QJsonValue seconds(std::optional<Duration> duration)
{
    return number(inSeconds(duration), 1e3);
}

QJsonValue moment(const Timeline& timeline, Instant time)
{
    return time == stillOpen ? QJsonValue() : formatRfc3339(timeline.clock.at(time));
}

/// Writes figures into JSON objects, and keeps what each proves.
class FigureWriter {
public:
    explicit FigureWriter(std::map<QString, Proof>& proofs)
        : m_proofs(proofs)
    {
    }

    /// `lowerBounds` and `unproved` name the keys beside them whose values are not exact.
    QJsonObject objectOf(const QString& path, const Measures& figures, double perUnit, QJsonObject json = {})
    {
        QJsonArray lowerBounds;
        QJsonArray unproved;
        for (const auto& key : inReadingOrder(figures)) {
            const auto& [value, proof] = figures.at(key);
            json[key] = number(value, perUnit);
            if (proof.isExact())
                continue;
            m_proofs[path + '.' + key] = proof;
            if (value)
                (proof.certainty == Certainty::LowerBound ? lowerBounds : unproved).append(key);
        }
        json["lowerBounds"] = lowerBounds;
        json["unproved"] = unproved;
        return json;
    }

    QJsonValue groupOf(const QString& path, const Measures& figures, double perUnit, const QJsonObject& more = {})
    {
        return figures.empty() ? QJsonValue() : objectOf(path, figures, perUnit, more);
    }

private:
    static QStringList inReadingOrder(const Measures& figures)
    {
        QStringList keys;
        for (const auto& [key, figure] : figures)
            keys << key;
        if (keys.removeOne("max"))
            keys << "max";
        return keys;
    }

    std::map<QString, Proof>& m_proofs;
};

QJsonObject changeOf(const Failover& failover, const Timeline& timeline, const QString& path, FigureWriter& writer)
{
    const auto& change = failover.change;
    const auto& cold = failover.standbyWasCold;
    const auto figure = [&](std::optional<double> value, const Proof& proof = {}) {
        return value                              ? Measure::of(*value, proof)
               : failover.whyNoRecovery.isEmpty() ? Measure()
                                                  : Measure{{}, Proof::none(failover.whyNoRecovery)};
    };
    return writer.objectOf(path,
                           {{"leaderlessSeconds", figure(inSeconds(change.leaderless), failover.leaderlessProof())},
                            {"firstBindSeconds", figure(inSeconds(failover.firstBind))},
                            {"bindStallSeconds", figure(inSeconds(failover.bindStall))},
                            {"backlogPeak", figure(failover.backlogPeak, failover.recoveryProof)},
                            {"drainSeconds", figure(inSeconds(failover.drain))},
                            {"longestWaitSeconds", figure(inSeconds(failover.longestWait), failover.recoveryProof)}},
                           1e3,
                           {{"lease", change.lease},
                            {"at", moment(timeline, change.at)},
                            {"kind", nameOf(change.kind)},
                            {"from", change.from},
                            {"to", change.to},
                            {"sinceLastRenewalSeconds", seconds(change.sinceLastRenewal)},
                            {"uncertaintySeconds", seconds(change.uncertainty)},
                            {"byOurClock", change.byOurClock},
                            {"missedRenewals", change.missedRenewals},
                            {"standby", cold ? *cold ? "cold" : "warm" : QJsonValue()},
                            {"standbyMemoryBytes", number(failover.standbyMemory, 1)}});
}

QJsonObject schedulingOf(const Summary& summary, FigureWriter& writer)
{
    return writer.objectOf(
        "scheduling",
        {{"podsBound", summary.podsBound}, {"pendingPeak", summary.pendingPeak}, {"pendingLast", summary.pendingLast}},
        1,
        {{"throughput", writer.groupOf("scheduling.throughput", summary.throughput, 100)},
         {"attemptLatency", writer.groupOf("scheduling.attemptLatency", summary.attemptLatency, 1e9,
                                           {{"aboveTopBucket", QJsonArray::fromStringList(summary.aboveTopBucket)}})},
         {"podWait", writer.groupOf("scheduling.podWait", summary.podWait, 1e6)}});
}

QJsonObject rangeOf(const Summary& summary, const Timeline& timeline)
{
    QJsonObject samples;
    for (const auto source : {Source::Pods, Source::Scheduler}) {
        const auto sampled = summary.sampled.find(source);
        samples[nameOf(source)] = sampled == summary.sampled.end()
                                      ? QJsonValue()
                                      : QJsonObject{{"fromSeconds", seconds(sampled->second.from - summary.range.from)},
                                                    {"toSeconds", seconds(sampled->second.to - summary.range.to)}};
    }
    return {{"from", moment(timeline, summary.range.from)},
            {"to", moment(timeline, summary.range.to)},
            {"nearestSamples", samples}};
}

} // namespace

double secondsInJson(Duration duration)
{
    return double(std::chrono::ceil<std::chrono::milliseconds>(duration).count()) / 1e3;
}

QJsonObject toJson(const Summary& summary, const Timeline& timeline)
{
    return toProvedJson(summary, timeline).json;
}

ProvedJson toProvedJson(const Summary& summary, const Timeline& timeline)
{
    ProvedJson proved;
    FigureWriter writer(proved.proofs);
    QJsonArray changes;
    for (const auto& failover : summary.failovers)
        changes.append(changeOf(failover, timeline, QString("leadershipChanges[%1]").arg(changes.size()), writer));
    QJsonArray outages;
    for (const auto& outage : summary.elections.outages)
        outages.append(writer.objectOf(
            QString("openOutages[%1]").arg(outages.size()),
            {{"leaderlessSeconds", Measure::of(secondsInJson(outage.length), Proof::atLeast("it has not ended"))}}, 1e3,
            {{"lease", outage.lease}}));
    QJsonArray incomplete;
    if (!summary.findingsProof.isExact())
        incomplete.append("findings");
    if (!summary.elections.proof.isExact())
        incomplete.append("leadershipChanges");
    QJsonArray findings;
    for (const auto& finding : summary.findings) {
        const auto [title, message, nextStep] = textOf(finding, timeline);
        findings.append(QJsonObject{{"id", finding.id},
                                    {"target", finding.target},
                                    {"from", moment(timeline, finding.span.from)},
                                    {"to", moment(timeline, finding.span.to)},
                                    {"message", message},
                                    {"nextStep", nextStep},
                                    {"subjects", QJsonArray::fromStringList(finding.subjects)}});
    }
    QJsonArray gaps;
    for (const auto& gap : summary.gaps)
        gaps.append(QJsonObject{{"source", nameOf(gap.target.source)},
                                {"target", gap.target.name},
                                {"cause", nameOf(gap.cause)},
                                {"detail", detailOf(gap)},
                                {"nextStep", nextStepOf(gap).isEmpty() ? QJsonValue() : nextStepOf(gap)},
                                {"from", moment(timeline, gap.span.from)},
                                {"to", moment(timeline, gap.span.to)}});
    QJsonArray marks;
    for (const auto& mark : summary.marks)
        marks.append(QJsonObject{{"at", moment(timeline, mark.time)}, {"text", mark.text}});

    const auto& without = summary.nodesWithoutUsage;
    proved.json = {
        {"schemaVersion", 1},
        {"cluster", QJsonObject{{"context", timeline.run.context},
                                {"podSelector", timeline.run.podSelector},
                                {"server", timeline.run.server},
                                {"version", timeline.version.isEmpty() ? QJsonValue() : timeline.version}}},
        {"range", rangeOf(summary, timeline)},
        {"lowerBounds", incomplete},
        {"openOutages", outages},
        {"leadershipChanges", changes},
        {"gaps", gaps},
        {"findings", findings},
        {"scheduling", schedulingOf(summary, writer)},
        {"coverage", coverageToJson(summary.coverage)},
        {"nodes", QJsonObject{{"total", number(summary.nodesTotal, 1)},
                              {"ready", number(summary.nodesReady, 1)},
                              {"withoutUsage", without ? QJsonArray::fromStringList(*without) : QJsonValue()}}},
        {"marks", marks},
    };
    return proved;
}

QJsonObject coverageToJson(const std::map<Source, double>& coverage)
{
    QJsonObject json;
    for (const auto& [source, share] : coverage)
        json[nameOf(source)] = std::floor(share * 1e4) / 1e4;
    return json;
}

} // namespace leaseline::report
