#include "model/report/status/tiles.h"

#include "model/base/text.h"
#include "model/report/status/happenings.h"
#include "model/report/wording/componenttext.h"
#include "model/report/wording/figuretext.h"
#include "model/report/wording/objectivetext.h"
#include "model/report/wording/reasontext.h"
#include "model/report/wording/wording.h"

namespace leaseline::report {

using namespace analysis;

namespace {

class Tiles {
public:
    Tiles(const Summary& summary, const Timeline& timeline, bool isPresent)
        : m_summary(summary)
        , m_timeline(timeline)
    {
        for (const auto& reading : isPresent ? readingsOf(timeline) : std::vector<Reading>())
            m_now[reading.title] = reading;
    }

    Reading objective(size_t index) const
    {
        static constexpr std::array titles{"Pod start-up p99", "API calls, slowest p99", "API lists, slowest p99"};
        const auto& verdict = m_summary.objectives.at(index);
        const QString limit = "objective " + formatSeconds(verdict.limit);
        return {titles.at(index), report::valueOf(verdict),
                verdict.outcome == ObjectiveVerdict::Outcome::Unknown ? textOf(verdict.whyUnknown)
                : verdict.slowest                                     ? limit + " · " + titleOf(*verdict.slowest)
                                                                      : limit,
                levelOf(verdict.outcome), nameOf(verdict.outcome)};
    }

    /// A part of a pod's start-up is slow if it alone takes more than the whole may.
    Reading partOfStartup(const char* title, const QString& group) const
    {
        auto tile = figure(title, group + ".p99");
        if (m_summary.figure(group + ".p50").value)
            tile.note = "p50 " + formatFigure(m_summary, group + ".p50");
        return judged(tile, isSlow(group + ".p99"), Level::Bad, "slow");
    }

    Reading attempts() const
    {
        auto tile = partOfStartup("Attempt latency p99", "scheduling.attemptLatency");
        if (const auto* present = now("Attempt latency p99"))
            tile.note = "now " + present->value + " · " + tile.note;
        return tile;
    }

    Reading availability() const
    {
        auto tile = figure("API availability", "apiAvailability.share");
        const auto outage = m_summary.figure("apiAvailability.longestOutageSeconds");
        const auto* present = now("API server");
        if (outage.value > 0)
            tile.note = "longest outage " + formatMeasure(outage, FigureUnit::Seconds);
        else if (outage.value && tile.note.isEmpty())
            tile.note = "no outage";
        if (present != nullptr && (present->level == Level::Bad || !(outage.value > 0)))
            tile.note = present->value + " now · " + present->note;
        return judged(tile, outage.value > 0, Level::Bad, "outage");
    }

    Reading leader() const
    {
        const auto host = m_timeline.leaderAt(m_summary.range.to);
        Reading tile{"Scheduler leader", !host ? "unknown" : host->isEmpty() ? "no leader" : *host, "at " + end()};
        if (const auto* present = now(tile.title))
            tile = *present;
        qint64 count = 0;
        std::optional<Duration> longest;
        for (const auto& failover : m_summary.failovers) {
            if (isSchedulerLease(failover.change.lease)) {
                ++count;
                longest = std::max(longest, failover.change.leaderless);
            }
        }
        if (tile.value == u"no leader")
            return judged(tile, true, Level::Bad, "down");
        if (tile.level == Level::Warning)
            return judged(tile, true, Level::Warning, "unsure");
        if (count > 0)
            tile.note = counted(count, "failover")
                        + (longest ? QString(count > 1 ? " · up to " : " · ") + formatDuration(*longest) + " leaderless"
                                   : QString())
                        + " · " + tile.note;
        return judged(tile, count > 0, Level::Warning, "changed");
    }

    Reading pending() const
    {
        auto tile = figure("Pending pods", "scheduling.pendingPeak");
        const auto* present = now(tile.title);
        const auto peak = m_summary.figure("scheduling.pendingPeak");
        if (present != nullptr) {
            tile.value = present->value;
            tile.note = peak.value ? "now · peak " + formatMeasure(peak, FigureUnit::Count) : present->note;
        } else if (peak.value) {
            tile.note = "the peak · " + formatFigure(m_summary, "scheduling.pendingLast") + " at " + end();
        }
        if (bottleneck({Bottleneck::Kind::ClusterFull}) != nullptr)
            return judged(tile, true, Level::Warning, "no room");
        return judged(tile,
                      isSlow("scheduling.podWait.max") || isSlow("scheduling.attemptLatency.p99")
                          || (present != nullptr && present->level == Level::Warning && present->value != u"no data"),
                      Level::Warning, "backlog");
    }

