#include "model/report/formats/summarydocument.h"

#include "model/base/text.h"
#include "model/report/causes/bottlenecktext.h"
#include "model/report/causes/incidenttext.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/failovertext.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/findingtext.h"
#include "model/report/wording/objectivetext.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

Document::Table tableOf(const QStringList& header, const std::vector<FigureLine>& lines)
{
    Document::Table table{header};
    for (const auto& line : lines)
        table.rows.push_back({line.title, line.text});
    return table;
}

Document::Tile changesTile(const Summary& summary)
{
    const auto& [proof, outages] = summary.elections;
    const QString title = "Changes of leader";
    if (!proof.isExact() && summary.failovers.empty())
        return {title, "unknown", textOf(proof.reason)};
    const auto count =
        qualified(QString::number(summary.failovers.size()), proof.isExact() ? Proof() : Proof::atLeast(proof.reason));
    const auto hasLength = [](const Failover& each) { return each.change.leaderless.has_value(); };
    if (outages.empty() && std::ranges::none_of(summary.failovers, hasLength))
        return {title, count,
                summary.failovers.empty() ? "the election was in sight" : "time without a leader unknown"};
    return {title, count, describeOutages(summary)};
}

std::vector<Document::Tile> headlinesOf(const Summary& summary)
{
    const auto tile = [&](const QString& path, const QString& note) -> Document::Tile {
        return {findFigure(path)->title, formatFigure(summary, path), note};
    };
    const auto withCoverage = [&](const QString& path) {
        const double share = summary.coverage.at(summary.sourceOf(*findFigure(path)));
        return tile(path, "data for " + formatCoverage(share) + " of the time");
    };
    const auto noteOn = [&](const char* name, const QString& path, const char* whenEmpty = "") -> QString {
        return summary.figures.contains(path) ? name + (' ' + formatFigure(summary, path)) : whenEmpty;
    };
    return {
        changesTile(summary),
        withCoverage("scheduling.attemptLatency.p99"),
        tile("scheduling.podWait.p99", noteOn("longest", "scheduling.podWait.max", "no wait was measured")),
        withCoverage("scheduling.podsBound"),
        tile("scheduling.throughput.mean", noteOn("most", "scheduling.throughput.max", "no work was seen")),
        tile("scheduling.pendingPeak", noteOn("at the end", "scheduling.pendingLast")),
    };
}

void addCauseSections(Document& document, const Summary& summary, const Timeline& timeline)
{
    auto& blocks = document.blocks;
    blocks.emplace_back(Document::Heading{"What limited the run"});
    for (const auto& bottleneck : summary.bottlenecks) {
        const auto [title, message, nextStep] = textOf(bottleneck);
        blocks.insert(blocks.end(), {Document::Heading{title + ", from " + formatMoment(timeline, bottleneck.span.from)
                                                           + " (" + bottleneckIds.at(size_t(bottleneck.kind)) + ')',
                                                       true},
                                     Document::Paragraph{message + " Next: " + nextStep}});
    }
    if (summary.bottlenecks.empty())
        blocks.emplace_back(Document::Paragraph{"Bottlenecks: " + describeNone(summary.bottlenecksProof) + '.'});

    blocks.emplace_back(Document::Heading{"Incidents"});
    for (const auto& incident : summary.incidents) {
        const auto [title, message, nextStep] = textOf(incident, timeline);
        Document::Table steps{{"When", "What"}};
        for (const auto& step : storyOf(incident, timeline))
            steps.rows.push_back({step.lead, step.whole()});
        const auto sight = incident.cause == Cause::Unknown ? QString() : describeSight(incident);
        blocks.insert(blocks.end(), {Document::Heading{title + ", at " + formatMoment(timeline, incident.span.from)
                                                           + " (" + causeIds.at(size_t(incident.cause)) + ')',
                                                       true},
                                     Document::Paragraph{
                                         QStringList{message, describeEffect(incident), sight}.join(' ').simplified()},
                                     steps, Document::Paragraph{"Next: " + nextStep}});
    }
    if (summary.incidents.empty())
        blocks.emplace_back(Document::Paragraph{"Incidents: " + describeNone(summary.incidentsProof) + '.'});
}

