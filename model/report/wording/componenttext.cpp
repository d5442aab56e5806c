#include "model/report/wording/componenttext.h"

#include "model/base/text.h"
#include "model/report/wording/etcdtext.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

constexpr size_t callsListed = 10;

/// The column of coverage says how much was seen, so the cells don't repeat it.
QString formatPlainly(const Measure& measure, FigureUnit unit)
{
    return !measure.value ? "unknown"
                          : (measure.isAboveTopBucket ? "more than " : "") + formatValue(*measure.value, unit);
}

QString describeRestarts(const ReplicaFigures& replica, const Timeline& timeline)
{
    QStringList parts;
    for (const auto& restart : replica.restarts)
        parts << formatMoment(timeline, restart.at) + (restart.exit ? " (" + describeExit(restart.exit) + ')' : "");
    QString text = parts.isEmpty() ? (replica.restartsProof.isExact() ? "none" : "none seen") : listSome(parts);
    return replica.stopped ? text + "; not running at the end (" + describeExit(replica.stopped) + ')' : text;
}

TextTable replicasTable(const Summary& summary, const Timeline& timeline)
{
    TextTable table{"Components", {"Process", "Version", "Seen", "Cores, mean", "Most", "Most memory", "Restarts"}};
    for (const auto& replica : summary.replicas)
        table.rows.push_back(
            {replica.otherScheduler.isEmpty() ? titleOfReplica(replica.source, replica.name)
                                              : replica.otherScheduler + " in " + replica.name,
             replica.version.isEmpty() ? "unknown" : replica.version, formatCoverage(replica.coverage),
             formatPlainly(replica.cpuMean, FigureUnit::Cores), formatPlainly(replica.cpuMax, FigureUnit::Cores),
             formatPlainly(replica.memoryMax, FigureUnit::Bytes), describeRestarts(replica, timeline)});
    QStringList notes;
    if (std::ranges::any_of(summary.replicas, [](const auto& each) { return each.coverage > 0 && each.coverage < 1; }))
        notes << "CPU and memory are those of the part that was seen.";
    for (const auto& component : catalog::components()) {
        if (const auto why = whyUnseen(timeline, component.source); !why.isEmpty())
            notes << QString("%1: %2.").arg(component.wholeTitle, why);
    }
    table.note = notes.join('\n');
    return table;
}

TextTable flagsTable(const Summary& summary)
{
    TextTable table{"Tuning flags", {"Component", "On", "Flags"}};
    for (const auto& replica : summary.replicas) {
        if (!replica.flags || replica.flags->isEmpty())
            continue;
        const QStringList row{nameOf(replica.source), replica.name, "--" + replica.flags->join(" --")};
        const auto same = std::ranges::find_if(
            table.rows, [&](const QStringList& each) { return each[0] == row[0] && each[2] == row[2]; });
        if (same != table.rows.end())
            (*same)[1] += ", " + replica.name;
        else
            table.rows.push_back(row);
    }
    return table;
}

QString describeFailures(const ApiCallFigures& call)
{
    QStringList parts;
    for (const auto& [code, count] : call.responses) {
        if (!code.startsWith('2'))
            parts << formatNumber(count) + " × " + code;
    }
    return parts.isEmpty() ? "none" : parts.join(", ");
}

TextTable callsTable(const Summary& summary)
{
    TextTable table{"API calls, of " + describeSight(summary.apiServers),
                    {"Call", "Scope", "Count", "p50", "p99", "Limit", "Not 2xx"}};
    if (!summary.apiCalls)
        return table;
    const auto& calls = summary.apiCalls->calls;
    const auto& proof = summary.apiCalls->proof;
    for (const auto& each : std::span(calls).first(std::min(calls.size(), callsListed))) {
        const auto& call = each.call;
        const auto& figures = each.figures;
        // Two groups may each have a resource of one name, as with events.
        const bool needsGroup = !call.group.isEmpty() && std::ranges::any_of(calls, [&](const ApiCallFigures& other) {
            return other.call.resource == call.resource && other.call.group != call.group;
        });
        table.rows.push_back({call.verb + ' ' + call.resource + (needsGroup ? '.' + call.group : "")
                                  + (call.subresource.isEmpty() ? "" : '/' + call.subresource),
                              call.scope, formatPlainly(figures.at("count"), FigureUnit::Count),
                              formatPlainly(figures.at("p50"), FigureUnit::Seconds),
                              formatPlainly(figures.at("p99"), FigureUnit::Seconds),
                              formatSeconds(each.limitSeconds.value_or(0)), describeFailures(each)});
    }
    QStringList notes;
    if (calls.size() > callsListed)
        notes << QString("These are the %1 of %2 kinds of call whose p99 is nearest to its limit.")
                     .arg(callsListed)
                     .arg(calls.size());
    if (!proof.isExact())
        notes << "The figures are those of the part that was seen: " + textOf(proof.reason) + '.';
    table.note = notes.join('\n');
    return table;
}

} // namespace

std::vector<TextTable> componentTablesOf(const Summary& summary, const Timeline& timeline)
{
    std::vector tables{etcdChangesOf(summary, timeline), replicasTable(summary, timeline), flagsTable(summary),
                       callsTable(summary)};
    std::erase_if(tables, [](const TextTable& table) { return table.rows.empty(); });
    return tables;
}

QString describeSight(const ApiServerSight& sight)
{
    return sight.known > sight.seen ? QString::number(sight.seen) + " of " + counted(*sight.known, "API server")
                                    : counted(sight.seen, "API server");
}

QString titleOfReplica(Source source, const QString& replica)
{
    const auto& component = catalog::component(source);
    if (component.hasFrontDoor() && replica.section(' ', 0, 0) == component.wholeName)
        return component.noun + (' ' + (replica.contains('#') ? replica.section(' ', 1) : "#1"));
    return component.noun + (" on " + replica);
}

QString describeExit(const std::optional<Exit>& exit)
{
    QStringList parts;
    if (exit && !exit->reason.isEmpty())
        parts << exit->reason;
    if (exit && exit->code)
        parts << QString("exit code %1").arg(*exit->code);
    return parts.isEmpty() ? "the reason is unknown" : parts.join(", ");
}

QString headlineOfRestart(Source source, const QString& replica)
{
    const auto title = titleOfReplica(source, replica);
    return (source == Source::Etcd ? title : capitalised(title)) + " restarted";
}

QString whyUnseen(const Timeline& timeline, Source source)
{
    if (timeline.hasSeen(source))
        return {};
    const Gap* failure = nullptr;
    for (const auto& [target, health] : timeline.health) {
        if (target.source != source || target.scrapedComponent() == nullptr)
            continue;
        if (!health.isBlank())
            return {};
        if (health.lastFailure())
            failure = &*health.lastFailure();
    }
    if (!timeline.run.looksFor(source))
        return timeline.run.components.empty() ? "not in this recording" : "left out by --components";
    if (failure == nullptr)
        return {};
    return failure->cause == GapCause::NotExposed
               ? (timeline.run.imported ? "not in the store" : "not offered by this cluster")
           : failure->cause == GapCause::Denied ? "out of reach, for want of a right"
                                                : "out of reach";
}

} // namespace leaseline::report
