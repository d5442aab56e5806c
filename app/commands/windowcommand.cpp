#include "app/command.h"
#include "app/interrupts.h"
#include "app/options.h"
#include "ui/window/mainwindow.h"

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
    const bool isDemo = arguments.isSet("demo");
    if (isDemo && !file.isEmpty())
        return fail({"--demo plays a recording of its own. Leave out the file, or --demo."}, WrongUsage);
    if ((isDemo || !file.isEmpty()) && !output.isEmpty())
        return fail({"A recording that is opened is not written again. Leave out --output."}, WrongUsage);
    if (!output.isEmpty() && QFileInfo::exists(output))
        return fail({output + " exists, and a recording never overwrites a file. Choose another name."});

    QApplication::setWindowIcon(QIcon(":/leaseline.png"));
    QApplication::setDesktopFileName("org.leaseline.Leaseline");
    onInterrupt([](int) {
        QApplication::closeAllWindows();
        QApplication::exit();
    });
    ui::Preferences preferences;
    // A user who gives no options and has no cluster gets the demo.
    const bool asksForNothing = arguments.optionNames().isEmpty();
    ui::Session session({arguments.value("kubeconfig"), arguments.value("context"), *settings, output, asksForNothing,
                         prometheusOptionsFrom(arguments)});
    ui::MainWindow window(session, preferences);
    isDemo ? session.playDemo() : file.isEmpty() ? session.connectTo() : session.open(file);
    window.show();
    const int status = QApplication::exec();
    // The other windows refer to `preferences`, so they must be deleted before it.
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return status;
}

} // namespace

Command windowCommand()
{
    return {.synopses = {"[CONNECTION] [--output FILE]", "FILE", "--demo"},
            .description = "Open the window on a cluster and record it, on a recording, or on the demo.",
            .needs = Command::Needs::Display,
            .options = QList<QCommandLineOption>{{"output", "Where to record. Default: your data folder.", "FILE"},
                                                 {"demo", "Play a bundled recording of a real load test."}}
                       + connectionOptions(),
            .extra = Command::Extra::File,
            .run = runWindow};
}

} // namespace leaseline::app
