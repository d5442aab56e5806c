#include "app/reading.h"
#include "model/report/requirement.h"
#include "model/report/runreport.h"
#include "model/report/summaryjson.h"
#include "model/report/summarytext.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace leaseline::app {

namespace {

using analysis::Summary;
using analysis::Timeline;
using Verdicts = std::vector<report::Verdict>;

QString asJson(const Summary& summary, const Timeline& timeline, const Verdicts& verdicts)
{
    auto json = report::toJson(summary, timeline);
    QJsonArray list;
    for (const auto& verdict : verdicts)
        list.append(verdict.toJson());
    if (!list.isEmpty())
        json["requirements"] = list;
    return QString::fromUtf8(QJsonDocument(json).toJson());
}

QString asMarkdown(const Summary& summary, const Timeline& timeline, const Verdicts& verdicts)
{
    using report::Document;
    auto document = report::reportOf(summary, timeline);
    Document::Table table{{"Verdict", "Requirement", "Grounds"}};
    for (const auto& verdict : verdicts)
        table.rows.push_back({verdict.holds ? "PASS" : "FAIL", verdict.requirement, verdict.grounds()});
    if (!verdicts.empty())
        document.blocks.insert(document.blocks.begin() + 1, {Document::Heading{"Requirements"}, table});
    return toMarkdown(document);
}

QString asText(const Summary& summary, const Timeline& timeline, const Verdicts& verdicts)
{
    QString text = report::toText(summary, timeline) + (verdicts.empty() ? "" : "\nRequirements\n");
    for (const auto& verdict : verdicts)
        text += "  " + verdict.toText() + '\n';
    return text;
}

int runSummary(const QCommandLineParser& arguments)
{
    const bool wantsJson = arguments.isSet("json");
    const bool wantsMarkdown = arguments.isSet("markdown");
    if (wantsJson && wantsMarkdown)
        return fail({"--json and --markdown exclude each other. Keep one."}, WrongUsage);
    std::vector<report::Requirement> requirements;
    for (const auto& text : arguments.values("require")) {
        const auto requirement = report::Requirement::parse(text);
        if (!requirement)
            return fail(requirement.error(), WrongUsage);
        requirements.push_back(*requirement);
    }
    const auto run = readRun(arguments, arguments.positionalArguments().first());
    if (!run)
        return run.error();

    const auto summary = analysis::summarize(*run->timeline, run->range);
    Verdicts verdicts;
    for (const auto& requirement : requirements)
        verdicts.push_back(requirement.judge(summary, *run->timeline));
    if (printResult((wantsJson       ? asJson
                     : wantsMarkdown ? asMarkdown
                                     : asText)(summary, *run->timeline, verdicts))
        != Done)
        return Failed;

    // A pipeline's log must show why it stopped, wherever the summary went.
    int status = Done;
    for (const auto& verdict : verdicts) {
        if (!verdict.holds)
            status = fail({verdict.toText()}, RequirementFailed);
    }
    return status;
}

} // namespace

Command summaryCommand()
{
    return {.name = "summary",
            .synopsis = "FILE [RANGE] [--json | --markdown] [--require EXPR]...",
            .description = "Print a recording's changes of leader, figures and gaps, and judge it.",
            .options =
                QList<QCommandLineOption>{
                    {"json", "Print JSON, for scripts."},
                    {"markdown", "Print the report's text, for a ticket."},
                    {"require",
                     "Exit with 3 unless this holds, such as 'scheduling.attemptLatency.p99 < 0.1'. May be repeated.",
                     "EXPR"}}
                + readingOptions(),
            .arguments = {"a recording's FILE"},
            .run = runSummary};
}

} // namespace leaseline::app
