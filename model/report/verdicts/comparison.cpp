#include "model/report/verdicts/comparison.h"

#include "model/base/text.h"
#include "model/report/formats/summaryjson.h"
#include "model/report/wording/figures.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"

#include <QDir>
#include <QJsonArray>

namespace leaseline::report {

using namespace analysis;

std::optional<Instant> Comparison::Run::firstFailover() const
{
    for (const auto& change : timeline->leadership.changes) {
        if (isSchedulerLease(change.lease) && range.contains(change.at))
            return change.at;
    }
    return std::nullopt;
}

std::optional<double> Comparison::Row::difference() const
{
    if (std::ranges::any_of(values,
                            [](const FigureValue& each) { return each.value.isNull() || !each.proof.isExact(); }))
        return std::nullopt;
    return std::round((values[1].value.toDouble() - values[0].value.toDouble()) * 1e9) / 1e9;
}

Comparison::Comparison(std::array<Run, 2> runs)
    : m_runs(std::move(runs))
{
    for (size_t side = 0; side < 2; ++side) {
        m_summaries.at(side) = summarize(*m_runs.at(side).timeline, m_runs.at(side).range);
        // The other Leases' changes have no recovery figures, and would make the scheduler's unknown.
        std::erase_if(m_summaries.at(side).failovers,
                      [](const Failover& each) { return !isSchedulerLease(each.change.lease); });
    }
    static const auto figures = std::to_array<std::tuple<const char*, const char*, const char*, Unit>>({
        {"failovers", "count(leadershipChanges)", "Scheduler failovers", Unit::Count},
        {"leaderlessSeconds", "max(leadershipChanges.leaderlessSeconds)", "Longest time without a leader",
         Unit::Seconds},
        {"firstBindSeconds", "max(leadershipChanges.firstBindSeconds)", "Slowest first bind after a takeover",
         Unit::Seconds},
        {"bindStallSeconds", "max(leadershipChanges.bindStallSeconds)", "Longest stall of binds", Unit::Seconds},
        {"drainSeconds", "max(leadershipChanges.drainSeconds)", "Longest drain of the backlog", Unit::Seconds},
        {"standbyMemoryBytes", "max(leadershipChanges.standbyMemoryBytes)", "Standby memory before a takeover",
         Unit::Bytes},
        {"podsBound", "scheduling.podsBound", "Pods bound", Unit::Count},
        {"pendingPeak", "scheduling.pendingPeak", "Pending pods, peak", Unit::Count},
        {"throughputMean", "scheduling.throughput.mean", "Throughput, mean", Unit::Rate},
        {"throughputP50", "scheduling.throughput.p50", "Throughput p50", Unit::Rate},
        {"throughputMax", "scheduling.throughput.max", "Throughput, most", Unit::Rate},
        {"attemptLatencyP50", "scheduling.attemptLatency.p50", "Attempt latency p50", Unit::Seconds},
        {"attemptLatencyP99", "scheduling.attemptLatency.p99", "Attempt latency p99", Unit::Seconds},
        {"podWaitP50", "scheduling.podWait.p50", "Pod wait p50", Unit::Seconds},
        {"podWaitP99", "scheduling.podWait.p99", "Pod wait p99", Unit::Seconds},
        {"podWaitMax", "scheduling.podWait.max", "Pod wait, longest", Unit::Seconds},
        {"findings", "count(findings)", "Findings", Unit::Count},
        {"schedulerCoverage", "coverage.scheduler", "Coverage of the leader's metrics", Unit::Share},
        {"podCoverage", "coverage.pods", "Coverage of the pod watch", Unit::Share},
    });
    for (const auto& [key, path, title, unit] : figures) {
        Row row{key, title, unit};
        const bool isOfRecovery = QString(path).startsWith("max(") && row.key != u"leaderlessSeconds";
        for (size_t side = 0; side < 2; ++side) {
            const auto& summary = m_summaries.at(side);
            const auto& timeline = *m_runs.at(side).timeline;
            const auto* lease = timeline.schedulerLease();
            const auto ofScheduler = QString(path).replace(
                "leadershipChanges",
                lease != nullptr ? "leadershipChanges[lease=" + lease->name + ']' : "leadershipChanges");
            const auto value = FigurePath::parse(ofScheduler)->valueIn(summary, timeline);
            if (isOfRecovery && summary.failovers.empty())
                row.isMoot.at(side) = value.proof.isExact();
            else
                row.values.at(side) = value;
        }
        m_rows.push_back(std::move(row));
    }
}

std::array<QString, 2> Comparison::namesOf(const std::array<QString, 2>& paths)
{
    for (const bool withFolder : {false, true}) {
        std::array<QString, 2> names;
        std::ranges::transform(paths, names.begin(), [&](const QString& path) {
            const QFileInfo file(path);
            return plainLine((withFolder ? file.absoluteDir().dirName() + '/' : QString()) + file.completeBaseName());
        });
        if (names[0] != names[1])
            return names;
    }
    return {"first", "second"};
}

QString Comparison::format(double value, Unit unit)
{
    switch (unit) {
    case Unit::Seconds: return formatSeconds(value);
    case Unit::Rate: return formatRate(value);
    case Unit::Bytes: return formatBytes(value);
    case Unit::Share: return formatCoverage(value + 1e-9);
    case Unit::Count: break;
    }
    return formatNumber(value);
}

Document::Table Comparison::table() const
{
    Document::Table table{{"Figure", m_runs[0].name, m_runs[1].name, "Difference"}};
    for (const auto& row : m_rows) {
        QStringList cells(row.title);
        for (size_t side = 0; side < 2; ++side) {
            const auto& each = row.values.at(side);
            cells << (row.isMoot.at(side)   ? "no failover"
                      : each.value.isNull() ? "unknown"
                                            : qualified(format(each.value.toDouble(), row.unit), each.proof));
        }
        const auto difference = row.difference();
        QString text = row.isMoot[0] || row.isMoot[1] ? "–" : !difference ? "unknown" : "none";
        if (difference && format(std::abs(*difference), row.unit) != format(0, row.unit)) {
            const QString sign = *difference > 0 ? "+" : "−";
            const double first = row.values[0].value.toDouble();
            text = sign + format(std::abs(*difference), row.unit);
            if (row.unit == Unit::Share)
                text.replace("%", " points");
            else if (first > 0)
                text += " (" + sign + formatNumber(100 * std::abs(*difference) / first) + "%)";
        }
        table.rows.push_back(cells << text);
    }
    return table;
}

QString Comparison::title() const
{
    return m_runs[0].name + " against " + m_runs[1].name;
}

Document Comparison::toDocument() const
{
    Document document{title(), "Each difference is the second run less the first."};
    document.blocks = {Document::Picture{"Both runs"}, Document::Heading{"Differences"}, table()};
    for (size_t side = 0; side < 2; ++side) {
        const auto& [name, timeline, range] = m_runs.at(side);
        document.blocks.insert(
            document.blocks.end(),
            {Document::Heading{name}, Document::Paragraph{titleOf(*timeline) + " · " + describeRun(*timeline, range)}});
        for (const auto& failover : m_summaries.at(side).failovers)
            document.blocks.emplace_back(
                Document::Paragraph{formatMoment(*timeline, failover.change.at) + " · " + storyOf(failover)});
        for (const auto& finding : m_summaries.at(side).findings)
            document.blocks.emplace_back(Document::Paragraph{formatMoment(*timeline, finding.span.from) + " · "
                                                             + textOf(finding, *timeline).message});
    }
    return document;
}

QString Comparison::toText() const
{
    QString text;
    for (const auto& [name, timeline, range] : m_runs)
        text += name + ": " + timeline->run.context + " · " + describeRun(*timeline, range) + '\n';
    auto [header, rows] = table();
    rows.insert(rows.begin(), header);
    std::array<qsizetype, 3> widths{};
    for (const auto& row : rows) {
        for (size_t column = 0; column < widths.size(); ++column)
            widths.at(column) = std::max(widths.at(column), row[qsizetype(column)].size() + 3);
    }
    text += '\n';
    for (const auto& row : rows)
        text += row[0].leftJustified(widths[0]) + row[1].leftJustified(widths[1]) + row[2].leftJustified(widths[2])
                + row[3] + '\n';
    return text;
}

QJsonObject Comparison::toJson() const
{
    QJsonArray runs;
    for (const auto& [name, timeline, range] : m_runs) {
        auto summary = report::toJson(summarize(*timeline, range), *timeline);
        summary["name"] = name;
        runs.append(summary);
    }
    QJsonObject differences;
    for (const auto& row : m_rows) {
        const auto difference = row.difference();
        QJsonArray lowerBounds;
        QJsonArray unproved;
        for (const auto& [side, name] : {std::pair(row.values[0], "first"), {row.values[1], "second"}}) {
            if (!side.value.isNull() && !side.proof.isExact())
                (side.isLowerBound() ? lowerBounds : unproved).append(name);
        }
        differences[row.key] = QJsonObject{{"lowerBounds", lowerBounds},
                                           {"unproved", unproved},
                                           {"first", row.values[0].value},
                                           {"second", row.values[1].value},
                                           {"difference", difference ? QJsonValue(*difference) : QJsonValue()}};
    }
    return {{"schemaVersion", 1}, {"runs", runs}, {"differences", differences}};
}

} // namespace leaseline::report
