#include "model/analysis/fold/watch/leaseanalysis.h"

#include <QSet>

namespace leaseline::analysis {

namespace {

using Kind = LeadershipChange::Kind;

constexpr Duration clockTolerance = 1s;
/// After a break, a watch needs a moment to replay what it missed.
constexpr Duration replayTime = 1500ms;

void endTerm(LeaseTrack& track, Instant time)
{
    if (track.terms.empty() || !track.terms.back().span.isOpen())
        return;
    auto& span = track.terms.editLast().span;
    span.to = std::max(span.from, time);
}

void beginLeaderless(LeaseTrack& track, Instant time)
{
    endTerm(track, time);
    if (track.leaderless.empty() || !track.leaderless.back().isOpen())
        track.leaderless.push_back({track.terms.empty() ? time : std::max(time, track.terms.back().span.to)});
}

void endLeaderless(LeaseTrack& track, Instant time)
{
    if (!track.leaderless.empty() && track.leaderless.back().isOpen())
        track.leaderless.editLast().to = std::max(track.leaderless.back().from, time);
}

/// For when the holder's next write shows that the Lease had not expired, and only our watch was late.
void undoExpiry(LeaseTrack& track)
{
    if (track.terms.empty() || track.leaderless.empty())
        return;
    track.leaderless.pop_back();
    track.terms.editLast().span.to = stillOpen;
    track.state = LeaseTrack::State::Held;
}

/// Some programs renew a Lease only to show that they are alive. Such a Lease is named after its holder, and is never
/// acquired. It is recognised by that, because recordings of format 1 don't have a Lease's owner.
bool isHeartbeat(const LeaseRecord& record, const QString& watch)
{
    return !record.isIdentity && !record.acquireTime && !record.transitions && !record.holder.isEmpty()
           && watch != record.name && record.name.section('/', 1).endsWith(record.holder)
           && !isSchedulerLease(record.name);
}

} // namespace

LeaseDelay LeaseAnalysis::add(const LeasesSeen& seen, Instant time)
{
    LeaseDelay delay;
    QSet<QString> listed;
    if (seen.complete && seen.resolution == 0s)
        m_leadership.lists.push_back(time);
    for (const auto& record : seen.leases) {
        if (seen.complete)
            listed << record.name;
        if (!isHeartbeat(record, seen.watch))
            update(record, seen, time, delay);
    }
    for (auto* leases : {&m_leadership.leases, &m_leadership.apiServerLeases}) {
        for (const auto& name : seen.removed) {
            if (const auto found = leases->find(name); found != leases->end())
                remove(found->second, time);
        }
        for (auto lease = leases->begin(); seen.complete && lease != leases->end(); ++lease) {
            if (lease->second.watch == seen.watch && !listed.contains(lease->first))
                remove(lease->second, time);
        }
    }
    if (!seen.replayed && !delay.laggedSince)
        judgeExpiry(seen.watch, time - delay.latest.value_or(0s));
    return delay;
}

void LeaseAnalysis::judgeExpiry(const QString& watch, Instant currentAt)
{
    // Without this limit, every write would cause a pass over all Leases.
    constexpr Duration shortestStep = 100ms;
    const auto& health = m_timeline.healthOf({Source::Leases, watch});
    auto& judgedAt = m_watches[watch].judgedAt;
    if (!health.isGood() || currentAt < std::max(health.good().back().from + replayTime, judgedAt + shortestStep))
        return;
    judgedAt = currentAt;
    for (auto& [name, track] : m_leadership.leases) {
        if (track.watch != watch)
            continue;
        track.watchedUntil = currentAt;
        if (track.isHeld() && currentAt - track.lastRenewal() > track.duration) {
            track.state = LeaseTrack::State::Expired;
            beginLeaderless(track, track.lastRenewal());
        }
    }
}

void LeaseAnalysis::markChangesUnobserved(const QString& watch, Instant since)
{
    auto& changes = m_leadership.changes;
    for (size_t index = changes.size(); index > 0 && changes[index - 1].at > since; --index) {
        if (m_leadership.leases.at(changes[index - 1].lease).watch != watch)
            continue;
        auto& change = changes.edit(index - 1);
        change.kind = Kind::Unobserved;
        change.byOurClock = false;
        change.leaderless = m_writtenDurations[index - 1].leaderless;
        change.sinceLastRenewal = m_writtenDurations[index - 1].sinceLastRenewal;
    }
}

void LeaseAnalysis::forgetHistory(Span lost)
{
    for (auto* leases : {&m_leadership.leases, &m_leadership.apiServerLeases}) {
        for (auto& [name, track] : *leases) {
            if (track.state == LeaseTrack::State::Expired && track.lastRenewal() + track.duration > lost.from)
                undoExpiry(track);
            remove(track, lost.from);
            track.unseen.push_back(lost);
            track.lateRenewal.reset();
            track.clockOffsets.clear();
            m_lastKnown[name] = {.isRestored = true};
        }
    }
}

void LeaseAnalysis::abandonSchedulerLease(Instant since)
{
    auto& track = m_leadership.leases.at(m_timeline.schedulerLease()->name);
    if (!track.wasRenewedInSight()) {
        track.terms = {};
        track.leaderless = {};
    } else {
        endLeaderless(track, since);
    }
    track.state = LeaseTrack::State::Abandoned;
}

void LeaseAnalysis::update(const LeaseRecord& record, const LeasesSeen& seen, Instant time, LeaseDelay& delay)
{
    auto& leases = record.isIdentity ? m_leadership.apiServerLeases : m_leadership.leases;
    const auto [entry, isNew] = leases.try_emplace(record.name, LeaseTrack{record.name, seen.watch});
    auto& track = entry->second;
    auto& known = m_lastKnown[record.name];
    const bool isFromBefore =
        record.acquireTime && *record.acquireTime < m_timeline.clock.at(Instant()) - clockTolerance;
    if (isNew && seen.complete && !isFromBefore
        && !m_timeline.healthOf({Source::Leases, seen.watch}).wasGoodAt(Instant()))
        track.unseen.push_back({Instant(), time});
    if (record == known.record && track.state != LeaseTrack::State::Deleted)
        return;

    SeenWrite now{record.renewTime, time, !seen.complete && !seen.replayed};
    // Only the holder releases a Lease. But a list or a sample from Prometheus may show a release by a later holder
    // that we never saw.
    const bool isSameWriter = !known.record.holder.isEmpty() && seen.resolution == 0s
                              && (record.holder.isEmpty() ? !seen.complete : record.holder == known.record.holder);
    if (isSameWriter) {
        const auto& last = known.renewal;
        if (const auto lag = estimateDelay(track, last, now); lag > longestLagAllowed)
            delay.laggedSince = last.seen - lag;
        if (now.live)
            delay.latest = now.delay;
        if (track.state == LeaseTrack::State::Expired && !seen.complete
            && now.madeAt() - last.madeAt() <= track.duration && last.written
            && now.written <= *last.written + track.duration)
            undoExpiry(track);
    }
    if (record.holder.isEmpty()) {
        release(track, known, now, seen.complete);
        known.record = record;
    } else {
        renew(track, known, record, now, seen);
    }
}

Duration LeaseAnalysis::estimateDelay(const LeaseTrack& track, const SeenWrite& last, SeenWrite& now)
{
    if (!last.written || now.written <= last.written)
        return 0s;
    // After a break in the watch, the delay starts again from zero. If the workstation slept, a cluster in a virtual
    // machine on it slept too, and its clock stood still.
    const auto& health = m_timeline.healthOf({Source::Leases, track.watch});
    const bool hadBreak = !health.isGood() || health.good().back().from > last.seen;
    if (now.live && (!last.live || (hadBreak && !health.laggedSince(last.seen))))
        return 0s;
    const Duration ours = now.seen - last.seen;
    const Duration theirs = *now.written - *last.written;
    const Duration usual = track.usualPause.value_or(theirs);
    // A write that arrived after the usual pause was not held up, whatever its writer's clock did. A thousandth is
    // taken off, which is more than two clocks drift apart.
    const Duration growth = std::min(ours - theirs, std::max(Duration::zero(), ours - usual)) - ours / 1000;
    const Duration delay = last.delay + growth;
    now.delay = now.totalDelay = std::max(Duration::zero(), delay);
    if (now.live)
        now.delay = std::min(now.delay, now.seen - m_watches[track.watch].currentAt);
    if (!last.live || !now.live)
        return 0s;
    if (delay < 0s && ours < usual / 4)
        now.burstDelay = last.burstDelay + std::min(-delay, usual - ours);
    // A holder starts its pause when its write has returned. So a slow API server lengthens the time between the
    // holder's own timestamps, which a lagging watch does not. That extra time is therefore not counted as lag.
    return last.delay + now.burstDelay - std::max(Duration::zero(), theirs - usual);
}

void LeaseAnalysis::release(LeaseTrack& track, LastKnown& known, const SeenWrite& now, bool isListed)
{
    if (!known.release) {
        // A leader gives up at its renew deadline, about two thirds of the Lease, and then releases it.
        const Duration normal = std::min(track.longestNormalPause(),
                                         std::max(track.duration * 3 / 5, track.usualPause.value_or(0s) * 3 / 2));
        known.release = now;
        known.missedRenewals = !isListed && notePause(track, known.renewal, now, normal);
    }
    // A list does not show whether the holder renewed again before it released the Lease.
    if (isListed) {
        known.renewal.written.reset();
        known.releasedUnseen = true;
    }
    track.state = LeaseTrack::State::Released;
    beginLeaderless(track, known.missedRenewals ? known.renewal.madeAt() : now.madeAt());
}

void LeaseAnalysis::renew(LeaseTrack& track, LastKnown& known, const LeaseRecord& record, const SeenWrite& now,
                          const LeasesSeen& seen)
{
    const auto& last = known.record;
    const auto time = now.seen;
    // The same identity with more transitions has lost the Lease and won it back.
    const bool cameBack = known.release || (last.transitions && record.transitions > last.transitions);
    const bool isFirst = track.holder.isEmpty() || (known.isRestored && !now.live);
    if (record.holder != track.holder || cameBack) {
        if (!isFirst && !record.isIdentity)
            addChange(track, known, record, now, seen);
        endTerm(track, time);
        track.clockOffsets.clear();
    } else if (!seen.complete && record.renewTime != last.renewTime) {
        notePause(track, known.renewal, now, track.longestNormalPause());
        // The first renewal comes right after the takeover, so the pause before it is shorter than the usual one.
        if (last.renewTime && record.renewTime > last.renewTime && last.renewTime != last.acquireTime)
            track.usualPause = std::min(track.usualPause.value_or(Duration::max()),
                                        std::max<Duration>(*record.renewTime - *last.renewTime, 1s));
    }
    if (now.live && record.renewTime && record.renewTime != last.renewTime) {
        auto& offsets = track.clockOffsets;
        offsets.push_back(*record.renewTime - m_timeline.clock.at(now.madeAt()));
        offsets.erase(offsets.begin(), offsets.end() - std::min<qsizetype>(std::ssize(offsets), 3));
    }
    if (track.terms.empty() || !track.terms.back().span.isOpen()) {
        endLeaderless(track, time);
        track.terms.push_back({hostOfHolder(record.holder), {time}});
    }

    track.holder = record.holder;
    track.renewals.push_back(std::max(now.madeAt(), track.lastRenewal()));
    if (record.durationSeconds > 0)
        track.duration =
            std::chrono::seconds(std::min<qint64>(*record.durationSeconds, std::numeric_limits<int>::max()));
    const bool looksFresh = record.renewTime
                            && m_timeline.clock.at(time) - *record.renewTime
                                   < std::min<Duration>(track.duration, record.isIdentity ? 1min : 1h);
    const bool isDoubtful = isFirst && !now.live && (!looksFresh || known.isRestored);
    track.state = isDoubtful ? LeaseTrack::State::Unconfirmed : LeaseTrack::State::Held;
    auto renewal = now;
    if (known.isRestored && !now.live)
        renewal.written.reset();
    known = {record, renewal};
}

bool LeaseAnalysis::notePause(LeaseTrack& track, const SeenWrite& last, const SeenWrite& now, Duration normal)
{
    // Take the shorter of the two measures: the writer's times don't include our delays, and ours don't include a step
    // of its clock.
    const bool sawBothLive = last.live && now.live;
    const Duration ours = now.seen - last.seen + last.totalDelay + now.burstDelay - last.burstDelay;
    const auto theirs = last.written && now.written ? std::optional(*now.written - *last.written) : std::nullopt;
    const Duration length = sawBothLive ? std::min(ours + ours / 100, theirs.value_or(ours)) : theirs.value_or(0s);
    if (track.holder.isEmpty() || track.state == LeaseTrack::State::Unconfirmed || length <= normal)
        return false;
    track.lateRenewal = {hostOfHolder(track.holder),
                         {sawBothLive ? last.madeAt() : std::max(Instant(), now.madeAt() - length), now.seen},
                         length};
    return true;
}

void LeaseAnalysis::addChange(LeaseTrack& track, const LastKnown& known, const LeaseRecord& record,
                              const SeenWrite& now, const LeasesSeen& seen)
{
    const bool isLive = now.live && m_timeline.healthOf({Source::Leases, seen.watch}).isGood();
    LeadershipChange change{.lease = track.name,
                            .at = now.seen,
                            .kind = !isLive         ? Kind::Unobserved
                                    : known.release ? Kind::Released
                                                    : Kind::Expired,
                            .from = hostOfHolder(track.holder),
                            .to = hostOfHolder(record.holder),
                            .releasedUnseen = known.releasedUnseen,
                            .missedRenewals = known.missedRenewals};
    change.newProcessOnSameHost = change.from == change.to && track.holder != record.holder;
    const auto acquired = record.acquireTime ? record.acquireTime : record.renewTime;
    const auto written = [&](const SeenWrite& start) {
        return acquired && start.written ? std::optional(*acquired - *start.written) : std::nullopt;
    };
    const auto since = [&](const SeenWrite& start) -> std::optional<Duration> {
        const Duration ours = now.seen - start.madeAt();
        const auto theirs = written(start);
        // If we saw one end of the span late, our own measure is only a bound, and can contradict the Lease's in one
        // direction only.
        const bool tooShort = isLive && theirs < ours - clockTolerance;
        const bool tooLong = start.live && theirs > ours + clockTolerance;
        if (theirs > 0s && !tooShort && !tooLong)
            return theirs;
        if (!isLive || (!start.live && !theirs))
            return std::nullopt;
        change.byOurClock = change.byOurClock || theirs.has_value();
        return std::max<Duration>(ours, 1ms);
    };
    // A slow write can also make our measure differ from the Lease's, but only clock skew can date a takeover before a
    // renewal.
    if (acquired && acquired < known.renewal.written) {
        const bool oldWasOff = !track.clockOffsets.empty() && track.clockOffsets.back() > clockTolerance;
        change.skewedHost = oldWasOff ? change.from : change.to;
    }
    if (seen.resolution > 0s)
        change.uncertainty = seen.resolution;

    // A list skips every write since the last one that we saw, so it gives no durations. A replay skips none.
    auto& durations = m_writtenDurations.emplace_back();
    const auto& lost = known.release && !known.missedRenewals ? *known.release : known.renewal;
    if (!seen.complete) {
        change.leaderless = since(lost);
        change.sinceLastRenewal = since(known.renewal);
        const auto ifPositive = [](std::optional<Duration> length) { return length > 0s ? length : std::nullopt; };
        durations = {ifPositive(written(lost)), ifPositive(written(known.renewal))};
    }
    if (const auto& before = known.record.transitions; before && record.transitions > *before + 1)
        track.unseen.push_back({known.renewal.seen, now.seen});

    if (change.kind == Kind::Expired)
        beginLeaderless(track, now.seen - change.leaderless.value_or(now.seen - known.renewal.seen));
    m_leadership.changes.push_back(change);
}

void LeaseAnalysis::remove(LeaseTrack& track, Instant time)
{
    track.state = LeaseTrack::State::Deleted;
    endTerm(track, time);
    endLeaderless(track, time);
    // A Lease that is created anew counts its transitions from zero.
    m_lastKnown[track.name].record.transitions.reset();
}

} // namespace leaseline::analysis
