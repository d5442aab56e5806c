#include "app/command.h"
#include "app/exporting.h"
#include "app/reading.h"
#include "ui/timeline/lanes/lanes.h"

namespace leaseline::app {

namespace {

/// Before the recording is read, any id of the form of a `--metric` passes.
std::optional<Error> checkLaneIds(const QCommandLineParser& arguments, const Timeline* timeline)
{
    auto ids = ui::laneIds();
    for (const auto& request : timeline != nullptr ? timeline->run.metricRequests : std::vector<MetricRequest>())
        ids << request.id();
    const auto exists = [&](const QString& id) {
        return timeline != nullptr ? ids.contains(id) : ui::laneKind(id) != nullptr;
    };
    for (const char* option : {"lane", "only", "log", "linear"}) {
        if (!std::ranges::all_of(arguments.values(option), exists))
            return Error{
                QString("--%1 must be one of %2. A metric that was recorded with --metric has the lane COMPONENT:NAME.")
                    .arg(option, ids.join(", "))};
    }
    return std::nullopt;
}

ui::Arrangement lanesFrom(const QCommandLineParser& arguments, const Timeline& timeline)
{
    auto lanes = ui::Arrangement().withRequests(timeline.run.metricRequests);
    if (arguments.isSet("only"))
        lanes = lanes.only(arguments.values("only"));
    for (const auto& id : arguments.values("lane"))
        lanes.lane(id).shown = true;
    for (const bool isLogarithmic : {false, true}) {
        for (const auto& id : arguments.values(isLogarithmic ? "log" : "linear"))
            lanes.lane(id).logarithmic = isLogarithmic;
    }
    return lanes;
}

Result<ui::ExportOptions> allOptionsFrom(const QCommandLineParser& arguments)
{
    const auto format = ui::formatNamed(arguments.value("format"));
    if (arguments.isSet("format") && !format)
        return Error{"--format must be png, svg, pdf, html, md, csv or clusterloader2."};
    if (!arguments.isSet("output"))
        return Error{"export needs --output FILE, such as run.png, or for clusterloader2 a folder."};
    auto options = exportOptionsFrom(arguments, format);
    if (!options)
        return options;
    if (const auto error = checkLaneIds(arguments, nullptr))
        return *error;
    options->testName = arguments.value("name");
    const auto problem = options->problem();
    return problem ? Error{problem->message + " Check --name."} : options;
}

int exportRun(const QCommandLineParser& arguments)
{
    auto options = allOptionsFrom(arguments);
    if (!options)
        return fail(options.error(), WrongUsage);
    const auto run = readRun(arguments, arguments.positionalArguments().first());
    if (!run)
        return run.error();
    if (const auto error = checkLaneIds(arguments, run->timeline.get()))
        return fail(*error, WrongUsage);
    options->lanes = lanesFrom(arguments, *run->timeline);
    return runExport(ui::planExport(run->timeline, run->range, *options));
}

} // namespace

Command exportCommand()
{
    return {
        .name = "export",
        .synopses =
            {"FILE [RANGE] --output X.png|svg|pdf|csv|html|md [--size 1600x1000] [--scale 2] [--theme light|dark]",
             "FILE [RANGE] --format clusterloader2 --output DIR [--name TEST]"},
        .description = "Write a recording as a picture, a report, a table, or clusterloader2's files.",
        .needs = Command::Needs::Painting,
        .options =
            QList<QCommandLineOption>{
                {"output", "The file to write, or for clusterloader2 the folder.", "FILE"},
                {"format", "png, svg, pdf, html, md, csv or clusterloader2. Default: the output's extension.", "NAME"},
                {"name", "The test's name in clusterloader2's files. Default: leaseline.", "TEST", "leaseline"},
                {"lane", "Also draw this lane, such as attempts. May be repeated.", "LANE"},
                {"only", "Draw only this lane, such as latency. May be repeated.", "LANE"},
                {"log", "Give this lane a logarithmic scale. May be repeated.", "LANE"},
                {"linear", "Give this lane a linear scale. May be repeated.", "LANE"}}
            + pictureOptions() + readingOptions(),
        .arguments = {"a recording's FILE"},
        .run = exportRun};
}

} // namespace leaseline::app