    Reading throughput() const
    {
        using enum Bottleneck::Kind;
        auto tile = figure("Throughput", "scheduling.throughput.mean");
        if (const auto bound = m_summary.figure("scheduling.podsBound"); bound.value)
            tile.note = "mean · " + formatMeasure(bound, FigureUnit::Count) + " bound";
        if (const auto* present = now(tile.title); present != nullptr && present->level == Level::Good)
            tile.note = "mean · now " + present->value;
        const auto* cap = bottleneck({SchedulerClientLimit, SchedulerAlgorithm});
        if (cap != nullptr && cap->rate)
            tile.note = "mean · held at " + formatNumber(*cap->rate < 10 ? *cap->rate : std::round(*cap->rate))
                        + " for " + formatDuration(cap->span.length());
        return judged(tile, cap != nullptr, Level::Warning, "capped");
    }

    Reading nodes() const
    {
        if (const auto* present = now("Nodes ready"))
            return judged(*present, present->level == Level::Warning, Level::Warning, "check");
        auto tile = figure("Nodes ready", "nodes.ready");
        const auto total = m_summary.figure("nodes.total").value;
        if (total) {
            tile.value += " / " + formatNumber(*total);
            tile.note = "at " + end();
        }
        return judged(tile, m_summary.figure("nodes.ready").value < total, Level::Warning, "check");
    }

    Reading metricsServer() const
    {
        const bool failed = std::ranges::any_of(m_summary.gaps, [](const Gap& gap) {
            return gap.target.source == Source::MetricsServer && gap.cause != GapCause::NotExposed;
        });
        if (const auto* present = now("metrics-server"))
            return judged(*present, failed || present->level == Level::Warning, Level::Warning, "gaps");
        const auto& without = m_summary.nodesWithoutUsage;
        const double share = m_summary.coverage.at(Source::MetricsServer);
        const bool lacksNodes = without && !without->isEmpty();
        return judged({"metrics-server", share > 0 ? formatCoverage(share) : "no data",
                       lacksNodes  ? "no data for " + listSome(*without, 1)
                       : share > 0 ? "of the range has usage"
                                   : whyNothing(Source::MetricsServer)},
                      failed || lacksNodes, Level::Warning, "gaps");
    }

    Reading etcdLeader() const
    {
        const auto& etcd = m_summary.etcd;
        if (!etcd.lastTerm)
            return {"etcd leader", "unknown", whyNothing(Source::Etcd)};
        const auto& term = *etcd.lastTerm;
        const Reading tile{"etcd leader",
                           !term.hasLeader         ? "no leader"
                           : term.leader.isEmpty() ? "unknown"
                                                   : term.leader,
                           etcd.changes.empty() ? "at " + end() : counted(std::ssize(etcd.changes), "election")};
        return term.hasLeader ? judged(tile, !etcd.changes.empty(), Level::Warning, "changed")
                              : judged(tile, true, Level::Bad, "down");
    }

    Reading etcdSync(const char* title, const QString& group, const EtcdSync& kind) const
    {
        auto tile = figure(title, group + ".p99");
        const auto value = m_summary.figure(group + ".p99").value;
        if (value)
            tile.note = "etcd advises " + formatSeconds(kind.advised);
        return judged(tile, value > kind.advised, Level::Warning, "slow");
    }

    Reading etcdSize() const
    {
        auto tile = figure("etcd size", "etcd.dbSizeBytes");
        if (m_summary.figure("etcd.dbSizeBytes").value)
            tile.note = m_summary.etcd.view == EtcdView::ApiServer
                            ? "as the API server sees it"
                            : "at " + end() + " · quota " + formatFigure(m_summary, "etcd.quotaBytes");
        return judged(tile, std::ranges::count(m_summary.findings, QString("etcd-quota"), &Finding::id) > 0, Level::Bad,
                      "full");
    }

private:
    static Reading judged(Reading tile, bool isWrong, Level level, const char* badge)
    {
        tile.level = isWrong ? level : Level::Neutral;
        tile.badge = isWrong ? badge : "";
        return tile;
    }

    static QString valueOf(const Measure& measure, FigureUnit unit)
    {
        if (!measure.value)
            return "–";
        const double value =
            unit == FigureUnit::PodsASecond && *measure.value >= 10 ? std::round(*measure.value) : *measure.value;
        return (measure.isLowerBound() ? "≥ " : "") + formatValue(value, unit);
    }

    Reading figure(const char* title, const QString& path) const
    {
        const auto& row = *findFigure(path);
        const auto measure = m_summary.figure(path);
        return {title, valueOf(measure, row.unit),
                !measure.value                                  ? whyNothing(m_summary.sourceOf(row))
                : measure.proof.certainty == Certainty::Unknown ? "in the part seen"
                                                                : ""};
    }

    QString whyNothing(Source source) const
    {
        if (m_summary.coverage.at(source) > 0)
            return "nothing to measure";
        if (const auto why = catalog::findComponent(source) != nullptr ? whyUnseen(m_timeline, source) : QString();
            !why.isEmpty())
            return why;
        const auto* gap = m_timeline.healthOf(source).gapAt(m_summary.range.middle());
        return gap != nullptr ? labelOf(*gap) : "no data";
    }

