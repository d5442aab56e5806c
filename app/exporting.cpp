#include "app/exporting.h"

#include "app/command.h"
#include "app/interrupts.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTimer>

namespace leaseline::app {

QList<QCommandLineOption> pictureOptions()
{
    return {
        {"size", "A picture's layout, " + ui::ExportOptions::sizeLimit() + ". Default: 1600x1000.", "WxH", "1600x1000"},
        {"scale", "Pixels of a PNG for each unit of the size, " + ui::ExportOptions::scaleLimit() + ". Default: 1.",
         "NUMBER", "1"},
        {"theme", "Default: light.", "light|dark", "light"}};
}

Result<ui::ExportOptions> exportOptionsFrom(const QCommandLineParser& arguments, std::optional<ui::Format> format)
{
    const auto output = arguments.value("output");
    if (const auto named = ui::formatNamed(QFileInfo(output).suffix()); !format && named != ui::Format::Clusterloader)
        format = named;
    if (!format || output.isEmpty())
        return Error{"This needs --output FILE, ending in .png, .svg, .pdf, .html, .md or, for export, .csv."};
    for (const auto& input : arguments.positionalArguments() + arguments.values("baseline")) {
        if (QFileInfo::exists(output) && QFileInfo(output) == QFileInfo(input))
            return Error{"--output is the recording itself. Choose another name."};
    }

    static const QRegularExpression form(R"(^(\d{1,5})x([1-9]\d{0,4})$)");
    const auto size = form.match(arguments.value("size"));
    if (!size.hasMatch())
        return Error{"--size must be WIDTHxHEIGHT, such as 1600x1000."};
    const auto theme = arguments.value("theme");
    if (theme != "light" && theme != "dark")
        return Error{"--theme must be light or dark."};
    const ui::ExportOptions options{*format,
                                    output,
                                    {size.captured(1).toInt(), size.captured(2).toInt()},
                                    arguments.value("scale").toDouble(),
                                    theme == "dark" ? ui::Theme::dark() : ui::Theme::light()};
    if (const auto problem = options.problem())
        return Error{problem->message + " Check --size and --scale."};
    return options;
}

int runExport(ui::ExportPlan plan)
{
    ui::ExportJob job(std::move(plan));
    onInterrupt([&](int) { job.cancel(); });
    SlowProgress progress("Exporting");
    QTimer ticker;
    QObject::connect(&ticker, &QTimer::timeout, [&] { progress.report(job.progress()); });
    ticker.start(250ms);
    QObject::connect(&job, &ui::ExportJob::finished, [] { QCoreApplication::exit(); });
    QCoreApplication::exec();

    if (job.error())
        return fail(*job.error());
    for (const auto& warning : job.output().warnings)
        printProgress("Note: " + warning);
    for (const auto& [path, content] : job.output().files)
        printProgress("Wrote " + path + '.');
    return Done;
}

} // namespace leaseline::app
