#include "model/analysis/fold/scrapecharts.h"

namespace leaseline::analysis {

namespace {

using catalog::Derivation;

struct LineValue {
    QString name;
    double value = 0;
    bool aboveTopBucket = false;
};

/// Keeps the lines that the row names, under their names.
std::vector<LineValue> namedAsInRow(const catalog::Metric& row, std::vector<LineValue> lines)
{
    if (row.lines.empty())
        return lines;
    std::vector<LineValue> named;
    for (const auto& wanted : row.lines) {
        const auto found = std::ranges::find(lines, QLatin1StringView(wanted.labelValue), &LineValue::name);
        if (found != lines.end())
            named.push_back({wanted.name, found->value, found->aboveTopBucket});
    }
    return named;
}

std::vector<LineValue> quantilesOf(const catalog::Metric& row, const ReplicaScrape& current)
{
    std::vector<LineValue> lines;
    for (const auto& group : current.index.bucketsOf(row.id).groups()) {
        const auto histogram = current.index.histogram(row.id, current.increase(), group);
        for (const auto& [name, share] : std::span(quantiles).last(row.derivation == Derivation::P99 ? 1 : 3)) {
            const auto quantile = histogram.quantile(share);
            if (!quantile)
                break;
            lines.push_back({row.derivation == Derivation::P99 ? group
                             : group.isEmpty()                 ? QString(name)
                                                               : group + ' ' + name,
                             quantile->value, quantile->aboveTopBucket});
        }
    }
    return lines;
}

/// A row's values at a scrape. For all but a level, the scrape must have an increase over that span.
std::vector<LineValue> linesOf(const catalog::Metric& row, const ReplicaScrape& current, Span span)
{
    if (row.derivation == Derivation::Quantiles || row.derivation == Derivation::P99)
        return namedAsInRow(row, quantilesOf(row, current));
    const auto values = row.derivation == Derivation::Level  ? current.index.sums(row.id, current.values())
                        : row.derivation == Derivation::Mean ? current.index.means(row.id, current.increase())
                                                             : current.index.sums(row.id, current.increase());
    const double divisor = row.derivation == Derivation::Rate ? toSeconds(span.length()) : 1;
    std::vector<LineValue> lines;
    lines.reserve(values.size());
    for (const auto& [name, value] : values)
        lines.push_back({name, value / divisor});
    return namedAsInRow(row, std::move(lines));
}

void addPoint(Series& series, const catalog::Metric& row, const LineValue& line, Instant time)
{
    if (row.derivation == Derivation::Quantiles || row.derivation == Derivation::P99)
        series.add(time, line.value, line.aboveTopBucket);
    else
        series.addLevel(time, line.value);
}

bool hasLine(const std::vector<LineValue>& lines, const QString& name)
{
    return std::ranges::find(lines, name, &LineValue::name) != lines.end();
}

} // namespace

ScrapeCharts::ScrapeCharts(const catalog::Component& component, const Timeline& timeline, FamilyWriter families)
    : m_component(component)
    , m_timeline(timeline)
    , m_families(families)
{
    for (const auto* row : catalog::scrapedMetricsOf(component.source)) {
        if (row->derivation != Derivation::None)
            (row->scope == catalog::Scope::Leader ? m_leaderRows : m_replicaRows).push_back(row);
    }
}

void ScrapeCharts::chartReplica(const ReplicaScrape& current, bool sharesProcess)
{
    const auto& target = current.scraped.target;
    const auto& step = current.step;
    // At a front door each process has lines of its own, which a new process beside it leaves alone.
    if (m_component.isAtFrontDoor() ? step.restartedAfter.has_value() : step.isNew)
        interruptReplica(target.name);

    const Span span{step.increase ? step.increase->since : current.span.to, current.span.to};
    // A scrape that was made out of turn covers too little time. A front door has an interval of its own.
    const Duration shortest = m_component.isAtFrontDoor() ? 1us : m_timeline.scrapeInterval(target.source) / 2;
    const bool hasIncrease =
        step.increase && span.length() >= shortest && m_timeline.healthOf(target).covered(span) == span.length();
    for (const auto* row : m_replicaRows) {
        if (row->isOfProcess && sharesProcess)
            m_families[row->id].addLull({m_timeline.whole(), Lull::Reason::SharedProcess});
        else if (row->derivation == Derivation::Level || hasIncrease)
            chartOfReplica(*row, current, span);
    }
}

void ScrapeCharts::chartOfReplica(const catalog::Metric& row, const ReplicaScrape& current, Span span)
{
    const auto& route = current.scraped.target.name;
    const int process = m_component.isAtFrontDoor() ? current.step.replica : 0;
    const auto seriesNameOf = [&](const QString& line) -> QString {
        return m_component.isAtFrontDoor() ? lineOfProcess(line, process) : line.isEmpty() ? route : route + ' ' + line;
    };
    auto& family = m_families[row.id];
    auto& known = m_lines[{route, process}][row.id];
    // The lines that a row names exist even while they have no value.
    for (auto line = row.lines.begin(); known.size() < row.lines.size() && line != row.lines.end(); ++line)
        known.insert(seriesNameOf(line->name));

    auto lines = linesOf(row, current, span);
    for (auto& line : lines) {
        line.name = seriesNameOf(line.name);
        known.insert(line.name);
        addPoint(family.series[line.name], row, line, span.to);
    }
    for (const auto& name : known) {
        if (!hasLine(lines, name))
            family.series[name].interrupt();
    }
    if (row.derivation == Derivation::Rate) {
        family.lastSpan = span;
        family.lastIncreases = current.index.sums(row.id, current.increase());
    }
}

void ScrapeCharts::chartLeader(const ReplicaScrape& current)
{
    // A scrape that was made out of turn covers too little time to give a rate, or to call that time idle.
    const bool isLongEnough = current.span.length() >= m_timeline.scrapeInterval(m_component.source) / 2;
    for (const auto* row : m_leaderRows) {
        bool isCharted = current.leads;
        if (row->derivation == Derivation::Quantiles || row->derivation == Derivation::P99) {
            // A replica's observations count even if it has lost the lead since it made them.
            isCharted = current.timed;
        } else if (row->derivation != Derivation::Level) {
            isCharted = current.leads && current.timed && current.hasRate && isLongEnough;
            if (row->derivation == Derivation::Rate && current.leads && current.timed && !current.hasRate)
                m_families[row->id].interrupt();
        }
        if (isCharted)
            chartOfLeader(*row, current, isLongEnough);
    }
}

void ScrapeCharts::chartOfLeader(const catalog::Metric& row, const ReplicaScrape& current, bool isLongEnough)
{
    auto& family = m_families[row.id];
    const auto lines = linesOf(row, current, current.span);
    for (const auto& line : lines)
        addPoint(family.series[line.name], row, line, current.span.to);

    if (!current.leads || (row.derivation != Derivation::Level && !isLongEnough))
        return;
    for (auto& [name, series] : family.series) {
        if (!hasLine(lines, name))
            series.interrupt();
    }
    if (!lines.empty())
        return;
    // A histogram has no series until its first observation, so it is missing only if the leader has worked.
    const bool isIdle = row.derivation == Derivation::Mean
                        || (row.type == catalog::MetricType::Histogram
                            && (current.index.has(row.id) || !current.index.showsLeaderWork(current.increase())));
    family.addLull({current.span, isIdle ? Lull::Reason::Idle : Lull::Reason::NotReported});
}

void ScrapeCharts::interruptReplica(const QString& route)
{
    for (auto process = m_lines.lower_bound({route, 0}); process != m_lines.end() && process->first.first == route;
         ++process) {
        for (const auto& [id, names] : process->second) {
            for (const auto& name : names)
                m_families[id].series[name].interrupt();
        }
    }
}

void ScrapeCharts::interruptLeader()
{
    for (const auto* row : m_leaderRows)
        m_families[row->id].interrupt();
}

} // namespace leaseline::analysis
