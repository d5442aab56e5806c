#include "ui/timeline/lanes/metriclane.h"

#include "model/report/wording/componenttext.h"
#include "model/report/wording/wording.h"

namespace leaseline::ui {

namespace {

/// A line for each series of the family. If that is one for each host, it takes its host's colour. After the inks run
/// out, they come again in dashes.
std::vector<LineSpec> everyLine(const Timeline& timeline, const catalog::Metric& row)
{
    const auto& family = timeline.family(row.id);
    const auto& origins = family.origins;
    const bool isByHost = (*row.splitBy == '\0' || row.isRequested) && !origins.empty()
                          && std::ranges::all_of(origins, [&](const auto& each) {
                                 return each.second.line == (row.isRequested ? QString() : origins.begin()->second.line)
                                        && timeline.health.contains({*row.source, each.second.replica})
                                        && each.second.replica != catalog::component(*row.source).wholeName;
                             });
    std::vector<LineSpec> lines;
    for (const auto& [name, series] : family.series) {
        if (isByHost) {
            lines.push_back({row.id, name, origins.at(name).replica});
            continue;
        }
        // At a front door, a process's only line has no host to be named by.
        const auto origin = origins.find(name);
        const bool isBare = origin != origins.end() && origin->second.line.isEmpty();
        lines.push_back({row.id, name, isBare ? report::titleOfReplica(*row.source, name) : QString(),
                         lineInks.at(lines.size() % lineInks.size()), false, lines.size() >= lineInks.size()});
    }
    return lines;
}

void addReplicaGaps(ChartContent& content, const Timeline& timeline, const catalog::Component& component)
{
    for (const auto& [target, health] : timeline.health) {
        if (target.scrapedComponent() == &component && timeline.otherSchedulerOf(target) == nullptr)
            content.sources.push_back({&health, target.name == component.wholeName ? QString() : target.name + ' '});
    }
}

} // namespace

ChartContent contentOfMetric(const Timeline& timeline, const QString& title, const catalog::Metric& row)
{
    ChartContent content{.title = title, .metric = row.id, .lines = everyLine(timeline, row)};
    const Source source = *row.source;
    // A scheduler's labels have few values, and so have the rows that fix their lines.
    content.showsOnlyHighest = source != Source::Scheduler && *row.splitBy != '\0' && !row.hasNumberedColumns;
    if (row.isScraped())
        content.whyEmpty = report::whyUnseen(timeline, source);
    if (!row.isScraped() || row.scope == catalog::Scope::Leader) {
        content.sources = {{&timeline.healthOf(source)}};
        return content;
    }
    const auto& component = catalog::component(source);
    addReplicaGaps(content, timeline, component);
    if (const auto sight = analysis::apiServersIn(timeline, timeline.whole());
        component.hasFrontDoor() && sight.seen > 0 && sight.known > sight.seen)
        content.title += " (we see only " + report::describeSight(sight) + ')';
    // A counter or a histogram has no series until it has counted something.
    if (content.lines.empty() && timeline.hasSeen(source) && timeline.family(row.id).lulls.empty())
        content.whyEmpty = !timeline.run.looksFor(source) ? "not in this recording"
                           : timeline.end < Instant(2 * timeline.scrapeInterval(source)) && !timeline.ended
                               ? "this takes two scrapes"
                               : "none reported";
    return content;
}

LaneKind metricLane(const char* id, const char* title, MetricId metricId, Unit unit, AdjustContent adjust)
{
    const auto* row = &catalog::metricOf(metricId);
    const auto content = [=](const Timeline& timeline) {
        auto made = contentOfMetric(timeline, title, *row);
        if (adjust != nullptr)
            adjust(made, timeline);
        return made;
    };
    return {.id = id,
            .title = title,
            .group = row->source == Source::Pods ? std::nullopt : row->source,
            .chart = ChartSpec{unit, unit == Unit::Seconds ? 2.4 : 1.5, content}};
}

} // namespace leaseline::ui
