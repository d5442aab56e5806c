#include "model/report/verdicts/comparison.h"

#include "model/base/text.h"
#include "model/report/formats/summaryjson.h"
#include "model/report/wording/failovertext.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/wording.h"

#include <QDir>
#include <QJsonArray>

namespace leaseline::report {

using namespace analysis;

namespace {

struct ComparedFigure {
    QString key;
    /// As `--require` would name it.
    QString path;
    QString title;
    FigureUnit unit = FigureUnit::Count;
    bool isOfFailovers = false;
    /// A run without a failover has no value for it.
    bool needsAFailover = false;
};

std::vector<ComparedFigure> comparedFigures()
{
    std::vector<ComparedFigure> all{
        {"failovers", "count(leadershipChanges)", "Scheduler failovers", FigureUnit::Count, true}};
    for (const auto& row : allFailoverFigures()) {
        if (row.titleOfHighest != nullptr)
            all.push_back({row.key, QString("max(leadershipChanges.%1)").arg(row.key), row.titleOfHighest, row.unit,
                           true, !row.isZeroWithoutFailover});
    }
    for (const auto& row : allFigures()) {
        if (row.comparedAs != nullptr)
            all.push_back({row.comparedAs, row.path, row.title, row.unit});
    }
    all.push_back({"etcdLeaderChanges", "count(etcd.leaderChanges)", "Changes of etcd's leader"});
    all.push_back({"bottlenecks", "count(bottlenecks)", "Bottlenecks"});
    all.push_back({"incidents", "count(incidents)", "Incidents"});
    all.push_back({"findings", "count(findings)", "Findings"});
    all.push_back({"schedulerCoverage", "coverage.scheduler", "Coverage of the leader's metrics", FigureUnit::Share});
    all.push_back({"podCoverage", "coverage.pods", "Coverage of the pod watch", FigureUnit::Share});
    return all;
}

/// A row for each objective. `verdicts` are of the two runs, and a run that lacks the phase has none.
void addVerdicts(Document::Table& table, const QString& prefix,
                 const std::array<const std::vector<ObjectiveVerdict>*, 2>& verdicts)
{
    using Outcome = ObjectiveVerdict::Outcome;
    const auto& either = verdicts[0] != nullptr ? *verdicts[0] : *verdicts[1];
    for (size_t index = 0; index < either.size(); ++index) {
        QStringList cells(prefix + either[index].objective->title + ", within " + formatSeconds(either[index].limit));
        std::vector<Outcome> known;
        for (const auto* side : verdicts) {
            const auto outcome = side != nullptr ? side->at(index).outcome : Outcome::Unknown;
            if (outcome == Outcome::Unknown)
                table.cellsWithoutValue.emplace(table.rows.size(), cells.size());
            else
                known.push_back(outcome);
            cells << (side != nullptr ? nameOf(outcome) : "no such phase");
        }
        const bool differs = known.size() == 2 && known[0] != known[1];
        if (!differs)
            table.cellsWithoutValue.emplace(table.rows.size(), cells.size());
        cells << (differs             ? (known[1] == Outcome::Met ? "now met" : "now missed")
                  : known.size() == 2 ? "none"
                                      : "unknown");
        table.rows.push_back(cells);
    }
}

/// Phases are paired by their names, and those of one name by their order.
void addPhases(Document::Table& table, const std::array<Summary, 2>& summaries)
{
    std::vector<std::pair<QString, std::array<const std::vector<ObjectiveVerdict>*, 2>>> pairs;
    for (size_t side = 0; side < 2; ++side) {
        for (const auto& each : summaries.at(side).phases) {
            auto pair = std::ranges::find_if(pairs, [&](const auto& other) {
                return other.first == each.phase.name && other.second.at(side) == nullptr;
            });
            if (pair == pairs.end())
                pair = pairs.insert(pair, {each.phase.name, {}});
            pair->second.at(side) = &each.objectives;
        }
    }
    for (const auto& [name, verdicts] : pairs)
        addVerdicts(table, name + ": ", verdicts);
}

} // namespace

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

std::optional<QString> Comparison::Row::differenceText() const
{
    const auto change = difference();
    // A difference that would be shown as zero is none.
    if (!change || formatValue(std::abs(*change), unit) == formatValue(0, unit))
        return std::nullopt;
    const QString sign = *change > 0 ? "+" : "−";
    if (unit == FigureUnit::Share)
        return sign + formatPercent(std::abs(*change) + 1e-9) + " points";
    const double first = values[0].value.toDouble();
    return sign + formatValue(std::abs(*change), unit)
           + (first > 0 ? " (" + sign + formatNumber(100 * std::abs(*change) / first) + "%)" : QString());
}

Comparison::Comparison(std::array<Run, 2> runs)
    : m_runs(std::move(runs))
{
    for (const auto& figure : comparedFigures())
        m_rows.push_back({figure.key, figure.title, figure.unit});
    addValuesOf(0);
    addValuesOf(1);
}

void Comparison::addValuesOf(size_t side)
{
    const auto& timeline = *m_runs.at(side).timeline;
    auto& summary = m_summaries.at(side) = summarize(timeline, m_runs.at(side).range);
    m_json.at(side) = report::toJson(summary, timeline);
    std::erase_if(summary.failovers, [](const Failover& each) { return !isSchedulerLease(each.change.lease); });

    const auto json = toProvedJson(summary, timeline);
    const auto* lease = timeline.schedulerLease();
    auto row = m_rows.begin();
    for (const auto& figure : comparedFigures()) {
        const auto path = *FigurePath::parse(figure.path);
        const auto value = (figure.isOfFailovers && lease != nullptr ? path.ofLease(lease->name) : path)
                               .valueIn(json, summary, timeline);
        if (figure.needsAFailover && summary.failovers.empty())
            row->hadNoFailover.at(side) = value.proof.isExact();
        else
            row->values.at(side) = value;
        ++row;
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

Document::Table Comparison::table() const
{
    Document::Table table{{"Figure", m_runs[0].name, m_runs[1].name, "Difference"}};
    addVerdicts(table, {}, {&m_summaries[0].objectives, &m_summaries[1].objectives});
    for (const auto& row : m_rows) {
        // Many clusters hide etcd, and two runs on such a cluster need no rows to say so.
        if (row.key.startsWith(u"etcd") && row.values[0].value.isNull() && row.values[1].value.isNull())
            continue;
        QStringList cells(row.title);
        // The title says whose word a figure is, if that is not etcd's own.
        const auto isByApiServer = [](const Summary& each) { return each.etcd.view == EtcdView::ApiServer; };
        if (const auto figure = std::ranges::find_if(
                allFigures(), [&](const Figure& each) { return each.hasStandIn && row.key == each.comparedAs; });
            figure != allFigures().end() && std::ranges::any_of(m_summaries, isByApiServer))
            cells.first() += ", by the API server where etcd is hidden";
        const auto add = [&](const std::optional<QString>& value, const char* otherwise) {
            if (!value)
                table.cellsWithoutValue.emplace(table.rows.size(), cells.size());
            cells << value.value_or(otherwise);
        };
        for (size_t side = 0; side < 2; ++side) {
            const auto& each = row.values.at(side);
            add(each.value.isNull()
                    ? std::nullopt
                    : std::optional(qualified(formatValue(each.value.toDouble(), row.unit), each.proof)),
                row.hadNoFailover.at(side) ? "no failover" : "unknown");
        }
        add(row.differenceText(), row.hadNoFailover[0] || row.hadNoFailover[1] ? "–"
                                  : row.difference()                           ? "none"
                                                                               : "unknown");
        table.rows.push_back(cells);
    }
    addPhases(table, m_summaries);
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
    auto differences = table();
    auto& rows = differences.rows;
    rows.insert(rows.begin(), differences.header);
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
    for (size_t side = 0; side < 2; ++side) {
        auto summary = m_json.at(side);
        summary["name"] = m_runs.at(side).name;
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
