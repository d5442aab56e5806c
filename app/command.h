#pragma once

#include "model/base/result.h"

#include <QCommandLineParser>
#include <QElapsedTimer>

namespace leaseline::app {

/// The exit statuses. Scripts rely on their values.
enum ExitStatus { Done = 0, Failed = 1, WrongUsage = 2, RequirementFailed = 3 };

/// A subcommand such as `record`, or the window.
struct Command {
    enum class Needs { Nothing, Painting, Display };
    /// What may follow the required arguments. A program and its own arguments come after `--`.
    enum class Extra { Nothing, File, Files, Text, Program };

    /// Empty for the window, which has no subcommand.
    QString name;
    /// One usage line for each way to call it.
    QStringList synopses;
    QString description;
    Needs needs = Needs::Nothing;
    QList<QCommandLineOption> options;
    /// The required positional arguments, worded as an error message names them.
    QStringList arguments;
    Extra extra = Extra::Nothing;
    int (*run)(const QCommandLineParser& arguments) = nullptr;
};

Command windowCommand();
Command checkCommand();
Command recordCommand();
Command summaryCommand();
Command exportCommand();
Command markCommand();
Command compareCommand();
Command importCommand();

/// The first of `all` is the window, which takes whatever names no other command.
const Command& commandNamed(const QList<Command>& all, QStringView name);
/// The options that every command accepts in addition to its own.
QList<QCommandLineOption> commonOptions();

/// Results go to stdout. Gives Failed if they can't be written.
[[nodiscard]] int printResult(const QString& text);
/// Progress and errors go to stderr, one line at a time. Neither stream gets terminal control characters.
void printProgress(const QString& line);
[[nodiscard]] int fail(const Error& error, ExitStatus status = Failed);

/// Prints how far some work is, every two seconds. Quick work prints nothing.
class SlowProgress {
public:
    explicit SlowProgress(QString work);
    /// From 0 to 1.
    void report(double share);

private:
    QString m_work;
    QElapsedTimer m_silence;
};

} // namespace leaseline::app
