#include "model/report/formats/summarytext.h"

#include "model/report/wording/figures.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

QString section(const QString& title, const Rows& rows)
{
    QString text = '\n' + title + '\n';
    for (const auto& [name, value] : rows)
        text += "  " + name.leftJustified(18) + value + '\n';
    return text;
}

} // namespace

QString toText(const Summary& summary, const Timeline& timeline)
{
    QString text = QStringList{timeline.run.context, timeline.run.server}.join(' ').simplified() + '\n'
                   + describeRun(timeline, summary.range) + "\n\nLeadership changes\n";
    const QString indent(formatMoment(timeline, summary.range.from).size() + 4, ' ');
    const auto entry = [&](Instant time, const QString& headline, const QString& explanation) {
        text += "  " + formatMoment(timeline, time) + "  " + headline + '\n';
        if (!explanation.isEmpty())
            text += indent + explanation + '\n';
    };

    for (const auto& failover : summary.failovers) {
        entry(failover.change.at, headlineOf(failover.change), explanationOf(failover.change));
        if (!isSchedulerLease(failover.change.lease))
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
        text += "  " + describeNoFindings(summary) + '\n';

    if (!summary.marks.empty())
        text += "\nMarks\n";
    for (const auto& mark : summary.marks)
        entry(mark.time, mark.text, {});

    text += section(schedulingTitle(summary), schedulingRows(summary)) + section("Nodes, at the end", nodeRows(summary))
            + "\nGaps\n";
    for (const auto& gap : summary.gaps)
        entry(gap.span.from, headlineOf(gap, timeline), nameOf(gap.cause) + ": " + explanationOf(gap, timeline));
    if (summary.gaps.empty())
        text += "  none\n";
    return text + section("Coverage", coverageRows(summary));
}

} // namespace leaseline::report
