#include "app/command.h"
#include "app/interrupts.h"
#include "app/options.h"
#include "model/feed/filefeed.h"
#include "model/feed/importer.h"
#include "model/report/status/requesttext.h"

namespace leaseline::app {

namespace {

void printStatusOfRequests(const QString& path)
{
    if (const auto recording = feed::loadRecording(path)) {
        for (const auto& line : report::RequestNews().take((*recording)->timeline()))
            printProgress(line);
    }
}

int runImport(const QCommandLineParser& arguments)
{
    for (const char* option : {"prometheus", "from", "to", "output"}) {
        if (arguments.value(option).isEmpty())
            return fail({QString("import needs --%1. See: leaseline import --help").arg(option)}, WrongUsage);
    }
    auto request =
        feed::importRequestFrom(prometheusOptionsFrom(arguments), arguments.value("from"), arguments.value("to"));
    if (!request)
        return fail(request.error(), WrongUsage);
    const auto leftOut = componentsLeftOutBy(arguments);
    if (!leftOut)
        return fail(leftOut.error(), WrongUsage);
    request->leftOut = *leftOut;
    const auto metrics = metricRequestsFrom(arguments, *leftOut);
    if (!metrics)
        return fail(metrics.error(), WrongUsage);
    request->metricRequests = *metrics;
    if (request->address.isService()) {
        const auto access = accessFrom(arguments);
        if (!access)
            return fail(access.error());
        request->cluster = *access;
    }

    bool isInterrupted = false;
    onInterrupt([&](int) { isInterrupted = true; });
    printProgress(QString("Importing %1 to %2 from %3.")
                      .arg(formatRfc3339(request->from), formatRfc3339(request->to), request->address.shown()));
    SlowProgress progress("Importing");
    const auto path = arguments.value("output");
    const auto notes = feed::importRecording(*request, path, [&](double share) {
        progress.report(share);
        return !isInterrupted;
    });
    if (!notes)
        return fail(notes.error());
    for (const auto& note : *notes)
        printProgress(note);
    if (!request->metricRequests.empty())
        printStatusOfRequests(path);
    printProgress("Wrote " + path + '.');
    return Done;
}

} // namespace

Command importCommand()
{
    return {.name = "import",
            .synopses = {"--prometheus URL --from TIME --to TIME --output FILE"},
            .description = "Turn a past range of Prometheus, Thanos or Mimir into a recording.",
            .options =
                QList<QCommandLineOption>{
                    {"from", "Where the range starts: an RFC 3339 time, or a time ago such as -2h.", "TIME"},
                    {"to", "Where it ends, in the same forms, or now.", "TIME"},
                    {"output", "The recording to create. It is never overwritten.", "FILE"},
                    componentsOption(),
                    metricOption()}
                + prometheusOptions() + kubeconfigOptions(),
            .run = runImport};
}

} // namespace leaseline::app
