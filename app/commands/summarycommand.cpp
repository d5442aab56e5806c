#include "app/reading.h"
#include "model/report/verdicts/judgedsummary.h"
#include "model/report/verdicts/junit.h"
#include "model/report/wording/objectivetext.h"
#include <QFileInfo>
#include <QSaveFile>

namespace leaseline::app {

namespace {

int runSummary(const QCommandLineParser& arguments)
{
    const bool wantsJson = arguments.isSet("json");
    const bool wantsMarkdown = arguments.isSet("markdown");
    if (wantsJson && wantsMarkdown)
        return fail({"--json and --markdown exclude each other. Keep one."}, WrongUsage);
    const auto requirements = report::Requirement::parseAll(arguments.values("require"));
    if (!requirements)
        return fail(requirements.error(), WrongUsage);
    const auto junit = arguments.value("junit");
    if (arguments.isSet("junit")
        && (junit.isEmpty() || QFileInfo(junit) == QFileInfo(arguments.positionalArguments().first())))
        return fail({"--junit needs the name of a file to write, other than the recording's."}, WrongUsage);
    const auto run = readRun(arguments, arguments.positionalArguments().first());
    if (!run)
        return run.error();

    const auto summary = analysis::summarize(*run->timeline, run->range);
    report::Verdicts verdicts;
    for (const auto& requirement : *requirements)
        verdicts.push_back(requirement.judge(summary, *run->timeline));
    const auto write = wantsJson ? report::asJson : wantsMarkdown ? report::asMarkdown : report::asText;
    if (printResult(write(summary, *run->timeline, verdicts)) != Done)
        return Failed;

    const bool needsObjectives = arguments.isSet("require-objectives");
    if (arguments.isSet("junit")) {
        QSaveFile file(junit);
        if (!file.open(QIODevice::WriteOnly)
            || file.write(report::asJUnit(summary, *run->timeline, verdicts, needsObjectives)) < 0 || !file.commit())
            return fail(
                {QString("Can't write %1: %2. Choose another place.").arg(junit, file.errorString().toLower())});
    }

    // Failures go to stderr too, so that a CI log shows why the job stopped even if stdout is redirected.
    int status = Done;
    for (const auto& each : summary.objectives) {
        if (needsObjectives && each.outcome != analysis::ObjectiveVerdict::Outcome::Met)
            status = fail(
                {QString("FAIL  %1 is %2. %3").arg(each.objective->id, nameOf(each.outcome), report::reasonOf(each))},
                RequirementFailed);
    }
    if (needsObjectives && std::ranges::any_of(summary.objectives, [](const auto& each) {
            return each.outcome == analysis::ObjectiveVerdict::Outcome::Unknown;
        }))
        printProgress("To gate on only some objectives, give each as: --require 'objectives[id=ID].verdict == met'");
    for (const auto& verdict : verdicts) {
        if (!verdict.holds)
            status = fail({verdict.toText()}, RequirementFailed);
    }
    return status;
}

} // namespace

Command summaryCommand()
{
    return {
        .name = "summary",
        .synopses = {"FILE [RANGE] [--json | --markdown] [--require-objectives] [--require EXPR]... [--junit FILE]"},
        .description = "Print a recording's verdicts, changes of leader, figures and gaps, and judge it.",
        .options =
            QList<QCommandLineOption>{
                {"json", "Print JSON, for scripts."},
                {"markdown", "Print the summary as Markdown, for a ticket."},
                {"require-objectives", "Exit with 3 unless every objective is met."},
                {"junit", "Also write a test case for each objective and requirement, for a CI system.", "FILE"},
                {"require",
                 "Exit with 3 unless this holds, such as 'scheduling.attemptLatency.p99 < 0.1'. May be repeated.",
                 "EXPR"}}
            + readingOptions(),
        .arguments = {"a recording's FILE"},
        .run = runSummary};
}

} // namespace leaseline::app
