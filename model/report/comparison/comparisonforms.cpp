#include "model/base/text.h"
#include "model/report/comparison/comparison.h"
#include "model/report/status/happenings.h"
#include "model/report/wording/wording.h"

#include <QJsonArray>

namespace leaseline::report {

using namespace analysis;

namespace {

using VerdictsOfRun = const std::vector<ObjectiveVerdict>*;

/// A row for each objective. The last of `runs` is the one that is judged, and a run that lacks the phase is null.
void addVerdicts(Document::Table& table, const QString& prefix, const std::vector<VerdictsOfRun>& runs)
{
    using Outcome = ObjectiveVerdict::Outcome;
    const auto& any = **std::ranges::find_if(runs, std::identity());
    for (size_t index = 0; index < any.size(); ++index) {
        QStringList words;
        for (const auto* each : runs)
            words << (each != nullptr ? nameOf(each->at(index).outcome) : "no such phase");
        const auto now = words.takeLast();
        words.removeDuplicates();
        const auto isKnown = [](const QString& word) {
            return word == nameOf(Outcome::Met) || word == nameOf(Outcome::Missed);
        };
        const bool canTell = isKnown(now) && std::ranges::all_of(words, isKnown);
        const bool differs = canTell && !words.contains(now);
        const bool isMet = now == nameOf(Outcome::Met);
        table.levels[{table.rows.size(), 4}] = !differs ? Level::Neutral : isMet ? Level::Good : Level::Bad;
        table.rows.push_back({prefix + any[index].objective->title + ", within " + formatSeconds(any[index].limit),
                              words.join(" or "), now, differs ? "now " + now : "–",
                              differs   ? (isMet ? "better" : "worse")
                              : canTell ? "no clear change"
                                        : "unknown"});
    }
}

/// Phases are paired by their names, and those of one name by their order.
void addPhases(Document::Table& table, const std::vector<const Summary*>& summaries)
{
    std::vector<std::pair<QString, std::vector<VerdictsOfRun>>> phases;
    for (size_t run = 0; run < summaries.size(); ++run) {
        for (const auto& each : summaries[run]->phases) {
            auto same = std::ranges::find_if(phases, [&](const auto& other) {
                return other.first == each.phase.name && other.second.at(run) == nullptr;
            });
            if (same == phases.end())
                same = phases.insert(same, {each.phase.name, std::vector<VerdictsOfRun>(summaries.size())});
            same->second.at(run) = &each.objectives;
        }
    }
    for (const auto& [name, verdicts] : phases)
        addVerdicts(table, name + ": ", verdicts);
}

QString inColumns(const Document::Table& table)
{
    auto rows = table.rows;
    rows.insert(rows.begin(), table.header);
    QList<qsizetype> widths(table.header.size());
    for (const auto& row : rows)
        std::ranges::transform(row, widths, widths.begin(),
                               [](const QString& cell, qsizetype width) { return std::max(width, cell.size() + 3); });
    QString text;
    for (const auto& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column)
            text += column + 1 < row.size() ? row[column].leftJustified(widths[column]) : row[column] + '\n';
    }
    return text;
}

} // namespace

Document::Table Comparison::table(size_t run) const
{
    Document::Table table{.header = {"Figure", baselineName(), m_runs.at(run).name, "Difference", "Verdict"},
                          .numberColumns = {1, 2, 3, 4}};
    std::vector<const Summary*> summaries;
    std::vector<VerdictsOfRun> verdicts;
    for (size_t index = 0; index <= m_baselineRuns; ++index) {
        summaries.push_back(&summaryOf(index < m_baselineRuns ? index : run));
        verdicts.push_back(&summaries.back()->objectives);
    }
    addVerdicts(table, {}, verdicts);

    const bool hidesEtcd =
        std::ranges::any_of(summaries, [](const Summary* each) { return each->etcd.view == EtcdView::ApiServer; });
    for (const auto& each : differencesOf(run)) {
        const auto* row = findFigure(each.figure().path);
        table.levels[{table.rows.size(), 4}] = each.level();
        table.rows.push_back(
            {each.figure().title
                 + (hidesEtcd && row != nullptr && row->hasStandIn ? ", by the API server where etcd is hidden" : ""),
             each.baselineText(), each.runText(), each.differenceText(), each.outcomeText()});
    }
    addPhases(table, summaries);
    return table;
}

