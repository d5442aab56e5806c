#include "ui/panels/figurespanel.h"

#include "model/base/text.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/objectivetext.h"
#include "model/report/wording/reasontext.h"
#include "ui/panels/rangeentries.h"

namespace leaseline::ui {

using namespace analysis;

namespace {

SortedTable::Cell cellOf(const Measure& measure, FigureUnit unit, std::optional<Level> level = {})
{
    return {measure.value ? (measure.isLowerBound() ? "≥ " : "") + report::formatValue(*measure.value, unit) : "–",
            measure.value, level};
}

std::vector<SortedTable::Row> callRows(const ApiCallsSummary& calls)
{
    std::vector<SortedTable::Row> rows;
    for (const auto* list : {&calls.calls, &calls.otherCalls}) {
        for (const auto& each : *list) {
            const auto& call = each.call;
            const auto& tail = each.figures.at("p99");
            QStringList about{
                report::titleOf(call) + (call.group.isEmpty() ? "" : " of " + call.group) + ", scope " + call.scope,
                each.limitSeconds ? "Objective: " + formatSeconds(*each.limitSeconds) : "No objective counts it"};
            for (const auto& [code, count] : each.responses)
                about << "Status " + code + ": " + formatNumber(count);
            if (!calls.proof.isExact())
                about << "Only a part was seen: " + report::textOf(calls.proof.reason);
            rows.push_back({{{report::titleOf(call)
                              + (call.scope == u"resource" || call.scope.isEmpty() ? "" : " (" + call.scope + ')')},
                             cellOf(each.figures.at("count"), FigureUnit::Count),
                             cellOf(each.figures.at("p50"), FigureUnit::Seconds),
                             cellOf(tail, FigureUnit::Seconds,
                                    each.limitSeconds && tail.value > each.limitSeconds ? std::optional(Level::Bad)
                                                                                        : std::nullopt)},
                            about.join('\n')});
        }
    }
    return rows;
}

std::vector<SortedTable::Row> phaseRows(const Summary& summary)
{
    std::vector<SortedTable::Row> rows;
    for (const auto& each : summary.phases) {
        const Summary own{.figures = each.figures};
        SortedTable::Row row{{{each.phase.name, double(rows.size())},
                              cellOf(own.figure("scheduling.throughput.mean"), FigureUnit::Count)},
                             each.phase.name + ", " + formatDuration(each.phase.span.length())};
        for (const auto& verdict : each.objectives) {
            row.tooltip += QString("\n%1: %2").arg(verdict.objective->title, nameOf(verdict.outcome));
            if (verdict.objective != &catalog::listObjective)
                row.cells.push_back({report::valueOf(verdict), verdict.value.value, report::levelOf(verdict.outcome)});
        }
        rows.push_back(row);
    }
    return rows;
}

} // namespace

FiguresPanel::FiguresPanel(const Theme& theme)
    : m_range(new EntryList(theme, "Range", "The summary of a range appears here."))
    , m_calls(new SortedTable(theme, "API calls", "No API server's calls were counted in this range."))
    , m_phases(new SortedTable(theme, "Phases", "This range has no phases. Shift+M starts one."))
{
    setAccessibleName("Figures");
    tabBar()->setAccessibleName("Kinds of figure");
    addTab(m_range, "Summary");
    for (auto* table : {m_calls, m_phases}) {
        table->setStyleSheet("QTableView { padding-left: 8px; }");
        addTab(table, table->accessibleName());
    }
    connect(this, &QTabWidget::currentChanged, this, &FiguresPanel::fill);
    for (const auto signal : {&SortedTable::clicked, &SortedTable::activated})
        connect(m_phases, signal, this, [this](const QModelIndex& index) {
            emit phaseChosen(m_answers->summary.phases.at(m_phases->originOf(index.row())).phase.span);
        });
}

void FiguresPanel::showAnswers(std::shared_ptr<const Answers> answers)
{
    if (std::exchange(m_answers, std::move(answers)) != m_answers)
        fill();
}

void FiguresPanel::fill()
{
    using Rows = std::vector<SortedTable::Row>;
    const auto* summary = m_answers != nullptr ? &m_answers->summary : nullptr;
    if (currentWidget() == m_range)
        m_range->setEntries(summary != nullptr ? rangeEntries(*m_answers) : std::vector<Entry>());
    else if (currentWidget() == m_calls)
        m_calls->setRows({"Call", "Count", "p50", "p99"},
                         summary != nullptr && summary->apiCalls ? callRows(*summary->apiCalls) : Rows());
    else
        m_phases->setRows({"Phase", "Pods/s", "Start-up", "API call"},
                          summary != nullptr ? phaseRows(*summary) : Rows());
}

} // namespace leaseline::ui
