#include "model/report/formats/summaryjson.h"

#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"

#include <QJsonArray>

#include <cmath>

namespace leaseline::report {

using namespace analysis;

namespace {

QJsonValue number(std::optional<double> value, FigureUnit unit, bool isFromBuckets = false)
{
    const double perUnit = isFromBuckets                     ? 1e9
                           : unit == FigureUnit::Seconds     ? 1e6
                           : unit == FigureUnit::Share       ? 1e4
                           : unit == FigureUnit::PodsASecond ? 100
                                                             : 1;
    return value ? QJsonValue(std::round(*value * perUnit) / perUnit) : QJsonValue();
}

QJsonValue seconds(std::optional<Duration> duration)
{
    return duration ? QJsonValue(secondsRoundedUp(*duration)) : QJsonValue();
}

QJsonValue moment(const Timeline& timeline, Instant time)
{
    return time == stillOpen ? QJsonValue() : formatRfc3339(timeline.clock.at(time));
}

/// A JSON object that holds figures, and says beside them which are not exact.
class FigureObject {
public:
    FigureObject(QString path, std::map<QString, Proof>& proofs, QJsonObject others = {})
        : m_path(std::move(path))
        , m_proofs(proofs)
        , m_json(std::move(others))
    {
    }

    void add(const QString& key, const Measure& measure, FigureUnit unit, bool isFromBuckets = false)
    {
        m_json[key] = number(measure.value, unit, isFromBuckets);
        if (isFromBuckets)
            m_lists["aboveTopBucket"] += measure.isAboveTopBucket ? QStringList(key) : QStringList();
        if (measure.proof.isExact())
            return;
        m_proofs[m_path + '.' + key] = measure.proof;
        if (measure.value)
            m_lists[measure.isLowerBound() ? "lowerBounds" : "unproved"] << key;
    }

    /// `nodes` has the two lists only if they hold anything.
    QJsonObject toJson(bool withEmptyLists = true) const
    {
        auto json = m_json;
        if (withEmptyLists) {
            json.insert("lowerBounds", QJsonArray());
            json.insert("unproved", QJsonArray());
        }
        for (auto [name, keys] : m_lists) {
            keys.sort();
            if (keys.removeOne("max"))
                keys << "max";
            json[name] = QJsonArray::fromStringList(keys);
        }
        return json;
    }

private:
    QString m_path;
    std::map<QString, Proof>& m_proofs;
    QJsonObject m_json;
    std::map<QString, QStringList> m_lists;
};

QJsonObject changeOf(const Failover& failover, const Timeline& timeline, const QString& path,
                     std::map<QString, Proof>& proofs)
{
    const auto& change = failover.change;
    const auto& cold = failover.standbyWasCold;
    FigureObject object(path, proofs,
                        {{"lease", change.lease},
                         {"at", moment(timeline, change.at)},
                         {"kind", nameOf(change.kind)},
                         {"from", change.from},
                         {"to", change.to},
                         {"sinceLastRenewalSeconds", seconds(change.sinceLastRenewal)},
                         {"uncertaintySeconds", seconds(change.uncertainty)},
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

/// A group in which there was nothing to measure is null.
void addFigures(ProvedJson& proved, const Summary& summary)
{
    std::map<QString, FigureObject> groups;
    for (const auto& row : allFigures()) {
        if (const auto found = summary.figures.find(row.path); found != summary.figures.end())
            groups.try_emplace(row.group(), row.group(), proved.proofs)
                .first->second.add(row.key(), found->second, row.unit, row.isFromBuckets);
        else
            putAt(proved.json, row.group(), QJsonValue());
    }
    for (const auto& [path, object] : groups)
        putAt(proved.json, path, object.toJson(path != u"nodes"));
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
        {"coverage", coverageToJson(summary.coverage)},
        {"nodes", QJsonObject{{"withoutUsage", without ? QJsonArray::fromStringList(*without) : QJsonValue()}}},
        {"marks", marks},
    };
    addFigures(proved, summary);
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
