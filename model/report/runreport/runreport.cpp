#include "model/report/runreport/runreport.h"

#include "model/base/text.h"
#include "model/report/runreport/sections.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

std::optional<Error> ReportRequest::problem() const
{
    for (const auto& [name, size, most] :
         {std::tuple("title", title.size(), longestTitle), {"note", note.size(), longestNote}}) {
        if (size > most)
            return Error{QString("The %1 has %2 characters, and the limit is %3. Shorten it.")
                             .arg(name, formatNumber(double(size)), formatNumber(double(most)))};
    }
    return std::nullopt;
}

RunReport reportOf(const Comparison::Run& run, const ReportRequest& request)
{
    const auto& timeline = *run.timeline;
    std::optional<Comparison> comparison;
    if (auto runs = request.baseline; !runs.empty()) {
        runs.push_back(run);
        comparison.emplace(runs, request.baseline.size());
    }
    const auto summary =
        comparison ? comparison->summaryOf(comparison->lastRun()) : analysis::summarize(timeline, run.range);
    std::vector<Verdict> verdicts;
    for (const auto& requirement : request.requirements)
        verdicts.push_back(comparison ? comparison->judge(requirement, comparison->lastRun())
                                      : requirement.judge(summary, timeline));

    const auto title = plainLine(request.title, ReportRequest::longestTitle);
    const auto nodes = summary.figure("nodes.total").value;
    QStringList about{title.isEmpty() ? QString() : timeline.run.context,
                      nodes ? counted(qint64(*nodes), "node") : QString(), describeRun(timeline, run.range)};
    about.removeAll(QString());
    RunReport made{
        {.title = title.isEmpty() ? titleOf(timeline) : title, .subtitle = about.join(" · "), .source = run.name},
        happeningsOf(summary.incidents, summary.bottlenecks, timeline)};

    const Draft draft{summary, timeline, made.happenings, made.document.blocks};
    for (const auto& line : request.note.split('\n')) {
        if (const auto text = plainLine(line, ReportRequest::longestNote); !text.isEmpty())
            draft.add(Document::Paragraph{text});
    }
    addVerdicts(draft, verdicts);
    addLimits(draft);
    addBreakages(draft);
    draft.add(Document::Heading{"Timeline"}, Document::Picture{"The timeline", run.range});
    addPhases(draft);
    addIncidents(draft);
    addFindingsAndMarks(draft);
    if (comparison)
        addBaseline(draft, *comparison);
    addComponents(draft);
    addUnseen(draft);
    return made;
}

} // namespace leaseline::report
