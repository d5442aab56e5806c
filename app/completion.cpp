#include "app/completion.h"

#include "app/options.h"
#include "model/base/text.h"
#include "ui/export/plans.h"
#include "ui/timeline/lanes/lanes.h"

#include <QTimeZone>

namespace leaseline::app {

namespace {

struct Offer {
    QStringList candidates;
    bool allowsFiles = false;
};

QStringList contextsFor(const QStringList& words)
{
    QCommandLineParser parser;
    parser.addOptions(kubeconfigOptions());
    // An unfinished command line fails to parse, but the parser keeps the options that it did understand.
    parser.parse(QStringList("leaseline") + words);
    const auto config = kube::Kubeconfig::load(parser.value("kubeconfig"));
    auto names = config ? config->contexts() : QStringList();
    names.removeIf([](const QString& name) { return name != plainLine(name); });
    return names;
}

Offer valuesOf(const QCommandLineOption& option, const QStringList& words)
{
    const auto name = option.names().last();
    Offer offer{.allowsFiles = option.valueName() == "FILE"};
    if (option.valueName().contains('|')) {
        offer.candidates = option.valueName().split('|');
    } else if (option.valueName() == "LANE") {
        offer.candidates = ui::laneIds();
    } else if (name == "context") {
        offer.candidates = contextsFor(words);
    } else if (name == "format") {
        offer.candidates << "report\tThe report, as PDF, HTML or Markdown";
        for (const auto& format : ui::formats)
            offer.candidates << format.name + QString('\t') + format.title;
    } else if (name == "limit") {
        for (const auto* objective : catalog::allObjectives)
            offer.candidates << objective->id + QString("=\t") + objective->title;
    } else if (name == "time-zone") {
        offer.candidates = {"utc", "local"};
        for (const auto& zone : QTimeZone::availableTimeZoneIds())
            offer.candidates << zone;
    }
    return offer;
}

Offer offerFor(const QList<Command>& all, const QStringList& before, const QString& typed)
{
    const auto& command = commandNamed(all, before.value(0));
    if (before.contains("--"))
        return {.allowsFiles = true};
    for (const auto& option : command.options) {
        const auto flag = "--" + option.names().last();
        if (!option.valueName().isEmpty() && (before.endsWith(flag) || typed.startsWith(flag + '=')))
            return valuesOf(option, before);
    }
    Offer offer{.allowsFiles =
                    !typed.startsWith('-') && (!command.arguments.isEmpty() || command.extra == Command::Extra::File)};
    if (before.isEmpty() && offer.allowsFiles) {
        for (const auto& each : all.sliced(1))
            offer.candidates << each.name + '\t' + each.description;
    } else if (!offer.allowsFiles) {
        for (const auto& option : command.options + commonOptions())
            offer.candidates << "--" + option.names().last() + '\t' + option.description();
    }
    return offer;
}

} // namespace

QString completionsFor(const QList<Command>& all, QStringList words)
{
    const auto typed = words.isEmpty() ? QString() : words.takeLast();
    const auto start = typed.startsWith("--") && typed.contains('=') ? typed.section('=', 1) : typed;
    const auto offer = offerFor(all, words, typed);
    QString text;
    for (const auto& candidate : offer.candidates)
        text += candidate.startsWith(start) ? candidate + '\n' : QString();
    return text + (offer.allowsFiles ? ":0\n" : ":4\n");
}

} // namespace leaseline::app