    bool isSlow(const QString& path) const
    {
        return m_summary.figure(path).value > m_timeline.limitOf(catalog::podStartupObjective);
    }

    /// The longest one of these kinds.
    const Bottleneck* bottleneck(std::initializer_list<Bottleneck::Kind> kinds) const
    {
        const Bottleneck* longest = nullptr;
        for (const auto& each : m_summary.bottlenecks) {
            if (std::ranges::count(kinds, each.kind) > 0
                && (longest == nullptr || each.span.length() > longest->span.length()))
                longest = &each;
        }
        return longest;
    }

    const Reading* now(const QString& title) const { return m_now.contains(title) ? &m_now.at(title) : nullptr; }
    QString end() const { return formatMoment(m_timeline, m_summary.range.to); }

    const Summary& m_summary;
    const Timeline& m_timeline;
    std::map<QString, Reading> m_now;
};

} // namespace

std::vector<Reading> tilesOf(View view, const Summary& summary, const Timeline& timeline, bool isPresent)
{
    const Tiles tiles(summary, timeline, isPresent);
    const auto wait = tiles.partOfStartup("Pod wait p99", "scheduling.podWait");
    // What the run could never measure gives its place to the nearest figure that it could.
    const auto startup = timeline.run.podStartup ? tiles.objective(0) : wait;
    const bool hasCalls = timeline.hasSeen(Source::ApiServer) && !timeline.run.components.empty();
    const auto calls = hasCalls ? tiles.objective(1) : tiles.attempts();
    switch (view) {
    case View::Scheduling:
        return {tiles.objective(0), wait, tiles.attempts(), tiles.leader(), tiles.pending(), tiles.throughput()};
    case View::ApiServer:
        return {startup,         tiles.objective(1), tiles.objective(2), tiles.availability(),
                tiles.pending(), tiles.throughput()};
    case View::Etcd:
        return {tiles.etcdLeader(),
                tiles.etcdSync("WAL fsync p99", "etcd.walFsync", walFsync),
                tiles.etcdSync("Backend commit p99", "etcd.backendCommit", backendCommit),
                tiles.etcdSize(),
                calls,
                tiles.availability()};
    case View::Nodes:
        return {tiles.nodes(),   tiles.metricsServer(),
                startup,         tiles.partOfStartup("Starting on the node p99", "podStartup.scheduleToRun"),
                tiles.pending(), tiles.throughput()};
    default: return {startup, calls, tiles.availability(), tiles.leader(), tiles.pending(), tiles.throughput()};
    }
}

Level levelOf(ObjectiveVerdict::Outcome outcome)
{
    using enum ObjectiveVerdict::Outcome;
    return outcome == Met ? Level::Good : outcome == Missed ? Level::Bad : Level::Neutral;
}

std::map<View, Trouble> troubleByView(const Summary& summary, const Timeline& timeline)
{
    std::map<View, Trouble> all;
    const auto add = [&](View view, Level level, const QString& what) {
        auto& trouble = all[view];
        trouble.level = std::max(trouble.level, level);
        if (trouble.what.size() < 6 && !trouble.what.contains(what))
            trouble.what << what;
    };
    for (const auto& each : happeningsOf(summary.incidents, summary.bottlenecks, timeline))
        add(each.view, each.level, each.text.title);
    for (const auto& verdict : summary.objectives) {
        if (verdict.outcome == ObjectiveVerdict::Outcome::Missed)
            add(verdict.slowest ? View::ApiServer : View::Scheduling, Level::Bad,
                verdict.objective->title + QString(": missed"));
    }
    for (const auto& finding : summary.findings)
        add(report::viewOf(finding), Level::Warning, textWhenSeen(finding).title);
    for (const auto& failover : summary.failovers)
        add(viewOfLease(failover.change.lease), Level::Warning, headlineOf(failover.change));
    for (const auto& replica : summary.replicas) {
        if (!replica.restarts.empty())
            add(View::Processes, Level::Warning, headlineOfRestart(replica.source, replica.name));
    }
    for (const auto& gap : summary.gaps) {
        if (gap.cause != GapCause::NotExposed && report::viewOf(gap.target.source) == View::Nodes)
            add(View::Nodes, Level::Warning, titleOf(gap.target) + ": " + labelOf(gap));
    }
    for (const auto& change : timeline.nodes.readinessChanges) {
        if (!change.ready && summary.range.contains(change.time))
            add(View::Nodes, Level::Warning, change.node + " not ready");
    }
    if (summary.figure("nodes.ready").value < summary.figure("nodes.total").value)
        add(View::Nodes, Level::Warning, "Not every node is ready");
    all.erase(View::Overview);
    return all;
}

} // namespace leaseline::report
