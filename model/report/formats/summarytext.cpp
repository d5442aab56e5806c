#include "model/report/formats/summarytext.h"

#include "model/report/causes/bottlenecktext.h"
#include "model/report/causes/incidenttext.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/failovertext.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/objectivetext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

QString section(const QString& title, const std::vector<FigureLine>& lines)
{
    QString text = '\n' + title + '\n';
    qsizetype width = 18;
    for (const auto& line : lines)
        width = std::max(width, line.title.size() + 2);
    for (const auto& line : lines)
        text += "  " + line.title.leftJustified(width) + line.text + '\n';
    return text;
}

QString section(const TextTable& table)
{
    auto rows = table.rows;
    rows.insert(rows.begin(), table.header);
    std::vector<qsizetype> widths(size_t(table.header.size()));
    for (const auto& row : rows)
        std::ranges::transform(row, widths, widths.begin(),
                               [](const QString& cell, qsizetype width) { return std::max(width, cell.size()); });
    QString text = '\n' + table.title + '\n';
    for (const auto& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column)
            text +=
                "  "
                + (column + 1 < row.size() ? row[column].leftJustified(widths[size_t(column)]) : row[column] + '\n');
    }
    for (const auto& line : table.note.split('\n', Qt::SkipEmptyParts))
        text += "  " + line + '\n';
    return text;
}

QStringList linesOf(const Incident& incident, const Timeline& timeline)
{
    const auto [title, message, nextStep] = textOf(incident, timeline);
    QStringList lines{message, describeEffect(incident),
                      incident.cause == Cause::Unknown ? QString() : describeSight(incident)};
    lines.removeAll(QString());
    for (const auto& step : storyOf(incident, timeline))
        lines << "  " + (step.lead + "  ").leftJustified(8) + step.whole();
    return lines << "Next: " + nextStep;
}

} // namespace

QString toText(const Summary& summary, const Timeline& timeline)
{
    QString text = QStringList{timeline.run.context, timeline.run.server}.join(' ').simplified() + '\n'
                   + describeRun(timeline, summary.range) + '\n';
    for (const auto& table : objectiveTablesOf(summary, timeline))
        text += section(table);
    const QString indent(formatMoment(timeline, summary.range.from).size() + 4, ' ');
    const auto entry = [&](Instant time, const QString& headline, const QString& explanation) {
        text += "  " + formatMoment(timeline, time) + "  " + headline + '\n';
        if (!explanation.isEmpty())
            text += indent + explanation + '\n';
    };

    text += "\nWhat limited the run\n";
    for (const auto& bottleneck : summary.bottlenecks) {
        const auto [title, message, nextStep] = textOf(bottleneck);
        entry(bottleneck.span.from, title + " (" + bottleneckIds.at(size_t(bottleneck.kind)) + ')',
              message + '\n' + indent + "Next: " + nextStep);
    }
    if (summary.bottlenecks.empty())
        text += "  Bottlenecks: " + describeNone(summary.bottlenecksProof) + '\n';

    text += "\nIncidents\n";
    for (const auto& incident : summary.incidents)
        entry(incident.span.from, textOf(incident, timeline).title + " (" + causeIds.at(size_t(incident.cause)) + ')',
              linesOf(incident, timeline).join('\n' + indent));
    if (summary.incidents.empty())
        text += "  " + describeNone(summary.incidentsProof) + '\n';

    text += "\nLeadership changes\n";
    for (const auto& failover : summary.failovers) {
        entry(failover.change.at, headlineOf(failover.change), explanationOf(failover.change));
        if (!failover.hasAnatomy())
            continue;
        text += indent + storyOf(failover) + '\n';
        for (const auto& [name, value] : figuresOf(failover, timeline))
            text += indent + "  " + name.leftJustified(27) + value + '\n';
    }
    if (summary.failovers.empty() || !summary.elections.outages.empty() || !summary.elections.proof.isExact())
        text += "  " + describeChanges(summary) + '\n';

    text += "\nFindings\n";
    for (const auto& finding : summary.findings) {
        const auto [title, message, nextStep] = textOf(finding, timeline);
        entry(finding.span.from, title + " (" + finding.id + ')', message + '\n' + indent + "Next: " + nextStep);
    }
    if (summary.findings.empty())
        text += "  " + describeNone(summary.findingsProof) + '\n';

    if (!summary.marks.empty())
        text += "\nMarks\n";
    for (const auto& mark : summary.marks)
        entry(mark.time, mark.text, {});

    for (const auto& each : sectionsOf(summary))
        text += section(each.title, each.lines);
    for (const auto tablesOf : {podTablesOf, componentTablesOf}) {
        for (const auto& table : tablesOf(summary, timeline))
            text += section(table);
    }
    text += "\nGaps\n";
    for (const auto& gap : summary.gaps)
        entry(gap.span.from, headlineOf(gap, timeline), nameOf(gap.cause) + ": " + explanationOf(gap, timeline));
    if (summary.gaps.empty())
        text += "  none\n";
    if (!summary.shed.empty())
        text += "\nShed\n  " + describeShed(summary.shed, summary.range) + '\n';
    return text + section("Coverage", coverageLines(summary));
}

} // namespace leaseline::report
