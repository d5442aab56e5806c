#include "app/reading.h"
#include "model/base/text.h"
#include "model/feed/filefeed.h"
#include "model/phaselog/placement.h"
#include "model/recording/markstore.h"
#include "model/recording/reader.h"
#include "model/report/wording/wording.h"

namespace leaseline::app {

namespace {

/// A file that ends longer ago than this is no longer being recorded. A recorder writes each second, but a busy disk or
/// a slow Prometheus can delay it.
constexpr Duration longestLag = 40s;

/// The present moment on the run's clock. Only the end of the file is read, so marking a long run is quick too.
Result<Instant, int> presentIn(const QString& path)
{
    const auto now = wallNow();
    const auto reader = recording::Reader::open(path);
    const auto last = reader ? (*reader)->readLast() : reader.error();
    if (!last)
        return fail(last.error());
    if (!*last)
        return Instant();
    const auto& observation = **last;
    if (std::holds_alternative<RunEnded>(observation.fact) || std::chrono::abs(now - observation.wall) > longestLag)
        return fail({QString("Nothing is being recorded into %1: it ends at %2. Give the mark's time with --at.")
                         .arg(path, formatRfc3339(observation.wall))});
    return std::max(Instant(), observation.time + (now - observation.wall));
}

Result<Instant, int> timeAskedFor(const QCommandLineParser& arguments, const QString& path)
{
    const auto analyzer = feed::loadRecording(path);
    if (!analyzer)
        return fail(analyzer.error());
    const auto& timeline = (*analyzer)->timeline();
    const auto time = timeFrom(arguments, "at", timeline);
    if (!time)
        return fail(time.error(), WrongUsage);
    // Printed times are rounded down, so the printed start of a run lies just before its true start.
    if (*time < Instant(-1ms) || *time > timeline.end)
        return fail({"--at lies outside the recording, which covers "
                     + report::describeRange(timeline, timeline.whole()) + '.'},
                    WrongUsage);
    return std::max(*time, Instant());
}

int removeMarks(const QString& path, const QString& text)
{
    if (const auto reader = recording::Reader::open(path); !reader)
        return fail(reader.error());
    recording::MarkStore store(path);
    const auto marks = store.read();
    if (!marks)
        return fail(marks.error());
    if (std::ranges::find(*marks, text, &Mark::text) == marks->end())
        return fail({"No mark has that text. They are listed by: leaseline summary " + path});
    for (const auto& mark : *marks) {
        if (const auto error = mark.text == text ? store.remove(mark.id) : std::nullopt)
            return fail(*error);
    }
    return Done;
}

int importPhases(const QCommandLineParser& arguments, const QString& path)
{
    if (arguments.positionalArguments().size() > 1 || arguments.isSet("at") || arguments.isSet("remove"))
        return fail({"--import takes the phases' names and times from the log, and no TEXT, --at or --remove."},
                    WrongUsage);
    const auto zone = zoneFrom(arguments);
    if (!zone)
        return fail(zone.error(), WrongUsage);
    const auto phases = phaselog::readPhases(arguments.value("import"));
    if (!phases)
        return fail(phases.error());
    const auto analyzer = feed::loadRecording(path);
    if (!analyzer)
        return fail(analyzer.error());
    (*analyzer)->setZone(*zone);
    const auto& timeline = (*analyzer)->timeline();
    const auto placed = phaselog::placePhases(*phases, timeline, *zone);
    if (!placed)
        return fail(placed.error());
    if (const auto error = placed->changed.empty() ? std::nullopt : recording::MarkStore(path).putAll(placed->changed))
        return fail(*error);
    QStringList sentences{"Added " + counted(placed->added, "phase") + '.'};
    if (placed->known > 0)
        sentences << "The recording had " + formatNumber(double(placed->known)) + " already.";
    if (placed->outside > 0)
        sentences << "Left out " + counted(placed->outside, "phase") + " from before or after the recording.";
    if (placed->neededZone)
        sentences << "The log's times were read as " + timeline.clock.zoneAt(Instant())
                         + "; --time-zone names another zone.";
    printProgress(sentences.join(' '));
    return Done;
}

int runMark(const QCommandLineParser& arguments)
{
    const auto path = arguments.positionalArguments().at(0);
    if (arguments.isSet("import"))
        return importPhases(arguments, path);
    if (arguments.positionalArguments().size() < 2)
        return fail({"mark needs the mark's TEXT, or --import LOG. See: leaseline mark --help"}, WrongUsage);
    if (arguments.isSet("time-zone"))
        return fail({"--time-zone is for the times in a log, so it needs --import."}, WrongUsage);
    const auto text = plainLine(arguments.positionalArguments().at(1), Mark::longestText + 1);
    if (text.isEmpty() || text.size() > Mark::longestText)
        return fail({QString("A mark's text must have 1 to %1 characters.").arg(Mark::longestText)}, WrongUsage);
    if (arguments.isSet("remove"))
        return arguments.isSet("at") ? fail({"--remove takes no --at."}, WrongUsage) : removeMarks(path, text);

    const auto time = arguments.isSet("at") ? timeAskedFor(arguments, path) : presentIn(path);
    if (!time)
        return time.error();
    const auto error = recording::MarkStore(path).put(
        {.time = *time, .text = text, .phaseEnd = arguments.isSet("phase") ? std::optional(stillOpen) : std::nullopt});
    return error ? fail(*error) : Done;
}

} // namespace

Command markCommand()
{
    return {.name = "mark",
            .synopses = {"FILE TEXT [--phase] [--at TIME | --remove]", "FILE --import LOG [--time-zone ZONE]"},
            .description = "Mark the present moment in a recording that is being written, or give it a test's phases.",
            .options = {{"at", "Mark this time instead, in the forms of a RANGE.", "TIME"},
                        {"phase", "Start a phase with this name, and end the one before."},
                        {"remove", "Remove the marks and the phases that have this text."},
                        {"import",
                         "Add the phases of clusterloader2's log, or of kube-burner's log or jobSummary.json.", "FILE"},
                        {"time-zone", "Of the log's times: local, utc, or such as Europe/Berlin. Default: local.",
                         "ZONE", "local"}},
            .arguments = {"a recording's FILE"},
            .extra = Command::Extra::Text,
            .run = runMark};
}

} // namespace leaseline::app
