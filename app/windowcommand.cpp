#include "app/interrupts.h"
#include "app/options.h"
#include "ui/mainwindow.h"

#include <QApplication>
#include <QFileInfo>

namespace leaseline::app {

namespace {

int runWindow(const QCommandLineParser& arguments)
{
    const auto settings = settingsFrom(arguments);
    if (!settings)
        return fail(settings.error(), WrongUsage);
    const auto file = arguments.positionalArguments().value(0);
    const auto output = arguments.value("output");
    if (!file.isEmpty() && !output.isEmpty())
        return fail({"A recording that is opened is not written again. Leave out --output."}, WrongUsage);
    if (!output.isEmpty() && QFileInfo::exists(output))
        return fail({output + " exists, and a recording never overwrites a file. Choose another name."});

    const auto& theme = ui::Theme::light();
    theme.apply();
    QApplication::setWindowIcon(QIcon(":/leaseline.png"));
    quitOnInterrupt();
    ui::Session session({arguments.value("kubeconfig"), arguments.value("context"), *settings, output});
    ui::MainWindow window(session, theme);
    file.isEmpty() ? session.connectTo() : session.open(file);
    window.show();
    return QApplication::exec();
}

} // namespace

Command windowCommand()
{
    return {.synopsis = "[CONNECTION] [--output FILE]\n  leaseline FILE",
            .description = "Open the window on a cluster and record it, or on a recording.",
            .needs = Command::Needs::Display,
            .options = QList<QCommandLineOption>{{"output", "Where to record. Default: your data folder.", "FILE"}}
                       + connectionOptions(),
            .mostArguments = 1,
            .run = runWindow};
}

} // namespace leaseline::app
