#include "model/base/text.h"
#include "model/report/runreport/sections.h"
#include "model/report/status/tiles.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/objectivetext.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

#include <QRegularExpression>

namespace leaseline::report {

using namespace analysis;

namespace {

constexpr size_t mostLimitsTold = 3;
constexpr size_t mostBreakagesTold = 3;

QStringList rowOf(const Verdict& verdict)
{
    static const QRegularExpression filter(R"(\[(\w+=[^\]]*)\])");
    auto named = titleAndUnitOf(QString(verdict.path).remove(filter));
    if (const auto found = filter.match(verdict.path); named && found.hasMatch())
        named->first += ", with " + found.captured(1);
    const auto format = [&](const QJsonValue& value) {
        return value.isNull()              ? "unknown"
               : named && value.isDouble() ? formatValue(value.toDouble(), named->second)
                                           : value.toVariant().toString();
    };
    static const std::map<QString, const char*> words{{"<", "under "},     {"<=", "at most "}, {">", "over "},
                                                      {">=", "at least "}, {"==", ""},         {"!=", "not "}};
    const auto& figure = verdict.figure;
    const auto& doubt = verdict.baseline && figure.proof.isExact() ? verdict.baseline->proof : figure.proof;
    const QString basis = verdict.baseline ? "required: " + verdict.requirement.section(verdict.relation, -1).trimmed()
                                           : "a requirement of the author's";
    return {named ? named->first : verdict.path,
            figure.value.isNull() ? "nothing" : qualified(format(figure.value), figure.proof),
            verdict.limit.isNull() ? "unknown" : words.at(verdict.relation) + format(verdict.limit),
            verdict.holds || verdict.isDisproved() || doubt.isExact() ? basis : textOf(doubt.reason),
            verdict.holds           ? "met"
            : verdict.isDisproved() ? "missed"
                                    : "unknown"};
}

/// `No: 2 of 4 were missed.`
Document::Paragraph answerTo(const Document::Table& verdicts)
{
    const auto count = [&](Level level) {
        return qsizetype(std::ranges::count(verdicts.levels, level, [](const auto& each) { return each.second; }));
    };
    const auto all = std::ssize(verdicts.rows);
    const auto missed = count(Level::Bad);
    const auto unknown = count(Level::Neutral);
    if (missed + unknown == 0)
        return {.text = QString("All %1 were met.").arg(all), .lead = "Yes."};
    if (missed == 0)
        return {.text =
                    QString("The data can't decide %1 of the %2, and shows none to be missed.").arg(unknown).arg(all),
                .lead = "Not known."};
    return {.text = QString("%1 of the %2 %3 missed").arg(missed).arg(all).arg(missed == 1 ? "was" : "were")
                    + (unknown > 0 ? QString(", and the data can't decide %1 more.").arg(unknown) : "."),
            .lead = "No."};
}

/// The stage in which a pod spent most of its time, if one stands out.
QString describeStages(const std::vector<PodStage>& stages)
{
    double total = 0;
    for (const auto& stage : stages)
        total += stage.seconds;
    const auto longest = std::ranges::max_element(stages, {}, &PodStage::seconds);
    if (stages.size() < 2 || longest->isTheRest || longest->seconds <= total / 2)
        return {};
    return QString(" Of a pod's time, %2% went to \"%1\".")
        .arg(longest->name, formatNumber(std::round(100 * longest->seconds / total)));
}

QString reachOf(const Happening& incident, const Draft& draft)
{
    const auto range = draft.summary.range;
    if (incident.span.from < range.from || incident.span.to > range.to)
        return " It reaches beyond this report's range, and is told whole.";
    return incident.goesOn ? " It had not ended when the recording did." : "";
}

Document::Paragraph noneFound(const QString& what, const Proof& proof)
{
    if (proof.isExact())
        return {.text = "There was no " + what + '.', .lead = "Nothing."};
    return {.text = QString("No %1 was seen, but %2.").arg(what, textOf(proof.reason)),
            .lead = "Nothing that was seen."};
}

} // namespace

void addVerdicts(const Draft& draft, const std::vector<Verdict>& verdicts)
{
    Document::Table table{.header = {"Objective", "Measured", "Limit", "Rests on", "Verdict"},
                          .numberColumns = {1, 2, 4},
                          .endsInBadges = true};
    for (const auto& each : draft.summary.objectives) {
        table.levels[{table.rows.size(), 4}] = levelOf(each.outcome);
        table.rows.push_back(
            {each.objective->title, valueOf(each), formatSeconds(each.limit),
             each.outcome == ObjectiveVerdict::Outcome::Unknown ? textOf(each.whyUnknown) : basisOf(each),
             nameOf(each.outcome)});
    }
    for (const auto& each : verdicts) {
        table.levels[{table.rows.size(), 4}] = each.holds           ? Level::Good
                                               : each.isDisproved() ? Level::Bad
                                                                    : Level::Neutral;
        table.rows.push_back(rowOf(each));
    }
    draft.add(Document::Heading{"Did we meet the objectives?"}, answerTo(table), table);
}

void addLimits(const Draft& draft)
{
    draft.add(Document::Heading{"What limited the run?"});
    const auto all = worstFirst(draft.happenings, false);
    if (all.empty())
        draft.add(noneFound("stretch in which a known bottleneck held work up", draft.summary.bottlenecksProof));
    // A limit that came back is told once, by its longest stretch.
    const auto nameOfLimit = [](const Happening& each) {
        return each.view == View::ApiServer ? each.label + " (" + each.target + ')' : each.label;
    };
    QStringList labels;
    for (const auto& each : all) {
        if (labels.contains(nameOfLimit(each)))
            continue;
        labels << nameOfLimit(each);
        if (size_t(labels.size()) > mostLimitsTold)
            continue;
        const auto times = std::ranges::count(all, labels.last(), nameOfLimit);
        draft.add(
            Document::Paragraph{
                .text = each.text.message + describeStages(each.stages)
                        + (times > 1 ? QString(" This was the longest of %1 such stretches.").arg(times) : QString()),
                .lead = capitalised(each.label).replace("Etcd", "etcd") + ", from "
                        + formatMoment(draft.timeline, each.span.from) + '.'},
            Document::Paragraph{.text = each.text.nextStep, .lead = "Next:"});
    }
    if (size_t(labels.size()) > mostLimitsTold)
        draft.add(Document::Paragraph{"For less time: " + listSome(labels.mid(mostLimitsTold), 5) + '.'});
}

void addBreakages(const Draft& draft)
{
    draft.add(Document::Heading{"What broke, and why?"});
    const auto all = worstFirst(draft.happenings, true);
    if (all.empty())
        draft.add(noneFound("incident", draft.summary.incidentsProof));
    if (all.size() > mostBreakagesTold)
        draft.add(Document::Paragraph{
            QString("There were %1 incidents. These did the most harm.").arg(formatNumber(double(all.size())))});
    for (const auto& each : std::span(all).first(std::min(all.size(), mostBreakagesTold)))
        draft.add(Document::Paragraph{
            .text = QString(each.text.title + ". " + each.effect + reachOf(each, draft)).simplified(),
            .lead = QString("Incident %1, at %2.").arg(each.number).arg(formatMoment(draft.timeline, each.span.from))});
    for (const auto& outage : draft.summary.elections.outages)
        draft.add(Document::Paragraph{
            .text =
                outage.length > 0s
                    ? QString("No %1 had led for %2.").arg(shortLeaseName(outage.lease), formatDuration(outage.length))
                    : QString("A renewal of the %1's Lease was overdue.").arg(shortLeaseName(outage.lease)),
            .lead = "At the end:"});
}

} // namespace leaseline::report
