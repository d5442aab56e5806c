#include "model/analysis/fold/scrapecharts.h"

#include <cmath>
#include <limits>

namespace leaseline::analysis {

namespace {

using catalog::Derivation;

bool isOfQuantiles(const catalog::Metric& row)
{
    return row.derivation == Derivation::Quantiles || row.derivation == Derivation::P99;
}

/// A requested metric may be anything, such as a counter that its process sets back to 0 as it runs.
bool canBeDrawn(const catalog::Metric& row, double value)
{
    return !row.isRequested
           || (std::abs(value) < std::numeric_limits<float>::max()
               && (value >= 0 || row.derivation != Derivation::Rate));
}

/// Calls `visit` with the key and the value of each line. For all but a level, the scrape must have an increase over
/// that span.
template <typename Visit>
void forEachValue(const catalog::Metric& row, const ReplicaScrape& current, Span span, Visit visit)
{
    const auto& index = current.index;
    if (!isOfQuantiles(row)) {
        const double divisor = row.derivation == Derivation::Rate ? toSeconds(span.length()) : 1;
        for (const auto& [key, value] : row.derivation == Derivation::Level  ? index.sums(row.id, current.values())
                                        : row.derivation == Derivation::Mean ? index.means(row.id, current.increase())
                                                                             : index.sums(row.id, current.increase()))
            visit(key, metrics::Quantile{value / divisor});
        return;
    }
    for (const auto& group : index.bucketsOf(row.id).groups()) {
        const auto histogram = index.histogram(row.id, current.increase(), group);
        for (const auto& [name, share] : std::span(quantiles).last(row.derivation == Derivation::P99 ? 1 : 3)) {
            if (const auto quantile = histogram.quantile(share))
                visit(row.derivation == Derivation::P99 ? group
                      : group.isEmpty()                 ? QString(name)
                                                        : group + ' ' + name,
                      *quantile);
        }
    }
}

} // namespace

ScrapeCharts::ScrapeCharts(const catalog::Component& component, const Timeline& timeline, FamilyWriter families)
    : m_component(component)
    , m_timeline(timeline)
    , m_families(families)
{
}

std::vector<ScrapeCharts::Chart> ScrapeCharts::chartsOf(catalog::Scope scope, std::optional<int> number)
{
    std::vector<Chart> charts;
    for (const auto* row : m_rows) {
        if (row->derivation != Derivation::None && row->scope == scope)
            charts.push_back({row, &m_families[*row], {}, number});
    }
    return charts;
}

void ScrapeCharts::addReplicaRow(const catalog::Metric& row)
{
    m_rows.push_back(&row);
    // Every component has a chart of its CPU, so no process is without charts.
    for (auto& [process, charts] : m_replicaCharts)
        charts.push_back({&row, &m_families[row], {}, charts.front().number});
}

Series& ScrapeCharts::seriesOf(Chart& chart, const QString& line, const ReplicaScrape& current)
{
    if (!chart.number)
        return chart.family->series[line];
    const auto replica = current.replica();
    const QString name = line.isEmpty()          ? replica
                         : current.isAtFrontDoor ? lineOfProcess(line, current.step.replica)
                                                 : replica + ' ' + line;
    chart.family->origins.edit()[name] = {replica, current.isAtFrontDoor ? current.step.replica : *chart.number, line};
    return chart.family->series[name];
}

bool ScrapeCharts::addPoints(Chart& chart, const ReplicaScrape& current, Span span)
{
    const auto& row = *chart.row;
    auto& lines = chart.lines;
    const auto addLine = [&](const QString& key, const QString& name) {
        return lines.insert(lines.end(), {key, &seriesOf(chart, name, current)});
    };
    // The lines that a row names exist even while they have no value.
    for (const auto& named : std::span(row.lines).first(lines.empty() ? row.lines.size() : 0))
        addLine(named.labelValue, named.name);
    for (auto& line : lines)
        line.hasNewPoint = false;

    bool addedAny = false;
    forEachValue(row, current, span, [&](const QString& key, metrics::Quantile point) {
        auto line = std::ranges::find(lines, key, &Chart::Line::key);
        // Format 1 lacks some of the labels that rows are split by.
        const bool lacksLabel =
            key.isEmpty() && *row.splitBy != '\0' && chart.number && !row.hasNumberedColumns && !row.isRequested;
        if ((line == lines.end() && !row.lines.empty()) || lacksLabel || !canBeDrawn(row, point.value))
            return;
        if (line == lines.end())
            line = addLine(key, key);
        if (isOfQuantiles(row))
            line->series->add(span.to, point.value, point.aboveTopBucket);
        else
            line->series->addLevel(span.to, point.value);
        line->hasNewPoint = addedAny = true;
    });
    return addedAny;
}

void ScrapeCharts::interrupt(Chart& chart, bool onlyWithoutNewPoint)
{
    for (auto& line : chart.lines) {
        if (!onlyWithoutNewPoint || !line.hasNewPoint)
            line.series->interrupt();
    }
}

void ScrapeCharts::chartReplica(const ReplicaScrape& current)
{
    const auto& target = current.scraped.target;
    const auto& step = current.step;
    const bool isAtFrontDoor = current.isAtFrontDoor;
    // At a front door each process has lines of its own, which a new process beside it leaves alone.
    if (isAtFrontDoor ? step.restartedAfter.has_value() : step.isNew)
        interruptReplica(target.name);
    const Process process{target.name, isAtFrontDoor ? step.replica : 0};
    const auto [charts, isNew] = m_replicaCharts.try_emplace(process);
    if (isNew)
        charts->second = chartsOf(catalog::Scope::EachReplica, int(m_replicaCharts.size()) - 1);

    const Span span{step.increase ? step.increase->since : current.span.to, current.span.to};
    // A scrape that was made out of turn covers too little time.
    const Duration shortest = std::min<Duration>(m_timeline.scrapeInterval(target.source) / 2, 1s);
    const bool hasIncrease =
        step.increase && span.length() >= shortest && m_timeline.healthOf(target).covered(span) == span.length();
    for (auto& chart : charts->second) {
        const auto& row = *chart.row;
        if (row.isOfProcess && current.sharesProcess) {
            chart.family->addLull({m_timeline.whole(), Lull::Reason::SharedProcess});
        } else if (row.derivation == Derivation::Level
                   || (hasIncrease && !(row.isRequested && current.followsUnreadRequests))) {
            addPoints(chart, current, span);
            interrupt(chart, true);
        }
    }
}

void ScrapeCharts::chartLeader(const ReplicaScrape& current)
{
    // A scrape that was made out of turn covers too little time to give a rate, or to call that time idle.
    const bool isLongEnough = current.span.length() >= m_timeline.scrapeInterval(m_component.source) / 2;
    for (auto& chart : m_leaderCharts) {
        const auto derivation = chart.row->derivation;
        bool isCharted = current.leads;
        if (isOfQuantiles(*chart.row)) {
            // A replica's observations count even if it has lost the lead since it made them.
            isCharted = current.timed;
        } else if (derivation != Derivation::Level) {
            isCharted = current.leads && current.timed && current.hasRate && isLongEnough;
            if (derivation == Derivation::Rate && current.leads && current.timed && !current.hasRate)
                interrupt(chart);
        }
        if (chart.row->isOfProcess && current.sharesProcess)
            chart.family->addLull({m_timeline.whole(), Lull::Reason::SharedProcess});
        else if (isCharted)
            chartOfLeader(chart, current, isLongEnough);
    }
}

void ScrapeCharts::chartOfLeader(Chart& chart, const ReplicaScrape& current, bool isLongEnough) const
{
    const auto& row = *chart.row;
    const bool addedAny = addPoints(chart, current, current.span);
    if (!current.leads || (row.derivation != Derivation::Level && !isLongEnough))
        return;
    interrupt(chart, true);
    if (addedAny)
        return;
    // A histogram has no series until its first observation, so it is missing only if the leader has worked.
    const bool isIdle =
        (row.derivation == Derivation::Mean && (current.index.has(row.id) || m_component.leaderWork))
        || (isOfQuantiles(row) && (current.index.has(row.id) || !current.index.showsLeaderWork(current.increase())));
    chart.family->addLull({current.span, isIdle ? Lull::Reason::Idle : Lull::Reason::NotReported});
}

void ScrapeCharts::interruptReplica(const QString& route)
{
    for (auto process = m_replicaCharts.lower_bound({route, 0});
         process != m_replicaCharts.end() && process->first.first == route; ++process) {
        for (auto& chart : process->second)
            interrupt(chart);
    }
}

void ScrapeCharts::interruptLeader()
{
    for (auto& chart : m_leaderCharts)
        interrupt(chart);
}

} // namespace leaseline::analysis
