#include "ui/panels/rangeentries.h"

#include "model/base/text.h"
#include "model/report/causes/bottlenecktext.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/objectivetext.h"
#include "model/report/wording/wording.h"
#include "ui/panels/whypanel.h"

namespace leaseline::ui {

std::vector<Entry> rangeEntries(const Answers& answers)
{
    const auto& summary = answers.summary;
    const bool isSelection = answers.isSelection;
    std::vector<Entry> entries;
    const auto add = [&](const QString& title, const QString& body, Level level) {
        entries.push_back({title, {}, level, title, body});
    };
    // A figure that rests on part of the range says so.
    const auto addFigure = [&](const QString& title, const QString& body, Source source) {
        const double share = summary.coverage.at(source);
        add(title, share < 1 ? body + "\nData for " + report::formatCoverage(share) + " of the range" : body,
            share < 1 ? Level::Warning : Level::Neutral);
    };

    add(isSelection ? "The selection" : "The range that is shown",
        report::describeRange(*answers.timeline, summary.range)
            + (isSelection ? "" : "\nDrag across the timeline to select a part."),
        Level::Neutral);
    for (const auto& verdict : summary.objectives)
        entries.push_back({verdict.objective->id,
                           {},
                           report::levelOf(verdict.outcome),
                           verdict.objective->title + (": " + nameOf(verdict.outcome)),
                           report::reasonOf(verdict)});
    add("Changes of leader", report::describeChanges(summary),
        !summary.failovers.empty() || !summary.elections.outages.empty() ? Level::Bad
        : !summary.elections.proof.isExact()                             ? Level::Warning
                                                                         : Level::Good);
    for (const auto& section : report::sectionsOf(summary)) {
        for (const auto& line : section.lines) {
            if (line.source && !section.isOfTheEnd)
                addFigure(line.title, line.text, *line.source);
        }
    }

    QStringList titles;
    for (const auto& finding : summary.findings)
        titles << report::textWhenSeen(finding).title;
    titles.removeDuplicates();
    if (!titles.isEmpty())
        add(counted(std::ssize(summary.findings), "finding"), listSome(titles, 4), Level::Warning);

    QStringList shares;
    for (const auto& line : report::coverageLines(summary))
        shares << line.title + ' ' + line.text;
    const bool isWhole = std::ranges::all_of(
        summary.coverage, [&](const auto& each) { return each.second >= 1 || summary.isHidden(each.first); });
    add("Coverage", shares.join('\n'), isWhole ? Level::Good : Level::Warning);
    return entries;
}

std::vector<Entry> podEntries(const Answers& answers)
{
    const auto& summary = answers.summary;
    auto entries = stageEntries(answers.stages, {});
    const auto addHeading = [&](const QString& title, const QString& body, Level level = Level::Neutral) {
        entries.push_back({.key = title, .level = level, .title = title, .body = body, .look = Entry::Look::Heading});
    };
    const auto& reasons = summary.pendingReasons;
    addHeading("Why pods fitted on no node",
               !reasons           ? "This recording has no reasons."
               : reasons->empty() ? "No pod was seen to be unschedulable."
                                  : "",
               reasons && !reasons->empty() ? Level::Warning : Level::Neutral);
    for (const auto& each : reasons.value_or(std::vector<analysis::ReasonCount>()))
        entries.push_back(
            {.key = each.reason,
             .title = each.reason,
             .body = "up to " + counted(qint64(each.pods), "pod")
                     + (each.podsAtEnd ? ", and " + formatNumber(*each.podsAtEnd) + " at the end" : QString())});

    const auto pods = summary.namedPods.value_or(analysis::NamedPods());
    addHeading("The slowest pods", !summary.namedPods                            ? "This recording names no pods."
                                   : pods.oldest.empty() && pods.slowest.empty() ? "None is named in this range."
                                                                                 : "");
    for (const auto* list : {&pods.oldest, &pods.slowest}) {
        for (const auto& pod : *list)
            entries.push_back({.key = pod.name,
                               .title = pod.name,
                               .body = report::describeStartup(pod, *answers.timeline)
                                       + (pod.node.isEmpty() ? QString() : " · on " + pod.node)});
    }
    return entries;
}

} // namespace leaseline::ui
