#include "model/phaselog/logreader.h"

#include "model/base/text.h"
#include "model/observation/mark.h"

#include <QFile>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTextStream>

namespace leaseline::phaselog {
namespace {

struct PhaseList {
    std::vector<LoggedPhase> phases;
    /// The places of those that have not ended, by the names that the log gives them.
    std::map<QString, size_t> open;

    void start(const QString& key, const QString& name, const LogTime& time)
    {
        const auto shown = plainLine(name, Mark::longestText);
        // A log that was gathered from both stdout and a file has each line twice.
        const auto isSame = [&](const LoggedPhase& phase) { return phase.from == time && phase.name == shown; };
        if (!time.date.isValid() || shown.isEmpty() || std::ranges::any_of(phases, isSame))
            return;
        open[key] = phases.size();
        phases.push_back({shown, time});
    }

    void end(const QString& key, const LogTime& time)
    {
        if (const auto place = open.extract(key); place && time.date.isValid())
            phases[place.mapped()].to = time;
    }
};

LogTime logTimeOf(const QDateTime& time, bool hasOffset)
{
    return {time.date(), std::chrono::milliseconds(time.time().msecsSinceStartOfDay()), true,
            hasOffset ? std::optional<Duration>(std::chrono::seconds(time.offsetFromUtc())) : std::nullopt};
}

/// The patterns allow a backslash before each quote, as in a container runtime's JSON log.
void addSteps(PhaseList& list, const QString& line)
{
    static const QRegularExpression step(
        R"(I(\d\d)(\d\d) (\d\d):(\d\d):(\d\d\.\d+) +\d+ \S+\] Step \\?"((?:\[step: (\d+)\] ?)?(.{0,1000}?))\\?" (started|ended))");
    static const QRegularExpression escape(R"(\\+(["\\]))");
    for (const auto& match : step.globalMatch(line)) {
        const auto number = [&](int group) { return match.capturedView(group).toInt(); };
        const LogTime time{QDate(2000, number(1), number(2)),
                           number(3) * 1h + number(4) * 1min + fromSeconds(match.capturedView(5).toDouble()), false};
        const auto name = match.captured(8).replace(escape, "\\1");
        if (match.capturedView(9) == u"started")
            list.start(match.captured(6), name.trimmed().isEmpty() ? "step " + match.captured(7) : name, time);
        else
            list.end(match.captured(6), time);
    }
}

void addJobs(PhaseList& list, const QString& line)
{
    static const QRegularExpression job(
        R"((?:time=\\?"|INFO\[)(\d{4}-\d\d-\d\d)[ T]([\d:.]{8,18})(Z|[+-]\d\d:\d\d)?\\?["\]] +(?:level=info msg=\\?")?)"
        R"((?:Triggering job: ([^"\\\r]{1,1000}?)(?:\\?"|\s\s|\s*$)|Job ([^"]{1,1000}?) took |Finished execution))");
    for (const auto& match : job.globalMatch(line)) {
        const auto offset = match.hasCaptured(3) ? match.captured(3) : "Z";
        const auto time =
            logTimeOf(QDateTime::fromString(match.captured(1) + 'T' + match.captured(2) + offset, Qt::ISODateWithMs),
                      match.hasCaptured(3));
        if (match.hasCaptured(5)) {
            list.end(match.captured(5), time);
            continue;
        }
        // With a global waitWhenFinished, no line tells of a job's end.
        while (!list.open.empty())
            list.end(QString(list.open.begin()->first), time);
        if (match.hasCaptured(4))
            list.start(match.captured(4), match.captured(4), time);
    }
}

void addLine(PhaseList& list, QString& line)
{
    static const QRegularExpression colour(R"((?:\x1b|\\u001b|\^\[)\[[\d;]*[mK])");
    if (!line.contains(u"Step ") && !line.contains(u"Triggering job") && !line.contains(u" took ")
        && !line.contains(u"Finished execution"))
        return;
    line.remove(colour);
    addSteps(list, line);
    addJobs(list, line);
}

void addJobSummaries(PhaseList& list, const QJsonArray& jobs)
{
    for (qsizetype index = 0; index < jobs.size() && std::ssize(list.phases) <= mostPhases; ++index) {
        const auto job = jobs.at(index);
        const auto timeOf = [&](const char* key) {
            return logTimeOf(QDateTime::fromString(job[key].toString(), Qt::ISODateWithMs), true);
        };
        const auto name = job["jobConfig"]["name"].toString();
        list.start(name, name, timeOf("timestamp"));
        list.end(name, timeOf("endTimestamp"));
    }
}

} // namespace

Result<std::vector<LoggedPhase>> readPhases(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return Error{QString("Can't read %1: %2. Check the path.")
                         .arg(path, QFileInfo(path).isDir() ? "it is a folder" : file.errorString().toLower())};
    const auto phases = readPhases(file);
    return phases ? phases : phases.error().prefixed(path + ' ');
}

Result<std::vector<LoggedPhase>> readPhases(QIODevice& log)
{
    constexpr qsizetype longestLine = 1 << 20;
    constexpr qsizetype longestSummary = 16 << 20;
    PhaseList list;
    // A file in which no line tells of a phase may be a jobSummary.json.
    QString whole;
    QTextStream stream(&log);
    for (QString line; std::ssize(list.phases) <= mostPhases && stream.readLineInto(&line, longestLine);) {
        if (list.phases.empty() && whole.size() < longestSummary)
            whole += line;
        addLine(list, line);
    }
    if (list.phases.empty())
        addJobSummaries(list, QJsonDocument::fromJson(whole.toUtf8()).array());
    if (std::ssize(list.phases) > mostPhases)
        return Error{QString("has more than %1 phases, which is the limit. Import the part of it that you need.")
                         .arg(formatNumber(mostPhases))};
    if (list.phases.empty())
        return Error{
            "has no phases. Give clusterloader2's log, written with --v=2, or kube-burner's log or jobSummary.json. "
            "Unpack it first if it is compressed. A junit.xml has no times of day, and so can't be used."};
    return std::move(list.phases);
}

} // namespace leaseline::phaselog
