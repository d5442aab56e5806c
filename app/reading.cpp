#include "app/reading.h"

#include "model/base/text.h"
#include "model/feed/filefeed.h"
#include "model/report/wording/wording.h"
#include <QRegularExpression>

namespace leaseline::app {

namespace {

/// The texts that a user's word stands for: itself if it is one of them, or else all that start with it.
QStringList textsFitting(QStringList texts, const QString& wanted)
{
    const bool isExact = texts.contains(wanted);
    texts.removeDuplicates();
    texts.removeIf(
        [&](const QString& each) { return isExact ? each != wanted : wanted.isEmpty() || !each.startsWith(wanted); });
    return texts;
}

QString listQuoted(QStringList texts)
{
    texts.removeDuplicates();
    for (auto& each : texts)
        each = '"' + each + '"';
    return listSome(texts, 12);
}

Result<Span> phaseFrom(const QString& text, const Timeline& timeline)
{
    auto phases = timeline.phasesIn(timeline.whole());
    if (phases.empty())
        return Error{"--phase needs a recording with phases, and this has none. Add them with: leaseline mark"};
    QStringList names;
    for (const auto& phase : phases)
        names << phase.name;
    const auto wanted = plainLine(text, Mark::longestText + 5);
    static const QRegularExpression numbered(R"(^(.+)#([1-9]\d{0,3})$)");
    const auto parts = names.contains(wanted) ? QRegularExpressionMatch() : numbered.match(wanted);
    const auto fitting = textsFitting(names, parts.hasMatch() ? parts.captured(1) : wanted);
    if (fitting.size() != 1)
        return Error{"--phase must be the name of one phase. The phases are " + listQuoted(names) + '.'};
    std::erase_if(phases, [&](const Phase& phase) { return phase.name != fitting.first(); });
    const size_t number = parts.hasMatch() ? parts.captured(2).toUInt() : phases.size() == 1 ? 1 : 0;
    if (number == 0 || number > phases.size())
        return Error{QString("The recording has %1 called \"%2\". Choose with a number, such as: --phase \"%2#%3\"")
                         .arg(counted(std::ssize(phases), "phase"), fitting.first(), QString::number(phases.size()))};
    return phases[number - 1].span;
}

Result<std::map<QString, double>> limitsFrom(const QCommandLineParser& arguments)
{
    QStringList ids;
    for (const auto* objective : catalog::allObjectives)
        ids << objective->id;
    std::map<QString, double> limits;
    for (const auto& text : arguments.values("limit")) {
        const auto id = text.section('=', 0, 0).trimmed();
        const auto value = text.section('=', 1).trimmed();
        const auto duration = parseDuration(value);
        const double seconds = duration ? toSeconds(*duration) : value.toDouble();
        if (!ids.contains(id) || !std::isfinite(seconds) || seconds <= 0)
            return Error{
                QString("--limit \"%1\" must be ID=TIME, such as pod-startup=10s, with a time above 0. The ids are %2.")
                    .arg(plainLine(text, 100), ids.join(", "))};
        if (limits.try_emplace(id, seconds).first->second != seconds)
            return Error{QString("--limit gives %1 two limits. Keep one.").arg(id)};
    }
    return limits;
}

Result<Span> rangeFrom(const QCommandLineParser& arguments, const Timeline& timeline)
{
    if (arguments.isSet("phase")) {
        if (arguments.isSet("from") || arguments.isSet("to"))
            return Error{"--phase is a range by itself, so it takes no --from or --to. Keep one."};
        return phaseFrom(arguments.value("phase"), timeline);
    }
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

} // namespace

Result<QTimeZone> zoneFrom(const QCommandLineParser& arguments)
{
    const auto name = arguments.value("time-zone");
    if (name.compare("utc", Qt::CaseInsensitive) == 0)
        return QTimeZone();
    if (name == u"local")
        return QTimeZone::systemTimeZone();
    if (QTimeZone::isTimeZoneIdAvailable(name.toUtf8())
        || (name.startsWith(u"UTC") && QTimeZone(name.toUtf8()).isValid()))
        return QTimeZone(name.toUtf8());
    return Error{"--time-zone must be utc, local, a name such as Europe/Berlin, or an offset such as UTC+02:00."};
}

QList<QCommandLineOption> readingOptions()
{
    return {{"from",
             "Where the range starts: an RFC 3339 time, an offset such as 90s, a mark's text or a phase's name.",
             "TIME"},
            {"to", "Where it ends, in the same forms.", "TIME"},
            {"phase", "Take this phase as the range.", "NAME"},
            {"limit", "Give an objective another limit, such as pod-startup=10s. May be repeated.", "ID=VALUE"},
            {"time-zone", "For text and pictures: utc, local, or such as Europe/Berlin. Default: utc.", "ZONE", "utc"}};
}

Result<RunRead, int> readRun(const QCommandLineParser& arguments, const QString& path, const QString& prefix)
{
    const auto zone = zoneFrom(arguments);
    if (!zone)
        return fail(zone.error(), WrongUsage);
    const auto limits = limitsFrom(arguments);
    if (!limits)
        return fail(limits.error(), WrongUsage);
    SlowProgress progress("Reading " + path);
    const auto analyzer = feed::loadRecording(path, [&](double share) { progress.report(share); });
    if (!analyzer)
        return fail(analyzer.error());
    (*analyzer)->setZone(*zone);
    (*analyzer)->setLimits(*limits);
    const std::shared_ptr<const Timeline> timeline(*analyzer, &(*analyzer)->timeline());
    const auto range = rangeFrom(arguments, *timeline);
    if (!range)
        return fail(range.error().prefixed(prefix), WrongUsage);
    return RunRead{timeline, *range};
}

Result<std::vector<report::Comparison::Run>, int> readRuns(const QCommandLineParser& arguments,
                                                           const QStringList& paths)
{
    using report::Comparison;
    if (paths.size() > Comparison::mostRuns)
        return fail({QString("That is %1 recordings, and the limit is %2. Leave some out.")
                         .arg(paths.size())
                         .arg(Comparison::mostRuns)},
                    WrongUsage);
    const auto names = Comparison::namesOf(paths);
    std::vector<Comparison::Run> runs;
    for (const auto& path : paths) {
        const auto run = readRun(arguments, path, paths.size() > 1 ? path + ": " : QString());
        if (!run)
            return run.error();
        runs.push_back({names.at(std::ssize(runs)), run->timeline, run->range});
    }
    return runs;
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

    auto marks = timeline.marksIn(timeline.whole());
    // A phase's name stands for its start, unless a mark fits too.
    const auto fits = [&](const Mark& mark) { return mark.text.startsWith(plainLine(text, Mark::longestText)); };
    for (const auto& phase :
         std::ranges::none_of(marks, fits) ? timeline.phasesIn(timeline.whole()) : std::vector<Phase>())
        marks.push_back({phase.mark, phase.span.from, phase.name});
    const auto wanted = plainLine(text, Mark::longestText);
    QStringList texts;
    for (const auto& mark : marks)
        texts << mark.text;
    const auto fitting = textsFitting(texts, wanted);
    if (fitting.size() == 1) {
        const auto first = std::ranges::find(marks, fitting.first(), &Mark::text);
        const auto later = std::find_if(
            first, marks.end(), [&](const Mark& mark) { return mark.text == first->text && mark.time >= notBefore; });
        return (later != marks.end() ? later : first)->time;
    }
    return Error{
        QString("--%1 must be a time such as %2, an offset from the start such as 90s, or the text of one mark. %3.")
            .arg(option, formatRfc3339(timeline.clock.at(Instant())),
                 texts.isEmpty() ? "This recording has no marks" : "The marks are " + listQuoted(texts))};
}

} // namespace leaseline::app
