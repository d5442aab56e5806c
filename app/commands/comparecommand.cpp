#include "app/command.h"
#include "app/exporting.h"
#include "app/reading.h"

#include <QJsonDocument>

namespace leaseline::app {

namespace {

int runCompare(const QCommandLineParser& arguments)
{
    const bool writesFile = arguments.isSet("output");
    const auto options = writesFile ? exportOptionsFrom(arguments) : ui::ExportOptions();
    if (!options || options->format == ui::Format::Csv)
        return fail(options ? Error{"A comparison has no CSV. Use --json, or export each run."} : options.error(),
                    WrongUsage);
    const auto align = arguments.value("align");
    if (arguments.isSet("align") && align != "start" && align != "failover")
        return fail({"--align must be start or failover."}, WrongUsage);

    const std::array paths{arguments.positionalArguments().at(0), arguments.positionalArguments().at(1)};
    const auto names = report::Comparison::namesOf(paths);
    std::array<report::Comparison::Run, 2> runs;
    for (size_t side = 0; side < 2; ++side) {
        const auto run = readRun(arguments, paths.at(side));
        if (!run)
            return run.error();
        runs.at(side) = {names.at(side), run->timeline, run->range};
        if (align == "failover" && !runs.at(side).firstFailover())
            return fail({paths.at(side) + " has no failover of the scheduler in this range. Use --align start."});
    }
    const auto comparison = std::make_shared<const report::Comparison>(runs);

    if (writesFile) {
        const bool onFailover = align != "start" && ui::SideBySide::canAlignOnFailover(*comparison);
        if (const int status = runExport(ui::planExport(
                comparison, onFailover ? ui::Alignment::FirstFailover : ui::Alignment::Start, {}, *options)))
            return status;
    }
    return printResult(arguments.isSet("json") ? QString::fromUtf8(QJsonDocument(comparison->toJson()).toJson())
                                               : comparison->toText());
}

} // namespace

Command compareCommand()
{
    return {.name = "compare",
            .synopses = {"FILE FILE [RANGE] [--json] [--output X.png|svg|pdf|html|md] [--align start|failover]"},
            .description = "Put two recordings side by side, with their differences.",
            .needs = Command::Needs::Painting,
            .options = QList<QCommandLineOption>{{"json", "Print JSON, for scripts."},
                                                 {"output", "Also write a picture or a report.", "FILE"},
                                                 {"align", "Default: the first failover, if both runs have one.",
                                                  "start|failover"}}
                       + pictureOptions() + readingOptions(),
            .arguments = {"a recording's FILE", "a second FILE to compare it with"},
            .run = runCompare};
}

} // namespace leaseline::app
