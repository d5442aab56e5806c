#include "model/report/formats/summaryjson.h"

#include "model/report/formats/componentjson.h"
#include "model/report/formats/etcdjson.h"
#include "model/report/formats/figureobject.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"

#include <QJsonArray>

#include "model/report/formats/causejson.h"
#include "model/report/wording/objectivetext.h"
#include <cmath>

namespace leaseline::report {

using namespace analysis;

namespace {

QJsonObject changeOf(const Failover& failover, const Timeline& timeline, const QString& path,
                     std::map<QString, Proof>& proofs)
{
    const auto& change = failover.change;
    const auto& cold = failover.standbyWasCold;
    FigureObject object(path, proofs,
                        {{"lease", change.lease},
                         {"at", momentToJson(timeline, change.at)},
                         {"kind", nameOf(change.kind)},
                         {"from", change.from},
                         {"to", change.to},
                         {"sinceLastRenewalSeconds", secondsToJson(change.sinceLastRenewal)},
                         {"uncertaintySeconds", secondsToJson(change.uncertainty)},
                         {"byOurClock", change.byOurClock},
                         {"missedRenewals", change.missedRenewals},
                         {"standby", cold ? *cold ? "cold" : "warm" : QJsonValue()}});
    for (const auto& row : allFailoverFigures())
        object.add(row.key, row.compute(failover), row.unit);
    return object.toJson();
}

/// Puts a value at the end of a path, and makes the objects on the way. An object is merged with the one that is there.
void putAt(QJsonObject& json, const QString& path, const QJsonValue& value)
{
    const auto key = path.section('.', 0, 0);
    auto inner = json.value(key).toObject();
    if (key != path) {
        putAt(inner, path.section('.', 1), value);
    } else {
        const auto more = value.toObject();
        for (auto entry = more.begin(); entry != more.end(); ++entry)
            inner.insert(entry.key(), *entry);
    }
    json[key] = inner.isEmpty() ? value : inner;
}

/// A group in which there was nothing to measure is null. `place` is the path of `json` with a dot, or empty at the
/// top.
void addFigures(QJsonObject& json, const QString& place, const std::map<QString, Measure>& figures,
                std::map<QString, Proof>& proofs)
{
    std::map<QString, FigureObject> groups;
    for (const auto& row : allFigures()) {
        if (const auto found = figures.find(row.path); found != figures.end())
            groups.try_emplace(row.group(), place + row.group(), proofs)
                .first->second.add(row.key(), found->second, row.unit, row.isFromBuckets);
        else
            putAt(json, row.group(), QJsonValue());
    }
    for (const auto& [path, object] : groups)
        putAt(json, path, object.toJson(path != u"nodes"));
    if (std::ranges::none_of(groups, [](const auto& each) { return each.first.startsWith(u"podStartup"); }))
        json["podStartup"] = QJsonValue();
}

QJsonValue evidenceToJson(const SchedulerIdentity& scheduler)
{
    switch (scheduler.leaseEvidence) {
    case LeaseEvidence::Flag: return "flag";
    case LeaseEvidence::Holder: return "holder";
    case LeaseEvidence::Name: return "name";
    case LeaseEvidence::Takeover: return "takeover";
    case LeaseEvidence::None: break;
    }
    return scheduler.runsWithoutElection ? "no-election" : "none";
}

QJsonArray otherSchedulersToJson(const Summary& summary, std::map<QString, Proof>& proofs)
{
    const auto unlessEmpty = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    QJsonArray list;
    for (const auto& other : summary.otherSchedulers) {
        const auto& identity = other.identity;
        QJsonArray replicas;
        for (const auto& replica : summary.replicas) {
            if (replica.otherScheduler == identity.name)
                replicas.append(replica.name);
        }
        QJsonObject figures;
        addFigures(figures, QString("otherSchedulers[%1].").arg(list.size()), other.figures, proofs);
        list.append(QJsonObject{{"name", identity.name},
                                {"profiles", QJsonArray::fromStringList(identity.profiles)},
                                {"workload", unlessEmpty(identity.workload)},
                                {"lease", unlessEmpty(identity.lease)},
                                {"leaseEvidence", evidenceToJson(identity)},
                                {"leader", other.leader ? *other.leader : QJsonValue()},
                                {"replicas", identity.key.isEmpty() ? QJsonValue() : replicas},
                                {"coverage", std::floor(other.coverage * 1e4) / 1e4},
                                {"scheduling", figures.value("scheduling")}});
    }
    return list;
}

QJsonArray objectivesToJson(const std::vector<ObjectiveVerdict>& verdicts, const QString& place,
                            std::map<QString, Proof>& proofs)
{
    QJsonArray list;
    for (const auto& verdict : verdicts) {
        const auto basis = basisOf(verdict);
        FigureObject object(place + QString("objectives[%1]").arg(list.size()), proofs,
                            {{"id", verdict.objective->id},
                             {"verdict", nameOf(verdict.outcome)},
                             {"limit", verdict.limit},
                             {"reason", reasonOf(verdict)},
                             {"restsOn", basis.isEmpty() ? QJsonValue() : basis}});
        object.add("value", verdict.value, FigureUnit::Seconds);
        list.append(object.toJson());
    }
    return list;
}

QJsonArray phasesToJson(const Summary& summary, const Timeline& timeline, std::map<QString, Proof>& proofs)
{
    QJsonArray list;
    for (const auto& each : summary.phases) {
        const auto place = QString("phases[%1].").arg(list.size());
        QJsonObject json{{"name", each.phase.name},
                         {"from", momentToJson(timeline, each.phase.span.from)},
                         {"to", momentToJson(timeline, each.phase.span.to)},
                         {"objectives", objectivesToJson(each.objectives, place, proofs)}};
        QJsonObject figures;
        addFigures(figures, place, each.figures, proofs);
        for (const char* group : {"scheduling", "podStartup", "podTime", "apiLatency", "apiAvailability"})
            json[group] = figures.value(group);
        list.append(json);
    }
    return list;
}

void addReplicaAvailability(ProvedJson& proved, const Summary& summary)
{
    QJsonArray list;
    for (const auto& [name, figures] : summary.replicaAvailability) {
        FigureObject object(QString("apiAvailability.replicas[%1]").arg(list.size()), proved.proofs, {{"name", name}});
        for (const auto& [key, measure] : figures)
            object.add(key, measure, findFigure("apiAvailability." + key)->unit);
        list.append(object.toJson());
    }
    if (proved.json.value("apiAvailability").isObject())
        putAt(proved.json, "apiAvailability.replicas", list);
}

QJsonObject rangeOf(const Summary& summary, const Timeline& timeline)
{
    QJsonObject samples;
    for (const auto source : {Source::Pods, Source::Scheduler, Source::ApiServer}) {
        const auto sampled = summary.sampled.find(source);
        samples[nameOf(source)] =
            sampled == summary.sampled.end()
                ? QJsonValue()
                : QJsonObject{{"fromSeconds", secondsToJson(sampled->second.from - summary.range.from)},
                              {"toSeconds", secondsToJson(sampled->second.to - summary.range.to)}};
    }
    return {{"from", momentToJson(timeline, summary.range.from)},
            {"to", momentToJson(timeline, summary.range.to)},
            {"nearestSamples", samples}};
}

} // namespace

QJsonObject toJson(const Summary& summary, const Timeline& timeline)
{
    return toProvedJson(summary, timeline).json;
}

ProvedJson toProvedJson(const Summary& summary, const Timeline& timeline)
{
    ProvedJson proved;
    QJsonArray changes;
    for (const auto& failover : summary.failovers)
        changes.append(
            changeOf(failover, timeline, QString("leadershipChanges[%1]").arg(changes.size()), proved.proofs));
    QJsonArray outages;
    for (const auto& outage : summary.elections.outages) {
        FigureObject object(QString("openOutages[%1]").arg(outages.size()), proved.proofs, {{"lease", outage.lease}});
        object.add("leaderlessSeconds", Measure::of(secondsRoundedUp(outage.length), Proof::atLeast(Why::OutageGoesOn)),
                   FigureUnit::Seconds);
        outages.append(object.toJson());
    }
    QJsonArray incomplete;
    if (!summary.findingsProof.isExact())
        incomplete.append("findings");
    if (!summary.bottlenecksProof.isExact())
        incomplete.append("bottlenecks");
    if (!summary.incidentsProof.isExact())
        incomplete.append("incidents");
    if (!summary.elections.proof.isExact())
        incomplete.append("leadershipChanges");
    QJsonArray findings;
    for (const auto& finding : summary.findings) {
        const auto [title, message, nextStep] = textOf(finding, timeline);
        findings.append(QJsonObject{{"id", finding.id},
                                    {"target", finding.target},
                                    {"from", momentToJson(timeline, finding.span.from)},
                                    {"to", momentToJson(timeline, finding.span.to)},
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
                                {"from", momentToJson(timeline, gap.span.from)},
                                {"to", momentToJson(timeline, gap.span.to)}});
    QJsonArray shed;
    for (const Span each : summary.shed)
        shed.append(QJsonObject{{"source", nameOf(Source::Pods)},
                                {"detail", whatIsShed()},
                                {"from", momentToJson(timeline, each.from)},
                                {"to", momentToJson(timeline, each.to)}});
    QJsonArray marks;
    for (const auto& mark : summary.marks)
        marks.append(QJsonObject{{"at", momentToJson(timeline, mark.time)}, {"text", mark.text}});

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
        {"shed", shed},
        {"findings", findings},
        {"coverage", coverageToJson(summary.coverage)},
        {"nodes", QJsonObject{{"withoutUsage", without ? QJsonArray::fromStringList(*without) : QJsonValue()}}},
        {"marks", marks},
    };
    addComponents(proved, summary, timeline);
    addFigures(proved.json, {}, summary.figures, proved.proofs);
    proved.json["otherSchedulers"] = otherSchedulersToJson(summary, proved.proofs);
    proved.json["objectives"] = objectivesToJson(summary.objectives, {}, proved.proofs);
    proved.json["phases"] = phasesToJson(summary, timeline, proved.proofs);
    addReplicaAvailability(proved, summary);
    addCauses(proved, summary, timeline);
    addEtcd(proved, summary, timeline);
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
