#include "app/command.h"
#include "app/interrupts.h"
#include "app/options.h"
#include "model/feed/importer.h"

namespace leaseline::app {

namespace {

int runImport(const QCommandLineParser& arguments)
{
    for (const char* option : {"prometheus", "from", "to", "output"}) {
        if (arguments.value(option).isEmpty())
            return fail({QString("import needs --%1. See: leaseline import --help").arg(option)}, WrongUsage);
    }
    const auto address = prometheus::Address::from(prometheusOptionsFrom(arguments));
    if (!address)
        return fail(address.error(), WrongUsage);
    const auto from = feed::parsePastTime(arguments.value("from"));
    const auto to = feed::parsePastTime(arguments.value("to"));
    if (!from || !to)
        return fail(
            {"--from and --to must each be a time such as 2030-01-01T10:00:00Z, a time ago such as -2h, or now."},
            WrongUsage);
    collect::ImportRequest request{*address, {}, *from, *to};
    if (const auto problem = request.problem())
        return fail(*problem, WrongUsage);
    if (address->isService()) {
        const auto access = accessFrom(arguments);
        if (!access)
            return fail(access.error());
        request.cluster = *access;
    }

    bool isInterrupted = false;
    onInterrupt([&](int) { isInterrupted = true; });
    printProgress(
        QString("Importing %1 to %2 from %3.").arg(formatRfc3339(*from), formatRfc3339(*to), address->shown()));
    SlowProgress progress("Importing");
    const auto path = arguments.value("output");
    const auto notes = feed::importRecording(request, path, [&](double share) {
        progress.report(share);
        return !isInterrupted;
    });
    if (!notes)
        return fail(notes.error());
    printProgress(notes->join('\n') + "\nWrote " + path + '.');
    return Done;
}

} // namespace

Command importCommand()
{
    return {.name = "import",
            .synopsis = "--prometheus URL --from TIME --to TIME --output FILE",
            .description = "Turn a past range of Prometheus, Thanos or Mimir into a recording.",
            .options =
                QList<QCommandLineOption>{
                    {"from", "Where the range starts: an RFC 3339 time, or a time ago such as -2h.", "TIME"},
                    {"to", "Where it ends, in the same forms, or now.", "TIME"},
                    {"output", "The recording to create. It is never overwritten.", "FILE"}}
                + prometheusOptions() + kubeconfigOptions(),
            .run = runImport};
}

} // namespace leaseline::app
