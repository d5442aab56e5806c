#include "app/command.h"
#include "app/completion.h"
#include "app/help.h"
#include "model/feed/worker.h"
#include "model/platform/platform.h"

#include <QApplication>
#include <QFileInfo>

namespace leaseline::app {

namespace {

std::optional<Error> findUsageError(const Command& command, const QCommandLineParser& parser, const QStringList& words)
{
    const auto arguments = parser.positionalArguments();
    if (arguments.size() < command.arguments.size())
        return Error{command.name + " needs " + command.arguments.at(arguments.size()) + '.'};
    if (command.extra == Command::Extra::Program) {
        const auto dashes = words.indexOf("--");
        if (arguments.size() != (dashes < 0 ? 0 : words.size() - dashes - 1) || dashes + 1 == words.size())
            return Error{"A COMMAND to run comes last, after \"--\"."};
        return std::nullopt;
    }
    if (command.name.isEmpty() && !arguments.isEmpty() && !QFileInfo::exists(arguments.first())
        && (arguments.size() > 1 || !arguments.first().contains('.')))
        return Error{QString("\"%1\" is neither a command nor a file. A command comes first.").arg(arguments.first())};
    const auto most = command.arguments.size() + (command.extra == Command::Extra::Nothing ? 0 : 1);
    if (arguments.size() > most && command.extra != Command::Extra::Files)
        return Error{QString("\"%1\" is one argument too many.").arg(arguments.at(most))};
    return std::nullopt;
}

/// Outside a desktop session Qt complains of a variable that Leaseline has no use for.
void printQtMessage(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message)
{
    if (!message.startsWith("QStandardPaths: XDG_RUNTIME_DIR not set"))
        printProgress(message);
}

int run(QStringList arguments, char* program)
{
    const QList<Command> commands{windowCommand(),  checkCommand(),  recordCommand(),  markCommand(),
                                  summaryCommand(), exportCommand(), compareCommand(), importCommand()};
    // Two hidden commands: one for the shells' completion scripts, and one with which the build makes the man page.
    if (arguments.value(1) == "__complete")
        return printResult(completionsFor(commands, arguments.sliced(2)));
    if (arguments.value(1) == "__man")
        return printResult(manPage(commands));

    auto command = commandNamed(commands, arguments.value(1));
    if (!command.name.isEmpty())
        arguments.removeAt(1);
    command.options += commonOptions();

    QCommandLineParser parser;
    parser.addOptions(command.options);
    const auto error = parser.parse(arguments) ? findUsageError(command, parser, arguments) : Error{parser.errorText()};
    if (parser.isSet("help"))
        return printResult(helpFor(command, commands));
    if (parser.isSet("version"))
        return printResult("leaseline " LEASELINE_VERSION "\n");
    if (error)
        return fail({error->message + " See: " + QString("leaseline %1 --help").arg(command.name).simplified()},
                    WrongUsage);
    if (command.needs == Command::Needs::Display && !platform::hasDisplay())
        return fail(
            {"The window needs a display, and there is none. Without one, use: leaseline record --output FILE"});

    qInstallMessageHandler(printQtMessage);
    // Qt sees none of our arguments, so it can't take one of them for its own.
    int count = 1;
    std::array<char*, 2> values{program, nullptr};
    if (command.needs == Command::Needs::Painting)
        platform::paintOffscreen();
    const auto application = command.needs == Command::Needs::Nothing
                                 ? std::make_unique<QCoreApplication>(count, values.data())
                                 : std::make_unique<QApplication>(count, values.data());
    QCoreApplication::setApplicationName("leaseline");
    const int status = command.run(parser);
    feed::waitForBackgroundCleanUp();
    return status;
}

} // namespace

} // namespace leaseline::app

int main(int argc, char* argv[])
{
    char* const program = argv[0];
    return leaseline::app::run(leaseline::platform::commandLine(argc, argv), program);
}
