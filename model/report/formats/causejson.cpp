#include "model/report/formats/causejson.h"

#include "model/report/causes/bottlenecktext.h"
#include "model/report/causes/incidenttext.h"
#include "model/report/formats/figureobject.h"

#include <QJsonArray>

namespace leaseline::report {

using namespace analysis;

namespace {

QJsonValue roundedOrNull(std::optional<double> value)
{
    return value ? QJsonValue(std::round(*value * 100) / 100) : QJsonValue();
}

QJsonObject bottleneckToJson(const Bottleneck& bottleneck, const Timeline& timeline)
{
    const auto [title, message, nextStep] = textOf(bottleneck);
    return {
        {"id", bottleneckIds.at(size_t(bottleneck.kind))},
        {"target", bottleneck.target},
        {"from", momentToJson(timeline, bottleneck.span.from)},
        {"to", momentToJson(timeline, bottleneck.span.to)},
        {"lengthSeconds", secondsToJson(bottleneck.span.length())},
        {"ratePerSecond", roundedOrNull(bottleneck.rate)},
        {"arrivalsPerSecond", roundedOrNull(bottleneck.arrivalRate)},
        {"meanSeconds", bottleneck.meanSeconds > 0 ? secondsToJson(fromSeconds(bottleneck.meanSeconds)) : QJsonValue()},
        {"message", message},
        {"nextStep", nextStep}};
}

QJsonValue effectToJson(const std::optional<PodEffect>& effect, const QString& path, std::map<QString, Proof>& proofs)
{
    if (!effect)
        return {};
    const auto proof = effect->isPartial ? Proof::atLeast({Why::PartlySeen, {Source::Pods}}) : Proof();
    FigureObject object(path + ".effect", proofs);
    object.add("withoutBindsSeconds", Measure::of(secondsRoundedUp(effect->withoutBinds.value_or(0s)), proof),
               FigureUnit::Seconds);
    object.add("pendingPeak", Measure::of(effect->pendingPeak, proof), FigureUnit::Count);
    object.add("longestWaitSeconds", Measure::of(secondsRoundedUp(effect->longestWait), proof), FigureUnit::Seconds);
    return object.toJson();
}

QJsonObject incidentToJson(const Incident& incident, const Timeline& timeline, const QString& path,
                           std::map<QString, Proof>& proofs)
{
    const auto [title, message, nextStep] = textOf(incident, timeline);
    QJsonArray steps;
    for (const auto& step : incident.steps) {
        const auto text = textOf(step, timeline);
        steps << QJsonObject{{"at", momentToJson(timeline, text.at)},
                             {"kind", text.kind},
                             {"target", text.target},
                             {"message", text.message}};
    }
    const auto namesOf = [](const std::vector<Source>& sources) {
        QJsonArray names;
        for (const auto source : sources)
            names << nameOf(source);
        return names;
    };
    return {
        {"from", momentToJson(timeline, incident.span.from)},
        {"to", momentToJson(timeline, incident.span.to)},
        {"title", title},
        {"cause",
         QJsonObject{{"id", causeIds.at(size_t(incident.cause))}, {"target", incident.target}, {"message", message}}},
        {"steps", steps},
        {"effect", effectToJson(incident.effect, path, proofs)},
        {"ruledOut", namesOf(incident.ruledOut)},
        {"notSeen", namesOf(incident.notSeen)},
        {"nextStep", nextStep}};
}

QJsonArray podsToJson(const std::vector<NamedPod>& pods, const Timeline& timeline)
{
    QJsonArray list;
    for (const auto& pod : pods)
        list << QJsonObject{{"name", pod.name},
                            {"node", pod.node.isEmpty() ? QJsonValue() : pod.node},
                            {"at", momentToJson(timeline, pod.at)},
                            {"tookSeconds", secondsToJson(pod.took)}};
    return list;
}

} // namespace

void addCauses(ProvedJson& proved, const Summary& summary, const Timeline& timeline)
{
    QJsonArray bottlenecks;
    for (const auto& each : summary.bottlenecks)
        bottlenecks << bottleneckToJson(each, timeline);
    QJsonArray incidents;
    for (const auto& each : summary.incidents)
        incidents << incidentToJson(each, timeline, QString("incidents[%1]").arg(incidents.size()), proved.proofs);
    QJsonArray reasons;
    for (const auto& each : summary.pendingReasons.value_or(std::vector<ReasonCount>()))
        reasons << QJsonObject{
            {"reason", each.reason}, {"pods", each.pods}, {"podsAtEnd", roundedOrNull(each.podsAtEnd)}};
    auto& json = proved.json;
    json["bottlenecks"] = bottlenecks;
    json["incidents"] = incidents;
    json["pendingReasons"] = summary.pendingReasons ? reasons : QJsonValue();
    json["slowestPods"] = summary.namedPods ? podsToJson(summary.namedPods->slowest, timeline) : QJsonValue();
    json["oldestPods"] = summary.namedPods ? podsToJson(summary.namedPods->oldest, timeline) : QJsonValue();
}

} // namespace leaseline::report
