#include "app/reading.h"

#include "model/base/text.h"
#include "model/feed/filefeed.h"
#include "model/report/wording/wording.h"

namespace leaseline::app {

namespace {

Result<Span> rangeFrom(const QCommandLineParser& arguments, const Timeline& timeline)
{
    const auto from = arguments.isSet("from") ? timeFrom(arguments, "from", timeline) : Instant();
    if (!from)
        return from.error();
    const auto to = arguments.isSet("to") ? timeFrom(arguments, "to", timeline, *from + 1us) : timeline.end;
    if (!to)
        return to.error();
    const Span range{std::max(*from, Instant()), std::min(*to, timeline.end)};
    if (range.from >= range.to)
        return Error{"--from and --to leave nothing of the recording, which covers "
                     + report::describeRange(timeline, timeline.whole()) + '.'};
    return range;
}

Result<QTimeZone> zoneFrom(const QCommandLineParser& arguments)
{
    const auto name = arguments.value("time-zone");
    if (name.compare("utc", Qt::CaseInsensitive) == 0)
        return QTimeZone();
    if (name == u"local")
        return QTimeZone::systemTimeZone();
    if (QTimeZone::isTimeZoneIdAvailable(name.toUtf8()))
        return QTimeZone(name.toUtf8());
    return Error{"--time-zone must be utc, local, or a name such as Europe/Berlin."};
}

} // namespace

QList<QCommandLineOption> readingOptions()
{
    return {{"from", "Where the range starts: an RFC 3339 time, an offset such as 90s, or a mark's text.", "TIME"},
            {"to", "Where it ends, in the same forms.", "TIME"},
            {"time-zone", "For text and pictures: utc, local, or such as Europe/Berlin. Default: utc.", "ZONE", "utc"}};
}

Result<RunRead, int> readRun(const QCommandLineParser& arguments, const QString& path)
{
    const auto zone = zoneFrom(arguments);
    if (!zone)
        return fail(zone.error(), WrongUsage);
    SlowProgress progress("Reading " + path);
    const auto analyzer = feed::loadRecording(path, [&](double share) { progress.report(share); });
    if (!analyzer)
        return fail(analyzer.error());
    (*analyzer)->setZone(*zone);
    const std::shared_ptr<const Timeline> timeline(*analyzer, &(*analyzer)->timeline());
    const auto range = rangeFrom(arguments, *timeline);
    if (!range)
        return fail(range.error(), WrongUsage);
    return RunRead{timeline, *range};
}

Result<Instant> timeFrom(const QCommandLineParser& arguments, const QString& option, const Timeline& timeline,
                         Instant notBefore)
{
    const auto text = arguments.value(option);
    if (const auto wall = parseRfc3339(text))
        return timeline.clock.find(*wall);
    if (const auto offset = parseDuration(text == "0" ? "0s" : text)) {
        if (std::ranges::find(timeline.marks, text, &Mark::text) != timeline.marks.end())
            return Error{
                QString("--%1 %2 is both an offset and a mark's text. Give its time in RFC 3339.").arg(option, text)};
        return Instant(*offset);
    }

    const auto marks = timeline.marksIn(timeline.whole());
    const auto wanted = plainLine(text, Mark::longestText);
    QStringList texts;
    for (const auto& mark : marks)
        texts << mark.text;
    texts.removeDuplicates();
    // A mark can be named by the start of its text, if no other mark's text starts the same way.
    auto fitting = texts;
    fitting.removeIf([&](const QString& each) {
        return texts.contains(wanted) ? each != wanted : wanted.isEmpty() || !each.startsWith(wanted);
    });
    if (fitting.size() == 1) {
        const auto first = std::ranges::find(marks, fitting.first(), &Mark::text);
        const auto later = std::find_if(
            first, marks.end(), [&](const Mark& mark) { return mark.text == first->text && mark.time >= notBefore; });
        return (later != marks.end() ? later : first)->time;
    }
    for (auto& each : texts)
        each = '"' + each + '"';
    return Error{
        QString("--%1 must be a time such as %2, an offset from the start such as 90s, or the text of one mark. %3.")
            .arg(option, formatRfc3339(timeline.clock.at(Instant())),
                 texts.isEmpty() ? "This recording has no marks" : "The marks are " + listSome(texts, 12))};
}

} // namespace leaseline::app
