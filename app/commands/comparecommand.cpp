#include "app/command.h"
#include "app/exporting.h"
#include "app/reading.h"
#include "model/base/text.h"

#include <QFileInfo>
#include <QJsonDocument>

namespace leaseline::app {

namespace {

/// The baseline's runs, then the others. Without `--baseline`, the first file is the baseline.
Result<std::pair<QStringList, QStringList>> pathsFrom(const QCommandLineParser& arguments)
{
    auto baseline = arguments.values("baseline");
    auto judged = arguments.positionalArguments();
    const auto isInBaseline = [&](const QString& path) {
        return std::ranges::any_of(baseline, [&](const QString& other) {
            return QFileInfo(path).absoluteFilePath() == QFileInfo(other).absoluteFilePath();
        });
    };
    if (baseline.isEmpty())
        baseline << judged.takeFirst();
    else
        judged.removeIf(isInBaseline);
    baseline.removeDuplicates();
    if (judged.isEmpty())
        return Error{arguments.isSet("baseline")
                         ? "Every FILE is in the baseline. Name one more, to compare with it."
                         : "compare needs a second FILE to compare it with. See: leaseline compare --help"};
    return std::pair(baseline, judged);
}

Result<std::optional<ui::Alignment>> alignmentFrom(const QCommandLineParser& arguments)
{
    using Kind = ui::Alignment::Kind;
    const auto text = arguments.value("align");
    if (!arguments.isSet("align"))
        return std::optional<ui::Alignment>();
    if (text == u"start" || text == u"failover")
        return std::optional(ui::Alignment{text == u"start" ? Kind::Start : Kind::FirstFailover});
    if (text.startsWith(u"phase:"))
        return std::optional(ui::Alignment{Kind::Phase, plainLine(text.section(':', 1))});
    return Error{"--align must be start, failover or phase:NAME."};
}

std::optional<Error> checkAlignment(const ui::Alignment& alignment, const std::vector<report::Comparison::Run>& runs,
                                    const QStringList& paths)
{
    for (size_t index = 0; index < runs.size(); ++index) {
        if (!alignment.momentOf(runs[index]))
            return Error{paths[qsizetype(index)]
                         + (alignment.kind == ui::Alignment::Kind::Phase ? " has no phase of that name"
                                                                         : " has no failover of the scheduler")
                         + " in this range. Use --align start."};
    }
    return std::nullopt;
}

/// Failures go to stderr too, so that a CI log shows why the job stopped even if stdout is redirected.
int gate(const report::Comparison& comparison, const std::vector<report::Requirement>& requirements)
{
    int status = Done;
    for (size_t run = comparison.baselineRuns(); run < comparison.runs().size(); ++run) {
        for (const auto& requirement : requirements) {
            if (const auto verdict = comparison.judge(requirement, run); !verdict.holds)
                status = fail({comparison.runs()[run].name + ": " + verdict.toText()}, RequirementFailed);
        }
    }
    return status;
}

int runCompare(const QCommandLineParser& arguments)
{
    const bool writesFile = arguments.isSet("output");
    const auto options = writesFile ? exportOptionsFrom(arguments) : ui::ExportOptions();
    if (!options || options->format == ui::Format::Csv)
        return fail(options ? Error{"A comparison has no CSV. Use --json, or export each run."} : options.error(),
                    WrongUsage);
    const auto paths = pathsFrom(arguments);
    const auto alignment = alignmentFrom(arguments);
    const auto requirements = report::Requirement::parseAll(arguments.values("require"), true);
    if (!paths || !alignment || !requirements)
        return fail(!paths ? paths.error() : !alignment ? alignment.error() : requirements.error(), WrongUsage);
    const auto all = paths->first + paths->second;
    const auto layout = arguments.isSet("layout") ? arguments.value("layout")
                        : all.size() > 2          ? "overlay"
                                                  : "side-by-side";
    if (layout != u"overlay" && layout != u"side-by-side")
        return fail({"--layout must be overlay or side-by-side."}, WrongUsage);

    const auto runs = readRuns(arguments, all);
    if (!runs)
        return runs.error();
    if (const auto error = checkAlignment(alignment->value_or(ui::Alignment()), *runs, all))
        return fail(*error);
    const auto comparison = std::make_shared<const report::Comparison>(*runs, size_t(paths->first.size()));
    if (writesFile) {
        const ui::AlignedRuns aligned(comparison, alignment->value_or(ui::usualAlignmentOf(*comparison)));
        if (const int status = runExport(
                ui::planExport(aligned, layout == u"overlay" ? ui::ChartLayout::Overlay : ui::ChartLayout::SideBySide,
                               aligned.whole(), *options, *requirements)))
            return status;
    }
    const auto text = arguments.isSet("json")
                          ? QString::fromUtf8(QJsonDocument(comparison->toJson(*requirements)).toJson())
                          : comparison->toText(*requirements);
    return printResult(text) != Done ? Failed : gate(*comparison, *requirements);
}

} // namespace

Command compareCommand()
{
    return {
        .name = "compare",
        .synopses =
            {"FILE FILE... [--baseline FILE]... [RANGE] [--require EXPR]... [--json] [--output X.png|svg|pdf|html|md]"},
        .description = "Say what is better or worse than in a baseline, and what changed between the runs.",
        .needs = Command::Needs::Painting,
        .options =
            QList<QCommandLineOption>{
                {"baseline", "A run of the baseline. May be repeated. Default: the first FILE.", "FILE"},
                {"require",
                 "Exit with 3 unless this holds, such as 'podStartup.p99 <= baseline + 10%'. May be repeated.", "EXPR"},
                {"json", "Print JSON, for scripts."},
                {"output", "Also write a picture or a report.", "FILE"},
                {"align", "Default: the first failover, if every run has one.", "start|failover|phase:NAME"},
                {"layout", "Default: side by side for two runs.", "overlay|side-by-side"}}
            + pictureOptions() + readingOptions(),
        .arguments = {"a recording's FILE"},
        .extra = Command::Extra::Files,
        .run = runCompare};
}

} // namespace leaseline::app
