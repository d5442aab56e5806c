#include "app/command.h"

#include <QApplication>
#include <QFileInfo>

#include <span>

namespace leaseline::app {

namespace {

QString usageOf(const Command& command)
{
    return "  leaseline " + (command.name + ' ' + command.synopsis).trimmed() + "\n      " + command.description + '\n';
}

/// The window's help is also the overview of all commands.
QString helpFor(const Command& command, const QList<Command>& all)
{
    QString text =
        command.name.isEmpty() ? "Leaseline records and charts the health of a Kubernetes control plane.\n\n" : "";
    text += "Usage:\n";
    for (const auto& each : command.name.isEmpty() ? all : QList{command})
        text += usageOf(each);
    text += "\nOptions:\n";
    for (const auto& option : command.options)
        text += QString("  --" + option.names().last() + ' ' + option.valueName()).leftJustified(35)
                + option.description() + '\n';
    if (command.name.isEmpty())
        text += "\nCONNECTION is any option from --kubeconfig to --prometheus-delay. RANGE is --from and --to.\n"
                "Each command has its own --help. Exit status: 0 done, 1 failed, 2 wrong usage, 3 a --require does not "
                "hold.\n";
    return text;
}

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
    const auto most = command.arguments.size() + (command.extra == Command::Extra::File ? 1 : 0);
    if (arguments.size() > most)
        return Error{QString("\"%1\" is one argument too many.").arg(arguments.at(most))};
    return std::nullopt;
}

bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
#else
    return true;
#endif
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
    const auto named = std::ranges::find(commands, arguments.value(1), &Command::name);
    auto command = named == commands.end() ? commands.first() : *named;
    if (!command.name.isEmpty())
        arguments.removeAt(1);
    command.options += {{QStringList{"h", "help"}, "Show this help."}, {"version", "Show the version."}};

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
    if (command.needs == Command::Needs::Display && !hasDisplay())
        return fail(
            {"The window needs a display, and there is none. Without one, use: leaseline record --output FILE"});

    qInstallMessageHandler(printQtMessage);
    // Qt sees none of our arguments, so it can't take one of them for its own.
    int count = 1;
    std::array<char*, 2> values{program, nullptr};
    if (command.needs == Command::Needs::Painting)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const auto application = command.needs == Command::Needs::Nothing
                                 ? std::make_unique<QCoreApplication>(count, values.data())
                                 : std::make_unique<QApplication>(count, values.data());
    QCoreApplication::setApplicationName("leaseline");
    return command.run(parser);
}

} // namespace

} // namespace leaseline::app

int main(int argc, char* argv[])
{
    QStringList arguments;
    for (const char* argument : std::span(argv, size_t(argc)))
        arguments << QString::fromLocal8Bit(argument);
    return leaseline::app::run(arguments, argv[0]);
}
