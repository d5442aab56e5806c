#include "app/command.h"
#include "app/commentary.h"
#include "app/interrupts.h"
#include "app/options.h"
#include "app/wrappedcommand.h"
#include "model/base/text.h"
#include "model/feed/livefeed.h"
#include "model/recording/markstore.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QTimer>

#include <csignal>

namespace leaseline::app {

namespace {

void putMark(const feed::Feed& feed, Instant time, const QString& text)
{
    if (const auto error = recording::MarkStore(feed.path()).put({.time = time, .text = text}))
        printProgress(error->message);
}

/// Returns when the time is up, the command has ended or the user interrupts. Gives the command's status.
int recordUntilDone(feed::LiveFeed& feed, Duration lateness, std::optional<Duration> limit, WrappedCommand* command)
{
    const Commentary commentary(feed);
    // A command that never ran has not succeeded.
    int status = command != nullptr ? Failed : Done;
    bool isEnding = false;
    bool isFinishing = false;
    // A second interrupt does not wait.
    const auto finish = [&] {
        if (std::exchange(isFinishing, true)) {
            QCoreApplication::exit();
            return;
        }
        if (feed.timeline().isCatchingUp)
            printProgress("Waiting up to 30 s for a watch that is behind. Ctrl+C ends it now.");
        feed.finish();
    };
    const auto end = [&](int signal) {
        isEnding = true;
        command != nullptr && command->isRunning() ? command->interrupt(signal) : finish();
    };
    QObject::connect(&feed, &feed::LiveFeed::finished, &commentary, [] { QCoreApplication::exit(); });
    QObject::connect(&feed, &feed::LiveFeed::fileNews, &commentary, printProgress);
    onInterrupt(end);
    if (limit)
        QTimer::singleShot(toTimeout(*limit), Qt::PreciseTimer, &commentary, [&] { end(SIGTERM); });

    QObject::connect(&feed, &feed::LiveFeed::ready, &commentary, [&] {
        printProgress(QString("Recording %1 to %2. Ctrl+C ends it.").arg(feed.timeline().run.context, feed.path()));
        if (command != nullptr && !isEnding) {
            putMark(feed, feed.now(), "start: " + command->name());
            command->start();
        }
    });
    if (command != nullptr)
        QObject::connect(command, &WrappedCommand::ended, &commentary, [&](int outcome) {
            status = outcome;
            // The events of the command's last moment are still on their way.
            putMark(feed, feed.now() + 300ms,
                    "end: " + command->name() + (status == 0 ? "" : ", status " + QString::number(status)));
            // With `--prometheus`, the scrape that covers the command's end can come a whole interval later.
            QTimer::singleShot(
                toTimeout(std::clamp<Duration>(feed.timeline().scrapeInterval(), 1s, 1min) + lateness + 250ms),
                &commentary, [&] {
                    if (!isFinishing)
                        finish();
                });
        });
    QCoreApplication::exec();
    return status;
}

int runRecord(const QCommandLineParser& arguments)
{
    const auto path = arguments.value("output");
    if (path.isEmpty())
        return fail({"record needs --output FILE."}, WrongUsage);
    const auto settings = settingsFrom(arguments);
    if (!settings)
        return fail(settings.error(), WrongUsage);
    std::optional<Duration> limit;
    if (arguments.isSet("duration")) {
        // A Qt timer can't be longer than 24 days.
        const auto duration = durationFrom(arguments, "duration", 500h);
        if (!duration)
            return fail(duration.error(), WrongUsage);
        limit = *duration;
    }
    const auto words = arguments.positionalArguments();
    const auto command = words.isEmpty() ? nullptr : std::make_unique<WrappedCommand>(words, path);
    if (command && !command->exists())
        return fail(
            {QString("There is no program \"%1\" to run. Check its name and PATH.").arg(plainLine(words.first()))});
    const auto access = accessFrom(arguments);
    if (!access)
        return fail(access.error());

    catchInterrupts();
    feed::LiveFeed feed(path);
    feed.waitForFile();
    if (!feed.problem().isEmpty())
        return fail({feed.problem()});
    feed.start(*access, *settings);
    const int status = recordUntilDone(feed, settings->lateness(), limit, command.get());

    feed.stop();
    if (!feed.problem().isEmpty()) {
        const int failed = fail({feed.path() + " lacks the end of the run, which could not be written."});
        return status != Done ? status : failed;
    }
    printProgress(QString("Wrote %1: %2, %3.")
                      .arg(feed.path(), formatDuration(feed.timeline().whole().length()),
                           formatBytes(double(QFileInfo(feed.path()).size()))));
    return status;
}

} // namespace

Command recordCommand()
{
    return {.name = "record",
            .synopses = {"[CONNECTION] --output FILE [--duration 10m] [-- COMMAND...]"},
            .description = "Record a cluster without a window, until the time is up, COMMAND ends or you interrupt it.",
            .options =
                QList<QCommandLineOption>{{"output", "The recording to create. It is never overwritten.", "FILE"},
                                          {"duration", "Stop after this long.", "TIME"}}
                + connectionOptions(),
            .extra = Command::Extra::Program,
            .run = runRecord};
}

} // namespace leaseline::app
