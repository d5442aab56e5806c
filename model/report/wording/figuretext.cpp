#include "model/report/wording/figuretext.h"

#include "model/base/text.h"
#include "model/report/wording/etcdtext.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/schedulertext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

/// `p50 4 ms, p99 at least 2 s`, without those that have no value.
QString listOf(std::span<const Measure> measures, std::initializer_list<const char*> names, FigureUnit unit)
{
    QStringList parts;
    auto measure = measures.begin();
    for (const char* name : names) {
        if (const auto& each = *measure++; each.value)
            parts << name + (' ' + formatMeasure(each, unit));
    }
    return parts.join(", ");
}

/// A line in which several figures are read together. Any other figure gets a line of its own, under its title.
struct SharedLine {
    const char* title = "";
    QString group;
    QStringList keys;
    /// Gets the figures in the order of `keys`.
    QString (*describe)(std::span<const Measure>) = nullptr;
    /// For when there was nothing to measure. Without it, the line is then left out.
    const char* whenEmpty = "";
};

QString pendingText(std::span<const Measure> pods)
{
    return "peak " + formatMeasure(pods[0], FigureUnit::Count) + ", at the end "
           + formatMeasure(pods[1], FigureUnit::Count);
}

QString throughputText(std::span<const Measure> rates)
{
    const auto steps = listOf(rates.subspan(1), {"p50", "p90", "p99", "most"}, FigureUnit::Count);
    return "mean " + formatMeasure(rates[0], FigureUnit::PodsASecond)
           + (steps.isEmpty() ? QString() : "; in 5 s steps, " + steps);
}

QString latencyText(std::span<const Measure> latency)
{
    return listOf(latency.subspan(1), {"p50", "p90", "p99"}, FigureUnit::Seconds) + " ("
           + counted(qint64(latency[0].value.value_or(0)), "attempt") + ')';
}

QString waitText(std::span<const Measure> waits)
{
    const double waiting = waits[1].value.value_or(0);
    return listOf(waits.subspan(2), {"p50", "p90", "p99", "longest"}, FigureUnit::Seconds) + " ("
           + counted(qint64(waits[0].value.value_or(0)), "pod")
           + (waiting > 0 ? ", and " + formatNumber(waiting) + " still waiting" : QString()) + ')';
}

QString partText(std::span<const Measure> times)
{
    return listOf(times, {"p50", "p90", "p99"}, FigureUnit::Seconds);
}

QString startupText(std::span<const Measure> times)
{
    const auto text = listOf(times, {"p50", "p90", "p99", "longest"}, FigureUnit::Seconds);
    return text.isEmpty() ? "no pod started" : text;
}

QString startedText(std::span<const Measure> pods)
{
    static const std::array words{" started", " not started at the end", " failed before they ran",
                                  " deleted before they ran"};
    QStringList parts;
    for (size_t index = 0; index < pods.size(); ++index) {
        if (index == 0 || pods[index].value > 0)
            parts << formatMeasure(pods[index], FigureUnit::Count) + words.at(index);
    }
    return parts.join(", ");
}

QString apartText(std::span<const Measure> pods)
{
    return pods[0].value > 0 || pods[1].value > 0 ? startedText(pods) : "none";
}

QString availabilityText(std::span<const Measure> api)
{
    return formatMeasure(api[0], FigureUnit::Share)
           + (api[1].value > 0 ? ", longest outage " + formatMeasure(api[1], FigureUnit::Seconds) : QString())
           + (api[0].value && !api[0].proof.isExact() ? "; " + textOf(api[0].proof.reason) : QString());
}

QString readyText(std::span<const Measure> nodes)
{
    return nodes[1].value
               ? formatMeasure(nodes[0], FigureUnit::Count) + " of " + formatMeasure(nodes[1], FigureUnit::Count)
               : "unknown";
}