void addFailovers(Document& document, const Summary& summary, const Timeline& timeline)
{
    auto& blocks = document.blocks;
    blocks.emplace_back(Document::Heading{"Changes of leader"});
    if (summary.failovers.empty() || !summary.elections.outages.empty() || !summary.elections.proof.isExact())
        blocks.emplace_back(Document::Paragraph{"Changes of leader: " + describeChanges(summary) + '.'});
    for (const auto& failover : summary.failovers) {
        const auto& change = failover.change;
        const auto title =
            QString("%1 · %2, at %3")
                .arg(QString::number(failover.number), headlineOf(change), formatMoment(timeline, change.at));
        Document::Table figures{.rows = {{}}};
        for (const auto& [name, value] : figuresOf(failover, timeline)) {
            figures.header << name;
            figures.rows.front() << value;
        }
        blocks.insert(blocks.end(),
                      {Document::Heading{title, true},
                       Document::Paragraph{storyOf(failover) + " (" + explanationOf(change) + ')'}, figures,
                       Document::Picture{"Close-up of " + title, closeUpOf(failover, timeline), true}});
    }
}

void addTable(Document& document, const QString& title, const Document::Table& table)
{
    document.blocks.emplace_back(Document::Heading{title});
    document.blocks.push_back(table.rows.empty() ? Document::Block(Document::Paragraph{"None."}) : table);
}

void addTables(Document& document, const std::vector<TextTable>& tables)
{
    for (const auto& [title, header, rows, note] : tables) {
        addTable(document, title, {header, rows});
        if (!note.isEmpty())
            document.blocks.emplace_back(Document::Paragraph{note.simplified()});
    }
}

} // namespace

Document documentOf(const Summary& summary, const Timeline& timeline)
{
    Document document{titleOf(timeline), describeRun(timeline, summary.range)};
    document.blocks = {headlinesOf(summary), Document::Picture{"The timeline", summary.range}};
    addTables(document, objectiveTablesOf(summary, timeline));
    addCauseSections(document, summary, timeline);
    addFailovers(document, summary, timeline);

    const auto endOf = [&](Span span) { return span.isOpen() ? "the end" : formatMoment(timeline, span.to); };
    Document::Table findings{{"From", "To", "Finding", "Evidence", "Next step"}};
    for (const auto& finding : summary.findings) {
        const auto [title, message, nextStep] = textOf(finding, timeline);
        findings.rows.push_back({formatMoment(timeline, finding.span.from), endOf(finding.span),
                                 title + " (" + finding.id + ')', message, nextStep});
    }
    addTable(document, "Findings", findings);
    if (findings.rows.empty() && !summary.findingsProof.isExact())
        document.blocks.back() = Document::Paragraph{"Findings: " + describeNone(summary.findingsProof) + '.'};

    Document::Table marks{{"Time", "Text"}};
    for (const auto& mark : summary.marks)
        marks.rows.push_back({formatMoment(timeline, mark.time), mark.text});
    if (!marks.rows.empty())
        addTable(document, "Marks", marks);

    for (const auto& section : sectionsOf(summary))
        addTable(document, section.title, tableOf({"Figure", "Value"}, section.lines));
    addTables(document, podTablesOf(summary, timeline));
    addTables(document, componentTablesOf(summary, timeline));

    Document::Table gaps{{"From", "To", "Gap", "Cause", "Detail"}};
    for (const auto& gap : summary.gaps)
        gaps.rows.push_back({formatMoment(timeline, gap.span.from), endOf(gap.span), headlineOf(gap, timeline),
                             nameOf(gap.cause), explanationOf(gap, timeline)});
    addTable(document, "Gaps in the data", gaps);
    if (!summary.shed.empty())
        document.blocks.emplace_back(Document::Paragraph{describeShed(summary.shed, summary.range)});
    addTable(document, "Coverage", tableOf({"Source", "Share of the range with data"}, coverageLines(summary)));
    return document;
}

Span closeUpOf(const Failover& failover, const Timeline& timeline)
{
    const auto& change = failover.change;
    const Span core{change.at - change.sinceLastRenewal.value_or(change.leaderless.value_or(0s)),
                    change.at + failover.drain.value_or(0s)};
    const Duration margin = std::max<Duration>({core.length() / 4, 10s, 4 * timeline.scrapeInterval()});
    return {std::max(Instant(), core.from - margin), std::min(timeline.end, core.to + margin)};
}

} // namespace leaseline::report
