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

QStringList viewIds()
{
    QStringList ids;
    for (const auto& each : report::views)
        ids << each.id;
    return ids;
}

ui::Arrangement lanesFrom(const QCommandLineParser& arguments, const Timeline& timeline, bool isReport)
{
    const auto view = arguments.isSet("view") ? std::optional(report::View(viewIds().indexOf(arguments.value("view"))))
                      : isReport              ? std::optional(report::View::Overview)
                                              : std::nullopt;
    auto lanes = ui::Arrangement(view).withRequests(timeline.run.metricRequests);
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

std::optional<Error> addReport(ui::ExportOptions& options, const QCommandLineParser& arguments)
{
    if (arguments.value("format").toLower() != u"report") {
        for (const char* option : {"title", "note", "require", "baseline", "paper"}) {
            if (arguments.isSet(option))
                return Error{QString("--%1 is for a report. Add: --format report").arg(option)};
        }
        return std::nullopt;
    }
    if (options.format != ui::Format::Pdf && options.format != ui::Format::Html
        && options.format != ui::Format::Markdown)
        return Error{"A report's --output must end in .pdf, .html or .md."};
    const auto paper = arguments.value("paper").toLower();
    if (paper != u"a4" && paper != u"letter")
        return Error{"--paper must be a4 or letter."};
    const auto requirements = report::Requirement::parseAll(arguments.values("require"), arguments.isSet("baseline"));
    if (!requirements)
        return requirements.error();
    options.paper = paper == u"a4" ? ui::Paper::A4 : ui::Paper::Letter;
    options.report = {arguments.value("title"), arguments.values("note").join('\n'), *requirements};
    return options.report->problem();
}

Result<ui::ExportOptions> allOptionsFrom(const QCommandLineParser& arguments)
{
    const auto format = ui::formatNamed(arguments.value("format"));
    if (arguments.isSet("format") && !format && arguments.value("format").toLower() != u"report")
        return Error{"--format must be report, png, svg, pdf, html, md, csv or clusterloader2."};
    if (!arguments.isSet("output"))
        return Error{"export needs --output FILE, such as run.png, or for clusterloader2 a folder."};
    auto options = exportOptionsFrom(arguments, format);
    if (!options)
        return options;
    if (const auto error = checkLaneIds(arguments, nullptr))
        return *error;
    if (arguments.isSet("view") && !viewIds().contains(arguments.value("view")))
        return Error{"--view must be one of " + viewIds().join(", ") + '.'};
    if (const auto error = addReport(*options, arguments))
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
    auto runs = readRuns(arguments, arguments.values("baseline") + arguments.positionalArguments());
    if (!runs)
        return runs.error();
    const auto run = runs->back();
    runs->pop_back();
    if (const auto error = checkLaneIds(arguments, run.timeline.get()))
        return fail(*error, WrongUsage);
    options->lanes = lanesFrom(arguments, *run.timeline, options->report || options->format == ui::Format::Html);
    options->runName = run.name;
    if (options->report)
        options->report->baseline = *runs;
    return runExport(ui::planExport(run.timeline, run.range, *options));
}

} // namespace

Command exportCommand()
{
    return {
        .name = "export",
        .synopses =
            {"FILE [RANGE] --output X.png|svg|pdf|csv|html|md [--size 1600x1000] [--scale 2] [--theme light|dark]",
             "FILE [RANGE] --format report --output X.pdf|html|md [--title TEXT] [--note TEXT] [--require EXPR]... "
             "[--baseline FILE]...",
             "FILE [RANGE] --format clusterloader2 --output DIR [--name TEST]"},
        .description = "Write a recording as a picture, a report, a table, or clusterloader2's files.",
        .needs = Command::Needs::Painting,
        .options =
            QList<QCommandLineOption>{
                {"output", "The file to write, or for clusterloader2 the folder.", "FILE"},
                {"format", "report, png, svg, pdf, html, md, csv or clusterloader2. Default: the output's extension.",
                 "NAME"},
                {"name", "The test's name in clusterloader2's files. Default: leaseline.", "TEST", "leaseline"},
                {"title", "The report's title.", "TEXT"},
                {"note", "A paragraph for the top of the report. May be repeated.", "TEXT"},
                {"require", "Give the report a verdict on this too. May be repeated.", "EXPR"},
                {"baseline", "Compare with this run in the report. May be repeated.", "FILE"},
                {"paper", "Of a report in PDF. Default: a4.", "a4|letter", "a4"},
                {"view", "Draw the lanes of this view of the window.", viewIds().join('|')},
                {"lane", "Also draw this lane, such as attempts. May be repeated.", "LANE"},
                {"only", "Draw only this lane, such as latency. May be repeated.", "LANE"},
                {"log", "Give this lane a logarithmic scale. May be repeated.", "LANE"},
                {"linear", "Give this lane a linear scale. May be repeated.", "LANE"}}
            + pictureOptions() + readingOptions(),
        .arguments = {"a recording's FILE"},
        .run = exportRun};
}

} // namespace leaseline::app
