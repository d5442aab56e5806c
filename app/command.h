#pragma once

#include "model/base/result.h"

#include <QCommandLineParser>

namespace leaseline::app {

/// Scripts rely on these.
enum ExitStatus { Done = 0, Failed = 1, WrongUsage = 2 };

/// One way to run Leaseline.
struct Command {
    enum class Needs { Nothing, Painting, Display };

    /// Empty for the window, which has no subcommand.
    QString name;
    QString synopsis;
    QString description;
    Needs needs = Needs::Nothing;
    QList<QCommandLineOption> options;
    /// How many arguments it takes beside the options.
    qsizetype leastArguments = 0;
    qsizetype mostArguments = 0;
    int (*run)(const QCommandLineParser& arguments) = nullptr;
};

Command windowCommand();
Command checkCommand();
Command recordCommand();
Command summaryCommand();
Command exportCommand();

/// Results go to stdout. Gives Failed if they can't be written.
[[nodiscard]] int printResult(const QString& text);
/// Progress and errors go to stderr.
void printProgress(const QString& line);
[[nodiscard]] int fail(const Error& error, ExitStatus status = Failed);

} // namespace leaseline::app
