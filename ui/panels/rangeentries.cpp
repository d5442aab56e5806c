#include "ui/panels/rangeentries.h"

#include "model/base/text.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/objectivetext.h"
#include "model/report/wording/wording.h"
#include "model/report/causes/bottlenecktext.h"
#include "model/report/causes/incidenttext.h"

namespace leaseline::ui {

std::vector<Entry> rangeEntries(const Timeline& timeline, Span range, bool isSelection)
{
    if (range.length() <= 0s)
        return {};
    const auto summary = analysis::summarize(timeline, range);
    std::vector<Entry> entries;
    const auto add = [&](const QString& title, const QString& body, Level level) {
        entries.push_back({title, {}, level, title, body});
    };
    // A figure that rests on part of the range says so.
    const auto addFigure = [&](const QString& title, const QString& body, Source source) {
        const double share = summary.coverage.at(source);
        add(title, share < 1 ? body + "\nData for " + report::formatCoverage(share) + " of the range" : body,
            share < 1 ? Level::Warning : Level::Good);
    };

    add(isSelection ? "The selection" : "The range that is shown",
        report::describeRange(timeline, range) + (isSelection ? "" : "\nDrag across the timeline to select a part."),
        Level::Neutral);
    for (const auto& verdict : summary.objectives) {
        using Outcome = analysis::ObjectiveVerdict::Outcome;
        entries.push_back({verdict.objective->id,
                           {},
                           verdict.outcome == Outcome::Met      ? Level::Good
                           : verdict.outcome == Outcome::Missed ? Level::Bad
                                                                : Level::Neutral,
                           verdict.objective->title + (": " + nameOf(verdict.outcome)),
                           report::reasonOf(verdict)});
    }
    for (const auto& incident : summary.incidents) {
        const auto [title, message, nextStep] = report::textOf(incident, timeline);
        entries.push_back({QString("incident %1").arg(entries.size()), {}, incident.cause == analysis::Cause::ProcessStopped ? Level::Warning : Level::Bad, title,
                           QString(message + ' ' + report::describeEffect(incident)).trimmed() + "\nNext: " + nextStep});
    }
    for (const auto& bottleneck : summary.bottlenecks) {
        const auto [title, message, nextStep] = report::textOf(bottleneck);
        entries.push_back({QString("bottleneck %1").arg(entries.size()), {}, Level::Warning, title, message + "\nNext: " + nextStep});
    }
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

} // namespace leaseline::ui
