#include "model/report/wording/objectivetext.h"

#include "model/base/text.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

using Outcome = ObjectiveVerdict::Outcome;

QString describeBucket(const metrics::Histogram::Bucket& bucket)
{
    return std::isinf(bucket.upperBound) ? "more than " + formatSeconds(bucket.lowerBound)
           : bucket.lowerBound <= 0
               ? "at most " + formatSeconds(bucket.upperBound)
               : "between " + formatSeconds(bucket.lowerBound) + " and " + formatSeconds(bucket.upperBound);
}

TextTable phasesTable(const Summary& summary, const Timeline& timeline)
{
    TextTable table{"Phases",
                    {"Phase", "From", "Length", "Pods bound", "Pods/s", "Pending, peak", "Start-up p99", "Slowest call",
                     "Slowest list"}};
    for (const auto& each : summary.phases) {
        const Summary own{.figures = each.figures};
        const auto count = [&](const char* path) { return formatMeasure(own.figure(path), FigureUnit::Count); };
        QStringList row{each.phase.name,
                        formatMoment(timeline, each.phase.span.from),
                        formatDuration(each.phase.span.length()),
                        count("scheduling.podsBound"),
                        count("scheduling.throughput.mean"),
                        count("scheduling.pendingPeak")};
        for (const auto& verdict : each.objectives)
            row << (verdict.value.value ? formatMeasure(verdict.value, FigureUnit::Seconds) + ", " : QString())
                       + nameOf(verdict.outcome);
        table.rows.push_back(row);
    }
    return table;
}

} // namespace

QString titleOf(const ApiCall& call)
{
    return call.verb + ' ' + call.resource + (call.subresource.isEmpty() ? "" : '/' + call.subresource);
}

QString basisOf(const ObjectiveVerdict& verdict)
{
    if (verdict.slowest)
        return QString("%1, %2").arg(titleOf(*verdict.slowest), counted(qint64(verdict.count), "call"))
               + (verdict.kinds > 1 ? QString(", the slowest of %1 kinds").arg(verdict.kinds) : QString());
    if (verdict.count + verdict.notStarted + verdict.failed == 0)
        return {};
    QStringList parts{counted(qint64(verdict.count), "pod") + " started"};
    if (verdict.notStarted > 0)
        parts << formatNumber(verdict.notStarted) + " not yet";
    if (verdict.failed > 0)
        parts << formatNumber(verdict.failed) + " failed";
    return parts.join(", ");
}

QString valueOf(const ObjectiveVerdict& verdict)
{
    if (verdict.outcome == Outcome::Met && verdict.atMost && !verdict.value.proof.isExact())
        return "≤ " + formatSeconds(*verdict.atMost);
    return verdict.value.value ? (verdict.value.isLowerBound() ? "≥ " : "") + formatSeconds(*verdict.value.value) : "–";
}

QString reasonOf(const ObjectiveVerdict& verdict)
{
    const auto limit = "the limit of " + formatSeconds(verdict.limit);
    const auto basis = basisOf(verdict);
    const QString onBasis = basis.isEmpty() ? QString() : " (" + basis + ')';
    if (verdict.outcome == Outcome::Unknown) {
        const auto why = capitalised(textOf(verdict.whyUnknown));
        return why + (verdict.bucket ? ". The p99 is " + describeBucket(*verdict.bucket) : QString()) + onBasis + '.';
    }
    return QString("The p99 is %1, %2 %3%4.")
        .arg(verdict.bucket                                     ? describeBucket(*verdict.bucket)
             : verdict.atMost && !verdict.value.proof.isExact() ? "at most " + formatSeconds(*verdict.atMost)
                                                                : formatMeasure(verdict.value, FigureUnit::Seconds),
             verdict.outcome == Outcome::Met ? "within" : "above", limit, onBasis);
}

std::vector<TextTable> objectiveTablesOf(const Summary& summary, const Timeline& timeline)
{
    TextTable table{"Objectives", {"Objective", "Verdict", "Measured", "Limit", "Grounds"}};
    QStringList notes;
    for (const auto& verdict : summary.objectives) {
        const auto basis = basisOf(verdict);
        const bool isUnknown = verdict.outcome == Outcome::Unknown;
        table.rows.push_back({verdict.objective->title, nameOf(verdict.outcome),
                              verdict.value.value ? formatMeasure(verdict.value, FigureUnit::Seconds) : "nothing",
                              formatSeconds(verdict.limit), basis.isEmpty() ? textOf(verdict.whyUnknown) : basis});
        if (isUnknown && !basis.isEmpty())
            notes << QString("%1 is unknown. %2").arg(verdict.objective->id, reasonOf(verdict));
    }
    table.note = notes.join('\n');
    if (summary.phases.empty())
        return {table};
    return {table, phasesTable(summary, timeline)};
}

} // namespace leaseline::report
