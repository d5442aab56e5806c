#include "model/analysis/fold/etcd/etcdanalysis.h"

#include "model/base/text.h"

#include <cmath>
#include <limits>

namespace leaseline::analysis {

namespace {

/// A quiet etcd may not sync at all between two scrapes, so a slow disk can go this long without showing.
constexpr Duration longestPauseOfSlowDisk = 5s;

/// Whether more than 1% lie in buckets that are wholly above the level, so that interpolation can't be to blame.
bool isP99Above(const metrics::Histogram& syncs, double level)
{
    double above = 0;
    for (const auto& bucket : syncs.buckets())
        above += bucket.lowerBound >= level ? bucket.count : 0;
    return above > syncs.count() / 100;
}

void addSyncs(EtcdMember& member, const EtcdReading& reading)
{
    auto& slow = member.slowDisk;
    const auto& index = reading.index;
    // A start, a snapshot from the leader and defragmenting all write the whole database.
    const bool isOrdinary = reading.interval.timed && !reading.isNewProcess
                            && !(index.sum(metric::etcdApplyingSnapshot, reading.values) > 0)
                            && !(index.sum(metric::etcdDefragmenting, reading.values) > 0);
    if (slow && !isOrdinary)
        slow->isOver = true;
    if (!reading.increase)
        return;
    const Span span = reading.interval.span;
    const auto fsyncs = index.histogram(metric::etcdFsync, *reading.increase);
    const auto commits = index.histogram(metric::etcdCommit, *reading.increase);
    member.intervals.push_back(reading.interval);
    member.syncs.add(span.to, walFsync.name, fsyncs);
    member.syncs.add(span.to, backendCommit.name, commits);

    const bool isSlow = isP99Above(fsyncs, walFsync.alertsAbove) || isP99Above(commits, backendCommit.alertsAbove);
    if (isSlow && isOrdinary && (!slow || slow->isOver))
        slow = {.span = {span.to, span.to}};
    if (!slow || slow->isOver)
        return;
    if (!isSlow && span.to - slow->span.to > longestPauseOfSlowDisk) {
        slow->isOver = true;
        return;
    }
    slow->fsyncs += fsyncs;
    slow->commits += commits;
    if (isSlow) {
        slow->span.to = span.to;
        ++slow->intervals;
    }
}

/// The gauge may hold the flag's own value, in which 0 stands for the default and a negative number for no quota.
std::optional<double> quotaOf(std::optional<double> gauge)
{
    constexpr double defaultQuota = 2.0 * 1024 * 1024 * 1024;
    return gauge == 0 ? defaultQuota : gauge && *gauge < 0 ? std::numeric_limits<double>::infinity() : gauge;
}

void addSize(History<EtcdMember::Size>& sizes, const EtcdMember::Size& size)
{
    // A member that is starting has not opened its database, and gives 0.
    if (size.bytes > 0 && std::isfinite(size.bytes)
        && (sizes.empty() || sizes.back().bytes != size.bytes || sizes.back().quotaBytes != size.quotaBytes))
        sizes.push_back(size);
}

} // namespace

void EtcdAnalysis::addMember(const EtcdReading& reading)
{
    const auto value = [&](MetricId id) { return reading.index.sum(id, reading.values); };
    auto& member = m_etcd.members[reading.replica];
    addSyncs(member, reading);
    addSize(member.sizes, {reading.read.from, value(metric::etcdSize).value_or(0), quotaOf(value(metric::etcdQuota))});
    member.bytesInUse = value(metric::etcdSizeInUse);
    addElection(member, reading);
    chartPeers(reading);
    addCutOffs(reading);
}

/// The other members are the second witness for one that we can't reach. They miss it at once if it ends, and after 5 s
/// if it falls silent.
void EtcdAnalysis::addCutOffs(const EtcdReading& reading)
{
    // One that has just started or thawed may itself be the one that is cut off.
    if (!reading.increase || !reading.interval.timed || reading.isNewProcess
        || !(reading.index.sum(metric::etcdHasLeader, reading.values) > 0))
        return;
    for (const auto& [id, isActive] : reading.index.sums(metric::etcdActivePeers, reading.values)) {
        const auto name = m_names.find(id);
        if (name == m_names.end())
            continue;
        auto& cutOffs = m_etcd.members[name->second].cutOffs;
        const bool wasCutOff = !cutOffs.empty() && cutOffs.back().span.isOpen();
        if (isActive <= 0 && !wasCutOff)
            cutOffs.push_back({{reading.read.to}});
        else if (isActive > 0 && wasCutOff)
            cutOffs.editLast().span.to = reading.read.to;
    }
}

void EtcdAnalysis::addElection(EtcdMember& member, const EtcdReading& reading)
{
    const auto value = [&](MetricId id) { return reading.index.sum(id, reading.values); };
    const auto hasLeader = value(metric::etcdHasLeader);
    if (!hasLeader)
        return;
    const auto seen = value(metric::etcdLeadersSeen);
    const bool leads = value(metric::etcdIsLeader) > 0;
    const ElectionReport report{.member = reading.replica,
                                .read = reading.read,
                                .isNewProcess = reading.isNewProcess,
                                .processStarted = reading.processStarted,
                                .leads = leads,
                                .hasLeader = leads || hasLeader > 0,
                                .leadersSeen = seen >= 0 && seen < 1e15 ? std::optional(qint64(*seen)) : std::nullopt};
    m_election.add(report);

    auto& without = member.withoutLeader;
    const bool hadOneBetween = reading.increase && reading.index.sum(metric::etcdLeadersSeen, *reading.increase) > 0;
    if (without && (report.hasLeader || hadOneBetween || reading.isNewProcess))
        without->isOver = true;
    if (report.hasLeader)
        return;
    if (!without || without->isOver)
        without = {.span = {reading.read.to}, .isStarting = seen == 0};
    without->span.to = std::max(without->span.from, reading.read.from);
}

/// etcd measures a round trip only every 30 s, so the points are joined across the scrapes that have none.
void EtcdAnalysis::chartPeers(const EtcdReading& reading)
{
    for (const auto& [id, one] : reading.index.sums(metric::etcdServerId, reading.values))
        m_names[id] = reading.replica;
    auto& lines = m_families[metric::etcdPeerRoundTrip].series;
    const QString prefix = reading.replica + " to ";
    if (!reading.increase || !reading.interval.timed || reading.isNewProcess) {
        for (auto line = lines.lower_bound(prefix); line != lines.end() && line->first.startsWith(prefix); ++line)
            line->second.interrupt();
        return;
    }
    for (const auto& [id, seconds] : reading.index.means(metric::etcdPeerRoundTrip, *reading.increase)) {
        const auto peer = m_names.find(id);
        // A peer that has never answered counts as 0.
        if (seconds > 0)
            lines[prefix + (peer != m_names.end() ? peer->second : plainLine(id, 20))].add(reading.interval.span.to,
                                                                                           seconds);
    }
}

void EtcdAnalysis::addApiServer(const EtcdReading& reading)
{
    const auto& index = reading.index;
    const auto size = index.sums(metric::etcdStorageSize, reading.values);
    if (size.empty() && !index.has(metric::etcdLatency))
        return;
    auto& view = m_etcd.byApiServers[reading.replica];
    const Instant asked = m_timeline.apiCalls.replicas.at(reading.replica).lastAsked;
    if (!size.empty())
        addSize(view.sizes, {asked, size.front().second});
    if (!reading.increase)
        return;
    view.requests.add(asked, {}, index.histogram(metric::etcdLatency, *reading.increase));
    if (const auto errors = index.sum(metric::etcdRequestErrors, *reading.increase); errors > 0)
        view.errors.add(asked, 0, *errors);
    view.countsErrors = view.countsErrors || index.has(metric::etcdRequestErrors) || index.has(metric::etcdRequests);
}

} // namespace leaseline::analysis
