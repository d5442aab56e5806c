#include "app/help.h"

#include "app/options.h"

namespace leaseline::app {

namespace {

constexpr auto purpose = "records and charts the health of a Kubernetes control plane";
constexpr auto placeholders =
    "CONNECTION is any option from --kubeconfig to --prometheus-delay. RANGE is --from and --to, or --phase.";
constexpr auto exitStatuses = "0 done, 1 failed, 2 wrong usage, 3 a --require or --require-objectives does not hold.";

/// The usage lines, without the program's name.
QStringList usagesOf(const Command& command)
{
    QStringList lines;
    for (const auto& synopsis : command.synopses)
        lines << (command.name + ' ' + synopsis).simplified();
    return lines;
}

QString spellingOf(const QCommandLineOption& option)
{
    return ("--" + option.names().last() + ' ' + option.valueName()).trimmed();
}

/// Writes `start`, then wraps the text in a column from `indent` to the edge of a small terminal.
QString hanging(const QString& start, qsizetype indent, const QString& text)
{
    constexpr qsizetype width = 80;
    QString done;
    QString line = start.leftJustified(indent - 1);
    for (const auto& word : text.split(' ')) {
        if (line.size() + 1 + word.size() > width && line.size() >= indent)
            done += std::exchange(line, QString(indent - 1, ' ')) + '\n';
        line += ' ' + word;
    }
    return done + line + '\n';
}

QString roff(QString text)
{
    return "\\&" + text.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq") + '\n';
}

QString roffItem(const QString& term, const QString& text)
{
    return ".TP\n.B\n" + roff(term) + roff(text);
}

QString roffSection(const Command& command)
{
    QString text = ".SS " + (command.name.isEmpty() ? "The window" : command.name) + '\n' + roff(command.description);
    // These options are listed once, in the window's section, and not again for each command.
    const bool refersToWindow = !command.name.isEmpty() && command.synopses.first().contains("CONNECTION");
    QStringList shared;
    for (const auto& option : refersToWindow ? connectionOptions() : QList<QCommandLineOption>())
        shared << spellingOf(option);
    for (const auto& option : command.options) {
        if (!shared.contains(spellingOf(option)))
            text += roffItem(spellingOf(option), option.description());
    }
    return text;
}

} // namespace

QString helpFor(const Command& command, const QList<Command>& all)
{
    const bool isOverview = command.name.isEmpty();
    QString text = isOverview ? QString("Leaseline %1.\n\nUsage:\n").arg(purpose) : "Usage:\n";
    for (const auto& each : isOverview ? all : QList{command}) {
        for (const auto& usage : usagesOf(each))
            text += hanging("  leaseline", 12, usage);
        text += hanging({}, 6, each.description);
    }
    text += "\nOptions:\n";
    for (const auto& option : command.options) {
        const auto spelling = "  " + spellingOf(option);
        text += spelling.size() < 28 ? hanging(spelling, 30, option.description())
                                     : spelling + '\n' + hanging({}, 30, option.description());
    }
    if (isOverview)
        text +=
            '\n'
            + hanging({}, 2, placeholders + QString(" Each command has its own --help. Exit status: ") + exitStatuses);
    return text;
}

QString manPage(const QList<Command>& all)
{
    QString text = ".TH LEASELINE 1 \"\" \"Leaseline " LEASELINE_VERSION "\"\n.nh\n.ad l\n.SH NAME\nleaseline \\- ";
    text += purpose + QString("\n.SH SYNOPSIS\n");
    for (const auto& command : all)
        for (const auto& usage : usagesOf(command))
            text += ".SY leaseline\n" + roff(usage);
    text += ".YS\n.SH DESCRIPTION\n"
            + roff("Leaseline follows Leases, nodes, the schedulers and metrics-server through a load test. Every "
                   "figure is right through a failover, and every gap says why. It needs a kubeconfig, and it only "
                   "reads. It also runs as kubectl leaseline.")
            + ".PP\n" + roff(placeholders) + ".SH COMMANDS\n";
    for (const auto& command : all)
        text += roffSection(command);
    return text + ".SH EXIT STATUS\n" + roff(exitStatuses + QString(" With a COMMAND, record exits with its status."))
           + ".SH ENVIRONMENT\n" + roffItem("KUBECONFIG", "The kubeconfig files, merged as kubectl merges them.")
           + roffItem("LEASELINE_RECORDING", "Set for the COMMAND of record: the file to pass to mark.") + ".SH FILES\n"
           + roffItem("~/.local/share/leaseline/recordings", "Where the window records without --output.")
           + roffItem("~/.config/leaseline/settings.ini", "The window's settings.") + ".SH SEE ALSO\n"
           + roff("kubectl(1). The manual starts at share/doc/leaseline/README.md, under /usr or your own prefix.");
}

} // namespace leaseline::app