const SharedLine* sharedLineOf(const Figure& row)
{
    static const std::vector<SharedLine> lines{
        {"Pending pods", "scheduling", {"pendingPeak", "pendingLast"}, pendingText},
        {"Throughput",
         "scheduling.throughput",
         {"mean", "p50", "p90", "p99", "max"},
         throughputText,
         "no work was seen"},
        {"Attempt latency",
         "scheduling.attemptLatency",
         {"count", "p50", "p90", "p99"},
         latencyText,
         "no attempt was measured"},
        {"Pod wait",
         "scheduling.podWait",
         {"count", "stillWaiting", "p50", "p90", "p99", "max"},
         waitText,
         "no wait was measured"},
        {"Pods", "podStartup", {"count", "notStarted", "failed", "deleted"}, startedText},
        {"Start-up", "podStartup", {"p50", "p90", "p99", "max"}, startupText},
        {"Waiting for a node", "podStartup.createToSchedule", {"p50", "p90", "p99"}, partText},
        {"Starting on the node", "podStartup.scheduleToRun", {"p50", "p90", "p99"}, partText},
        {"Ever unschedulable or gated", "podStartup.apart", {"count", "notStarted"}, apartText},
        {"Availability", "apiAvailability", {"share", "longestOutageSeconds"}, availabilityText},
        {"Ready", "nodes", {"ready", "total"}, readyText, "unknown"},
    };
    const auto found = std::ranges::find_if(
        lines, [&](const SharedLine& line) { return line.group == row.group() && line.keys.contains(row.key()); });
    return found != lines.end() ? &*found : nullptr;
}

/// Nothing for a figure that an earlier one's line has told of.
std::optional<FigureLine> lineOf(const Figure& row, const Summary& summary)
{
    const auto* shared = sharedLineOf(row);
    if (shared == nullptr)
        return FigureLine{row.title, formatFigure(summary, row.path), summary.sourceOf(row)};
    if (row.key() != shared->keys.first())
        return std::nullopt;
    std::vector<Measure> measures;
    bool hasAny = false;
    for (const auto& key : shared->keys) {
        measures.push_back(summary.figure(shared->group + '.' + key));
        hasAny = hasAny || summary.figures.contains(shared->group + '.' + key);
    }
    if (!hasAny && *shared->whenEmpty == '\0')
        return std::nullopt;
    return FigureLine{shared->title, hasAny ? shared->describe(measures) : shared->whenEmpty, summary.sourceOf(row)};
}

/// Its lines name no source, because the summary's coverage of the scheduler is the default one's.
FigureSection sectionOf(const OtherSchedulerSummary& other)
{
    const auto& identity = other.identity;
    FigureSection section{"Scheduler " + identity.name};
    auto& lines = section.lines;
    lines = {{"Profiles", identity.profiles.isEmpty() ? "not known until it has a pod" : identity.profiles.join(", ")},
             {"Lease", describeLease(identity)},
             {"Leader at the end", !other.leader             ? "unknown"
                                   : other.leader->isEmpty() ? "nobody"
                                                             : *other.leader},
             {"Leader's metrics", identity.key.isEmpty() ? "none, as no replica was found"
                                  : other.coverage > 0   ? formatCoverage(other.coverage) + " of the range"
                                                         : "out of reach"}};
    const Summary own{.figures = other.figures, .podSource = other.podSource};
    for (const auto& row : allFigures()) {
        if (const auto line = row.path.startsWith(u"scheduling.") ? lineOf(row, own) : std::nullopt)
            lines.push_back({line->title, line->text});
    }
    return section;
}

/// How far the samples lie that stand for the range's edges. Empty if they lie at the edges.
QString describeEdges(const Summary& summary, Source source)
{
    constexpr Duration atTheEdge = 300ms;
    const auto sampled = summary.sampled.find(source);
    if (sampled == summary.sampled.end())
        return {};
    QStringList parts;
    for (const auto& [offset, edge] : {std::pair(sampled->second.from - summary.range.from, "start"),
                                       {sampled->second.to - summary.range.to, "end"}}) {
        if (std::chrono::abs(offset) > atTheEdge)
            parts << formatDuration(std::chrono::abs(offset)) + (offset < 0s ? " before" : " after") + " the " + edge;
    }
    return parts.join(", ");
}

QString butUnproved(const Proof& proof)
{
    return proof.isExact() ? QString() : ", but " + textOf(proof.reason);
}

QStringList outageParts(const Summary& summary)
{
    const Failover* longest = nullptr;
    for (const auto& failover : summary.failovers) {
        if (failover.change.leaderless > (longest != nullptr ? longest->change.leaderless : std::nullopt))
            longest = &failover;
    }

    QStringList parts;
    if (longest != nullptr)
        parts << (summary.failovers.size() > 1 ? "the longest left " : "it left ")
                     + qualified(formatDuration(*longest->change.leaderless), longest->leaderlessProof())
                     + " without a leader";
    QStringList open;
    for (const auto& outage : summary.elections.outages)
        open << "no " + shortLeaseName(outage.lease) + " has led for " + formatDuration(outage.length);
    if (!open.isEmpty())
        parts << "at the end " + listSome(open);
    return parts;
}

} // namespace

