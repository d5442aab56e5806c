#include "app/options.h"
#include "model/feed/filefeed.h"
#include "ui/export/picture.h"
#include "ui/timeline/lanes.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace leaseline::app {

namespace {

constexpr int longestSide = 16000;

Result<ui::PictureOptions> pictureOptionsFrom(const QCommandLineParser& arguments)
{
    static const QRegularExpression form(R"(^(\d{1,5})x(\d{1,5})$)");
    const auto size = form.match(arguments.value("size"));
    const ui::PictureOptions options{{size.captured(1).toInt(), size.captured(2).toInt()},
                                     arguments.value("scale").toDouble(),
                                     arguments.values("lane")};
    QStringList ids;
    for (const auto& lane : ui::optionalLanes())
        ids << lane.id;
    if (!std::ranges::all_of(options.optionalLanes, [&](const QString& id) { return ids.contains(id); }))
        return Error{"--lane must be one of " + ids.join(", ") + '.'};
    if (options.size.width() < 320 || options.size.height() < 200)
        return Error{"--size must be WIDTHxHEIGHT, such as 1600x1000, and at least 320x200."};
    if (!(options.scale >= 0.25 && options.scale <= 8))
        return Error{"--scale must be a number from 0.25 to 8."};
    if (std::max(options.size.width(), options.size.height()) * options.scale > longestSide)
        return Error{"--size times --scale may be at most 16,000 pixels each way."};
    return options;
}

int runExport(const QCommandLineParser& arguments)
{
    const auto input = arguments.positionalArguments().first();
    const auto output = arguments.value("output");
    if (!output.endsWith(".png", Qt::CaseInsensitive))
        return fail({"export needs --output FILE.png."}, WrongUsage);
    if (QFileInfo::exists(output) && QFileInfo(output) == QFileInfo(input))
        return fail({"--output is the recording itself. Choose another name."}, WrongUsage);
    const auto options = pictureOptionsFrom(arguments);
    if (!options)
        return fail(options.error(), WrongUsage);
    const auto theme = arguments.value("theme");
    if (theme != "light" && theme != "dark")
        return fail({"--theme must be light or dark."}, WrongUsage);

    const auto recording = feed::loadRecording(input);
    if (!recording)
        return fail(recording.error());
    const auto& timeline = (*recording)->timeline();
    const auto range = rangeFrom(arguments, timeline);
    if (!range)
        return fail(range.error(), WrongUsage);
    const auto picture =
        ui::renderPicture(timeline, *range, theme == "dark" ? ui::Theme::dark() : ui::Theme::light(), *options);
    if (const auto error = ui::savePicture(picture, output))
        return fail(*error);
    printProgress("Wrote " + output + '.');
    return Done;
}

} // namespace

Command exportCommand()
{
    return {.name = "export",
            .synopsis = "FILE [RANGE] --output X.png [--size 1600x1000] [--scale 2] [--theme light|dark] [--lane NAME]",
            .description = "Draw a recording's timeline as a picture.",
            .needs = Command::Needs::Painting,
            .options =
                QList<QCommandLineOption>{
                    {"output", "The picture to write.", "FILE"},
                    {"size", "The layout's size. Default: 1600x1000.", "WxH", "1600x1000"},
                    {"scale", "Pixels for each unit of the size. Default: 1.", "NUMBER", "1"},
                    {"theme", "light or dark. Default: light.", "NAME", "light"},
                    {"lane", "Also draw this optional lane, such as attempts. May be repeated.", "NAME"}}
                + rangeOptions(),
            .leastArguments = 1,
            .mostArguments = 1,
            .run = runExport};
}

} // namespace leaseline::app
