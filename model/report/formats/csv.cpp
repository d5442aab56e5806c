#include "model/report/formats/csv.h"

#include "model/report/wording/wording.h"

#include <QRegularExpression>

namespace leaseline::report {

using namespace analysis;

namespace {

/// The start of the columns' names, and their unit.
std::pair<const char*, const char*> columnsOf(Metric metric)
{
    switch (metric) {
    case Metric::AttemptLatency: return {"attempt_latency", "seconds"};
    case Metric::PodWait: return {"pod_wait", "seconds"};
    case Metric::Queue: return {"leader_queue", "pods"};
    case Metric::Backlog:
    case Metric::BacklogByClass: return {"backlog", "pods"};
    case Metric::Throughput: return {"throughput", "pods/s"};
    case Metric::LeaderThroughput: return {"leader_throughput", "pods/s"};
    case Metric::Nodes: return {"nodes", "nodes"};
    case Metric::NodeCpu: return {"node_cpu", "share of allocatable"};
    case Metric::NodeMemory: return {"node_memory", "share of allocatable"};
    case Metric::ApiLatency: return {"api_probe", "seconds"};
    case Metric::AttemptResults: return {"attempts", "attempts/s"};
    case Metric::Preemptions: return {"preemptions", "attempts/s"};
    case Metric::ExtensionPoints: return {"extension_point_mean", "seconds"};
    case Metric::Unschedulable: return {"refused_by", "pods"};
    case Metric::ReplicaMemory: return {"scheduler_memory", "bytes"};
    case Metric::ReplicaCpu: return {"scheduler_cpu", "cores"};
    case Metric::CacheNodes: return {"cache_nodes", "nodes"};
    case Metric::CachePods: return {"cache_pods", "pods"};
    case Metric::CacheBoundPods: return {"cache_bound_pods", "pods"};
    case Metric::ApiRequests: return {"api", "requests/s"};
    case Metric::ApiErrors: return {"api_errors", "requests/s"};
    case Metric::ApiInFlight: return {"api_in_flight", "requests"};
    case Metric::EtcdLatency: return {"etcd_latency", "seconds"};
    case Metric::ApiCallLatency: break;
    }
    return {"api_call_p99", "seconds"};
}

/// A spreadsheet runs a cell that starts like a formula, and where its separator is the semicolon, a cell starts
/// after each of those too.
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
{
    for (const auto& [metric, family] : timeline.families) {
        const auto [prefix, unit] = columnsOf(metric);
        for (const auto& [name, series] : family.series)
            m_columns.push_back({name.isEmpty() ? QString(prefix) : prefix + ('.' + name), unit, &series});
    }
}

QByteArray Csv::header() const
{
    QByteArray line = "time (UTC),elapsed (seconds),leader";
    for (const auto& column : m_columns) {
        const QString name = column.name + " (" + column.unit + ')';
        line += ',' + (name.contains(QRegularExpression("[\",;]")) ? textCell(name) : name.toUtf8());
    }
    return line + ",above_top_bucket,gaps,marks\n";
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

QByteArray Csv::row(Instant time, const std::vector<Gap>& gaps, const Marks& marks) const
{
    const Span near{time - m_step / 2, time + m_step / 2 - 1us};
    QByteArray line = formatRfc3339(m_timeline.clock.at(time)).toUtf8() + ','
                      + QByteArray::number(toSeconds(time.time_since_epoch()), 'g', 10) + ','
                      + textCell(m_timeline.leaderAt(time).value_or(QString()));
    QStringList aboveTop;
    for (const auto& column : m_columns) {
        line += ',';
        if (const auto* point = column.series->pointFor(time, m_step / 2)) {
            const double value = point->value;
            line += value >= 1e6 ? QByteArray::number(value, 'f', 0) : QByteArray::number(value, 'g', 6);
            if (point->aboveTopBucket)
                aboveTop << column.name;
        }
    }

    QStringList causes;
    for (const auto& gap : gaps) {
        // One that is shorter than a step still shows in a row.
        if (gap.span.length() < m_step ? near.contains(gap.span.from) : gap.span.from <= time && time < gap.span.to)
            causes << titleOf(gap.target) + ": " + nameOf(gap.cause);
    }
    QStringList texts;
    for (const auto& mark : marks) {
        if (near.contains(mark.time) || (time == Instant(m_lastStep * m_step) && mark.time > time))
            texts << mark.text;
    }
    return line + ',' + textCell(aboveTop.join(" | ")) + ',' + textCell(causes.join(" | ")) + ','
           + textCell(texts.join(" | ")) + '\n';
}

} // namespace leaseline::report