std::vector<FigureSection> sectionsOf(const Summary& summary)
{
    FigureSection scheduling{summary.podSource == Source::Pods ? "Scheduling" : "Scheduling, by the leader's metrics"};
    FigureSection nodes{.title = "Nodes, at the end", .isOfTheEnd = true};
    FigureSection startup{"Pod start-up"};
    FigureSection podTime{"Where a pod's time went"};
    FigureSection api{"API"};
    FigureSection others{"Other figures"};
    for (const auto& row : allFigures()) {
        const auto firstKey = row.path.section('.', 0, 0);
        // The objectives say why the first have no value, and a stage that is unknown is not accounted for.
        if (firstKey == u"etcd"
            || ((firstKey == u"apiLatency" || firstKey == u"podTime") && !summary.figure(row.path).value))
            continue;
        const std::map<QString, FigureSection*> byKey{{"scheduling", &scheduling}, {"nodes", &nodes},
                                                      {"podStartup", &startup},    {"podTime", &podTime},
                                                      {"apiLatency", &api},        {"apiAvailability", &api}};
        auto& section = byKey.contains(firstKey) ? *byKey.at(firstKey) : others;
        if (const auto line = lineOf(row, summary))
            section.lines.push_back(*line);
    }
    if (!summary.otherSchedulers.empty() && summary.podSource == Source::Pods)
        scheduling.lines.push_back({"Other schedulers", "their pods count in the pods bound and pending above"});
    if (const auto edges = describeEdges(summary, summary.podSource); !edges.isEmpty())
        scheduling.lines.push_back({"Nearest samples", edges});
    if (const auto edges = describeEdges(summary, Source::ApiServer); !edges.isEmpty())
        api.lines.push_back({"Nearest scrapes", edges});
    const auto& without = summary.nodesWithoutUsage;
    nodes.lines.push_back({"Without usage", !without             ? "unknown"
                                            : without->isEmpty() ? "none"
                                                                 : listSome(*without, 10)});

    for (const auto& [replica, figures] : summary.replicaAvailability)
        api.lines.push_back({"Availability on " + replica,
                             availabilityText(std::array{figures.at("share"), figures.at("longestOutageSeconds")})});
    std::vector sections{scheduling};
    for (const auto& other : summary.otherSchedulers)
        sections.push_back(sectionOf(other));
    for (const auto& optional : {startup, podTime, api, nodes, others, etcdSectionOf(summary)}) {
        if (!optional.lines.empty())
            sections.push_back(optional);
    }
    return sections;
}

std::vector<FigureLine> coverageLines(const Summary& summary)
{
    std::vector<FigureLine> lines;
    for (const auto& [source, share] : summary.coverage)
        lines.push_back({nameOf(source), formatCoverage(share)});
    return lines;
}

QString describeChanges(const Summary& summary)
{
    const auto& proof = summary.elections.proof;
    const QString count = !summary.failovers.empty() ? QString::number(summary.failovers.size())
                          : proof.isExact()          ? "none"
                                                     : "none seen";
    return (QStringList(count) + outageParts(summary)).join("; ") + butUnproved(proof);
}

QString describeOutages(const Summary& summary)
{
    return outageParts(summary).join("; ") + butUnproved(summary.elections.proof);
}

QString describeNone(const Proof& proofOfList)
{
    return (proofOfList.isExact() ? "none" : "none seen") + butUnproved(proofOfList);
}

QString formatPercent(double share)
{
    return formatNumber(std::floor(share * 1000) / 10);
}

QString formatCoverage(double share)
{
    return formatPercent(share) + '%';
}

QString formatValue(double value, FigureUnit unit)
{
    switch (unit) {
    case FigureUnit::Seconds: return formatSeconds(value);
    case FigureUnit::PodsASecond: return formatNumber(value) + " pods/s";
    case FigureUnit::Bytes: return formatBytes(value);
    // A share that JSON has rounded may lie a hair below its digits.
    case FigureUnit::Share: return formatCoverage(value + 1e-9);
    case FigureUnit::Cores: return QString::number(value, 'f', 2);
    case FigureUnit::Count: break;
    }
    return formatNumber(value);
}

QString qualified(const QString& value, const Proof& proof)
{
    return proof.isExact()                            ? value
           : proof.certainty == Certainty::LowerBound ? "at least " + value
                                                      : value + " in the part seen";
}

QString formatMeasure(const Measure& measure, FigureUnit unit)
{
    return measure.value ? qualified(formatValue(*measure.value, unit), measure.proof) : "unknown";
}

QString formatFigure(const Summary& summary, const QString& path)
{
    return formatMeasure(summary.figure(path), findFigure(path)->unit);
}

} // namespace leaseline::report
