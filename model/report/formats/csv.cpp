#include "model/report/formats/csv.h"

#include "model/analysis/figures/schedulers/identity.h"
#include "model/report/wording/wording.h"

#include <QRegularExpression>

namespace leaseline::report {

namespace {

/// A spreadsheet runs a cell that starts like a formula. In locales whose separator is the semicolon, a new cell starts
/// after each semicolon too.
QByteArray textCell(QString text)
{
    if (text.isEmpty())
        return {};
    static const QRegularExpression formula(R"((^|;)(?=[\s"]*[=+\-@]))");
    static const QRegularExpression needsQuotes(R"([",;\s])");
    text.replace(formula, "\\1'");
    return (text.contains(needsQuotes) ? '"' + text.replace('"', "\"\"") + '"' : text).toUtf8();
}

} // namespace

Csv::Csv(const Timeline& timeline, Span range)
    : m_timeline(timeline)
    , m_step(std::max<Duration>(
          timeline.run.podWatch ? std::min<Duration>(timeline.run.interval, 1s) : timeline.run.interval, 100ms))
    , m_firstStep((range.from.time_since_epoch() + m_step / 2) / m_step)
    , m_lastStep(std::max(m_firstStep, qint64(range.to.time_since_epoch() / m_step)))
    , m_end(range.to)
    , m_phases(timeline.phasesIn(timeline.whole()))
{
    std::vector<const catalog::Metric*> charted;
    for (const auto& row : catalog::allMetrics())
        charted.push_back(&row);
    for (const auto& requested : timeline.requestedMetrics) {
        if (requested.row)
            charted.push_back(&requested.row->row());
    }
    for (const auto* each : charted) {
        const auto& row = *each;
        const QString prefix = row.column != nullptr ? QString(row.column) : row.id.toString();
        const auto& family = timeline.family(row.id);
        std::map<QString, const Series*> lines;
        for (const auto& [name, series] : family.series)
            lines[name] = &series;
        for (const auto& [name, origin] : family.origins) {
            if (row.hasNumberedColumns)
                lines.try_emplace(lineOfProcess(origin.line, origin.number), lines.at(name));
        }
        for (const auto& [name, series] : lines)
            m_columns.push_back({name.isEmpty() ? prefix : prefix + '.' + name, row.unit, series});
    }
    for (const auto& scheduler : analysis::otherSchedulersOf(timeline)) {
        if (scheduler.key.isEmpty())
            continue;
        for (const auto id : {metric::attemptLatency, metric::queues, metric::leaderThroughput}) {
            for (const auto& [name, series] : timeline.otherSchedulers.at(scheduler.key).families.at(id).series)
                m_columns.push_back({QStringList{"scheduler", scheduler.name, id.toString(), name}.join('.'),
                                     catalog::metricOf(id).unit, &series});
        }
    }
}

QByteArray Csv::header() const
{
    QByteArray line = "time (UTC),elapsed (seconds),leader";
    for (const auto& column : m_columns) {
        const QString name = column.name + " (" + column.unit + ')';
        line += ',' + (name.contains(QRegularExpression("[\",;]")) ? textCell(name) : name.toUtf8());
    }
    return line + ",above_top_bucket,gaps,marks,phase\n";
}

QByteArray Csv::rows(qint64 first, qint64 count) const
{
    const Span part{Instant((m_firstStep + first) * m_step),
                    Instant(std::min(m_firstStep + first + count - 1, m_lastStep) * m_step)};
    const auto gaps = m_timeline.gapsIn({part.from - m_step, part.to + m_step});
    const auto marks = m_timeline.marksIn({part.from - m_step, part.to + m_step});
    QByteArray text;
    for (Instant time = part.from; time <= part.to; time += m_step)
        text += row(time, gaps, marks);
    return text;
}

const Point* Csv::pointIn(const Series& series, Instant time) const
{
    const auto* point = series.pointFor(time, m_step / 2);
    if (time < Instant(m_lastStep * m_step) || (point != nullptr && point->time >= time - m_step / 2))
        return point;
    // A slow source's sample at the very end of the range has no row of its own.
    const auto* last = series.pointFor(m_end, m_end - time);
    return last != nullptr && last->time > time && last->time <= m_end ? last : point;
}

QByteArray Csv::row(Instant time, const std::vector<Gap>& gaps, const Marks& marks) const
{
    const Span near{time - m_step / 2, time + m_step / 2 - 1us};
    QByteArray line = formatRfc3339(m_timeline.clock.at(time)).toUtf8() + ','
                      + QByteArray::number(toSeconds(time.time_since_epoch()), 'g', 10) + ','
                      + textCell(m_timeline.leaderAt(time).value_or(QString()));
    QStringList aboveTop;
    for (const auto& column : m_columns) {
        line += ',';
        if (const auto* point = pointIn(*column.series, time)) {
            const double value = point->value;
            line += value >= 1e6 ? QByteArray::number(value, 'f', 0) : QByteArray::number(value, 'g', 6);
            if (point->aboveTopBucket)
                aboveTop << column.name;
        }
    }

    QStringList causes;
    for (const auto& gap : gaps) {
        // A gap that is shorter than a step still shows in the nearest row.
        if (gap.span.length() < m_step ? near.contains(gap.span.from) : gap.span.from <= time && time < gap.span.to)
            causes << titleOf(gap.target) + ": " + nameOf(gap.cause);
    }
    const auto phase =
        std::find_if(m_phases.rbegin(), m_phases.rend(), [&](const Phase& each) { return each.span.contains(time); });
    QStringList texts;
    for (const auto& mark : marks) {
        if (near.contains(mark.time) || (time == Instant(m_lastStep * m_step) && mark.time > time))
            texts << mark.text;
    }
    return line + ',' + textCell(aboveTop.join(" | ")) + ',' + textCell(causes.join(" | ")) + ','
           + textCell(texts.join(" | ")) + ',' + textCell(phase != m_phases.rend() ? phase->name : QString()) + '\n';
}

} // namespace leaseline::report
