#include "model/report/formats/componentjson.h"

#include "model/report/formats/figureobject.h"

#include <QJsonArray>

#include <cmath>

namespace leaseline::report {

using namespace analysis;

namespace {

QJsonValue textOrNull(const QString& text)
{
    return text.isEmpty() ? QJsonValue() : text;
}

QJsonObject exitToJson(const std::optional<Exit>& exit, const Timeline& timeline)
{
    return {{"exitedAt", exit && exit->at ? momentToJson(timeline, *exit->at) : QJsonValue()},
            {"reason", exit ? textOrNull(exit->reason) : QJsonValue()},
            {"exitCode", exit && exit->code ? QJsonValue(*exit->code) : QJsonValue()}};
}

QJsonValue unreadyToJson(const ReplicaFigures& replica, const Timeline& timeline)
{
    if (!replica.unready)
        return {};
    QJsonArray spans;
    for (const auto& [span, readiness, failedChecks, refusedSince] : *replica.unready)
        spans.append(QJsonObject{{"from", momentToJson(timeline, span.from)},
                                 {"to", momentToJson(timeline, span.to)},
                                 {"answered", readiness == Readiness::NotReady},
                                 {"failedChecks", QJsonArray::fromStringList(failedChecks)}});
    return spans;
}

QJsonObject replicaToJson(const ReplicaFigures& replica, const Timeline& timeline, const QString& path,
                          std::map<QString, Proof>& proofs)
{
    FigureObject cpu(path + ".cpuCores", proofs);
    cpu.add("mean", replica.cpuMean, FigureUnit::Cores);
    cpu.add("max", replica.cpuMax, FigureUnit::Cores);
    FigureObject memory(path + ".memoryBytes", proofs);
    memory.add("max", replica.memoryMax, FigureUnit::Bytes);
    QJsonArray restarts;
    for (const auto& restart : replica.restarts) {
        auto json = exitToJson(restart.exit, timeline);
        json["at"] = momentToJson(timeline, restart.at);
        restarts.append(json);
    }
    QJsonObject flags;
    for (const auto& flag : replica.flags.value_or(QStringList()))
        flags[flag.section('=', 0, 0)] = flag.section('=', 1);
    const bool isOfOther = !replica.otherScheduler.isEmpty();
    const bool isOfDefault = replica.source == Source::Scheduler && !isOfOther;
    return {{"component", nameOf(replica.source)},
            {"scheduler", textOrNull(isOfDefault ? "default-scheduler" : replica.otherScheduler)},
            {"name", replica.name},
            {"host", textOrNull(isOfOther               ? replica.otherSchedulersHost
                                : replica.isNamedByHost ? replica.name
                                                        : QString())},
            {"version", textOrNull(replica.version)},
            {"flags", replica.flags ? flags : QJsonValue()},
            {"coverage", std::floor(replica.coverage * 1e4) / 1e4},
            {"cpuCores", cpu.toJson()},
            {"memoryBytes", memory.toJson()},
            {"restarts", restarts},
            {"stopped", replica.stopped ? exitToJson(replica.stopped, timeline) : QJsonValue()},
            {"notReady", unreadyToJson(replica, timeline)},
            {"lowerBounds", replica.restartsProof.isExact() ? QJsonArray() : QJsonArray{"restarts"}}};
}

QJsonObject callToJson(const ApiCallFigures& figures, const QString& path, std::map<QString, Proof>& proofs)
{
    QJsonArray responses;
    for (const auto& [code, count] : figures.responses) {
        const QString place = path + QString(".responses[%1].count").arg(responses.size());
        if (const auto& proof = figures.figures.at("count").proof; !proof.isExact())
            proofs[place] = proof;
        responses.append(QJsonObject{{"code", code}, {"count", count}});
    }
    const auto& call = figures.call;
    FigureObject object(path, proofs,
                        {{"verb", call.verb},
                         {"group", call.group},
                         {"resource", call.resource},
                         {"subresource", call.subresource},
                         {"scope", call.scope},
                         {"limitSeconds", figures.limitSeconds ? QJsonValue(*figures.limitSeconds) : QJsonValue()},
                         {"ownCount", std::min(double(figures.own.size()), figures.latency.count())},
                         {"responses", responses}});
    for (const auto& [key, measure] : figures.figures)
        object.add(key, measure, key == u"count" ? FigureUnit::Count : FigureUnit::Seconds, key != u"count");
    return object.toJson();
}

} // namespace

void addComponents(ProvedJson& proved, const Summary& summary, const Timeline& timeline)
{
    QJsonArray replicas;
    for (const auto& replica : summary.replicas)
        replicas.append(
            replicaToJson(replica, timeline, QString("components[%1]").arg(replicas.size()), proved.proofs));
    proved.json["components"] = replicas;

    const auto& [seen, known] = summary.apiServers;
    proved.json["apiServers"] = QJsonObject{{"seen", seen}, {"known", known ? QJsonValue(*known) : QJsonValue()}};
    for (const auto& [key, list] :
         {std::pair("apiCalls", &ApiCallsSummary::calls), {"otherApiCalls", &ApiCallsSummary::otherCalls}}) {
        QJsonArray calls;
        if (summary.apiCalls) {
            for (const auto& call : *summary.apiCalls.*list)
                calls.append(callToJson(call, QString("%1[%2]").arg(key).arg(calls.size()), proved.proofs));
        }
        proved.json[key] = summary.apiCalls ? calls : QJsonValue();
    }
}

} // namespace leaseline::report