Document Comparison::toDocument(const std::vector<Requirement>& requirements) const
{
    Document document{title(), describeNoise(m_baselineRuns), {Document::Picture{"The runs"}}};
    auto& blocks = document.blocks;
    for (size_t run = m_baselineRuns; run < m_runs.size(); ++run) {
        blocks.insert(blocks.end(), {Document::Heading{m_runs[run].name + " against the baseline"},
                                     Document::Paragraph{changesOf(run).toText()}});
        for (const auto& requirement : requirements)
            blocks.emplace_back(Document::Paragraph{judge(requirement, run).toText().simplified()});
        blocks.emplace_back(table(run));
    }
    for (size_t run = 0; run < m_runs.size(); ++run) {
        const auto& [name, timeline, range] = m_runs[run];
        blocks.insert(blocks.end(),
                      {Document::Heading{name},
                       Document::Paragraph{titleOf(*timeline) + " · " + describeRun(*timeline, range), true}});
        const auto& summary = summaryOf(run);
        for (const auto& each : happeningsOf(summary.incidents, summary.bottlenecks, *timeline))
            blocks.emplace_back(Document::Paragraph{formatMoment(*timeline, each.span.from) + " · "
                                                    + QString(each.text.message + ' ' + each.effect).trimmed()});
        for (const auto& finding : summary.findings)
            blocks.emplace_back(Document::Paragraph{formatMoment(*timeline, finding.span.from) + " · "
                                                    + textOf(finding, *timeline).message});
    }
    return document;
}

QString Comparison::toText(const std::vector<Requirement>& requirements) const
{
    QString text;
    for (const auto& [name, timeline, range] : m_runs)
        text += name + ": " + timeline->run.context + " · " + describeRun(*timeline, range) + '\n';
    text += describeNoise(m_baselineRuns) + '\n';
    for (size_t run = m_baselineRuns; run < m_runs.size(); ++run) {
        text += '\n' + changesOf(run).toText() + "\n\n" + inColumns(table(run))
                + (requirements.empty() ? "" : "\nRequirements\n");
        for (const auto& requirement : requirements)
            text += "  " + judge(requirement, run).toText() + '\n';
    }
    return text;
}

QJsonObject Comparison::toJson(const std::vector<Requirement>& requirements) const
{
    QJsonArray runs;
    QJsonArray comparisons;
    for (size_t run = 0; run < m_runs.size(); ++run) {
        auto summary = report::toJson(summaryOf(run), *m_runs[run].timeline);
        summary["name"] = m_runs[run].name;
        summary["isBaseline"] = run < m_baselineRuns;
        runs.append(summary);
        if (run < m_baselineRuns)
            continue;

        QJsonObject differences;
        for (const auto& each : allDifferencesOf(run))
            differences[each.figure().key] = each.toJson();
        const auto setup = changesOf(run);
        QJsonArray changes;
        for (const auto& [what, from, to] : setup.changed)
            changes.append(QJsonObject{{"what", what}, {"from", from}, {"to", to}});
        QJsonArray verdicts;
        for (const auto& requirement : requirements)
            verdicts.append(judge(requirement, run).toJson());
        comparisons.append(QJsonObject{{"name", m_runs[run].name},
                                       {"differences", differences},
                                       {"changes", changes},
                                       {"notKnown", QJsonArray::fromStringList(setup.unknown)},
                                       {"requirements", verdicts}});
    }
    // The last run's comparison stands at the top, so that two files need no list.
    auto json = comparisons.takeAt(comparisons.size() - 1).toObject();
    json["schemaVersion"] = 1;
    json["runs"] = runs;
    json["earlierRuns"] = comparisons;
    return json;
}

} // namespace leaseline::report
