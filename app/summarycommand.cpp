#include "app/options.h"
#include "model/analysis/summaryjson.h"
#include "model/analysis/summarytext.h"
#include "model/feed/filefeed.h"

#include <QJsonDocument>

namespace leaseline::app {

namespace {

int runSummary(const QCommandLineParser& arguments)
{
    const auto recording = feed::loadRecording(arguments.positionalArguments().first());
    if (!recording)
        return fail(recording.error());
    const auto& timeline = (*recording)->timeline();
    const auto range = rangeFrom(arguments, timeline);
    if (!range)
        return fail(range.error(), WrongUsage);
    const auto summary = analysis::summarize(timeline, *range);
    return printResult(arguments.isSet("json") ? QString::fromUtf8(QJsonDocument(toJson(summary, timeline)).toJson())
                                               : toText(summary, timeline));
}

} // namespace

Command summaryCommand()
{
    return {.name = "summary",
            .synopsis = "FILE [RANGE] [--json]",
            .description = "Print a recording's changes of leader, figures and gaps.",
            .options = QList<QCommandLineOption>{{"json", "Print JSON, for scripts."}} + rangeOptions(),
            .leastArguments = 1,
            .mostArguments = 1,
            .run = runSummary};
}

} // namespace leaseline::app
