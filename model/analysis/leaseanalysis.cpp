#include "model/analysis/leaseanalysis.h"

namespace leaseline::analysis {

namespace {

using Kind = LeadershipChange::Kind;

constexpr Duration clockTolerance = 1s;
/// After a break, a watch needs a moment to replay what it missed.
constexpr Duration catchUp = 1500ms;

void endTerm(LeaseTrack& track, Instant time)
{
    if (track.terms.empty() || !track.terms.back().span.isOpen())
        return;
    auto& span = track.terms.back().span;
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
        track.leaderless.back().to = time;
}

} // namespace

void LeaseAnalysis::add(const LeasesSeen& seen, Instant time)
{
    for (const auto& record : seen.leases)
        update(record, seen, time);
    for (auto* leases : {&m_timeline.leases, &m_timeline.apiServerLeases})
        for (auto& [name, track] : *leases) {
            const bool unlisted = seen.complete && track.watch == seen.watch
                                  && std::ranges::find(seen.leases, name, &LeaseRecord::name) == seen.leases.end();
            if (unlisted || seen.removed.contains(name))
                remove(track, time);
        }
    if (!seen.replayed)
        judgeExpiry(seen.watch, time);
}

void LeaseAnalysis::judgeExpiry(const QString& watch, Instant time)
{
    const auto& health = m_timeline.healthOf({Source::Leases, watch});
    if (!health.isGood() || time < health.good().back().from + catchUp)
        return;
    for (auto& [name, track] : m_timeline.leases) {
        if (track.watch != watch)
            continue;
        track.watchedUntil = time;
        if (track.isHeld() && time - track.lastRenewal() > track.duration) {
            track.state = LeaseTrack::State::Expired;
            beginLeaderless(track, track.lastRenewal());
        }
    }
}

void LeaseAnalysis::update(const LeaseRecord& record, const LeasesSeen& seen, Instant time)
{
    auto& leases = record.isIdentity ? m_timeline.apiServerLeases : m_timeline.leases;
    auto& track = leases.try_emplace(record.name, LeaseTrack{record.name, seen.watch}).first->second;
    auto& memory = m_memories[record.name];
    if (record == memory.record && track.state != LeaseTrack::State::Deleted)
        return;
    const Sighting now{record.renewTime, time, !seen.complete && !seen.replayed};

    if (record.holder.isEmpty()) {
        if (!memory.release) {
            memory.release = now;
            memory.missedRenewals = !seen.complete && notePause(track, memory.renewal, now);
        }
        // After a list it is unknown whether the holder renewed again before it let go.
        if (seen.complete)
            memory.renewal.written.reset();
        track.state = LeaseTrack::State::Released;
        beginLeaderless(track, time);
        memory.record = record;
        return;
    }

    // The same identity with more transitions has lost the Lease and won it back.
    const bool cameBack =
        memory.release || (memory.record.transitions && record.transitions > memory.record.transitions);
    const bool isFirst = track.holder.isEmpty();
    if (record.holder != track.holder || cameBack) {
        if (!isFirst && !record.isIdentity)
            addChange(track, memory, record, now, seen);
        endTerm(track, time);
        track.clockOffsets.clear();
    } else if (!seen.complete && record.renewTime != memory.record.renewTime) {
        notePause(track, memory.renewal, now);
        // The first renewal comes right after the takeover, and is no measure of the period.
        if (const auto& last = memory.record;
            last.renewTime && record.renewTime > last.renewTime && last.renewTime != last.acquireTime)
            track.usualPause = std::min(track.usualPause.value_or(Duration::max()),
                                        std::max<Duration>(*record.renewTime - *last.renewTime, 1s));
    }
    if (now.live && record.renewTime && record.renewTime != memory.record.renewTime) {
        auto& offsets = track.clockOffsets;
        offsets.push_back(*record.renewTime - m_timeline.clock.at(time));
        offsets.erase(offsets.begin(), offsets.end() - std::min<qsizetype>(std::ssize(offsets), 3));
    }
    if (track.terms.empty() || !track.terms.back().span.isOpen()) {
        endLeaderless(track, time);
        track.terms.push_back({hostOfHolder(record.holder), {time}});
    }

    track.holder = record.holder;
    track.renewals.push_back(time);
    if (record.durationSeconds > 0)
        track.duration =
            std::chrono::seconds(std::min<qint64>(*record.durationSeconds, std::numeric_limits<int>::max()));
    const bool looksFresh = record.renewTime
                            && m_timeline.clock.at(time) - *record.renewTime
                                   < std::min<Duration>(track.duration, record.isIdentity ? 1min : 1h);
    track.state = isFirst && !now.live && !looksFresh ? LeaseTrack::State::Unconfirmed : LeaseTrack::State::Held;
    memory = {record, now};
}

bool LeaseAnalysis::notePause(LeaseTrack& track, const Sighting& last, const Sighting& now)
{
    // A standby judges by when a write arrives, and so do we. After a break only the writer's times are left.
    const bool byUs = last.live && now.live;
    const Duration ours = now.seen - last.seen;
    const auto theirs = last.written && now.written ? std::optional(*now.written - *last.written) : std::nullopt;
    const Duration length = byUs ? ours : theirs.value_or(0s);
    if (track.holder.isEmpty() || track.state == LeaseTrack::State::Unconfirmed || length <= track.longestNormalPause())
        return false;
    track.lateRenewal = {
        hostOfHolder(track.holder), {byUs ? last.seen : std::max(Instant(), now.seen - length), now.seen}, length};
    return true;
}

void LeaseAnalysis::addChange(LeaseTrack& track, const Memory& memory, const LeaseRecord& record, const Sighting& now,
                              const LeasesSeen& seen)
{
    LeadershipChange change{.lease = track.name,
                            .at = now.seen,
                            .kind = !now.live        ? Kind::Unobserved
                                    : memory.release ? Kind::Released
                                                     : Kind::Expired,
                            .from = hostOfHolder(track.holder),
                            .to = hostOfHolder(record.holder),
                            .missedRenewals = memory.missedRenewals};
    change.newProcessOnSameHost = change.from == change.to && track.holder != record.holder;
    const auto acquired = record.acquireTime ? record.acquireTime : record.renewTime;
    const auto since = [&](const Sighting& start) -> std::optional<Duration> {
        const Duration ours = now.seen - start.seen;
        const auto theirs = acquired && start.written ? std::optional(*acquired - *start.written) : std::nullopt;
        // What we saw late bounds the truth from one side only.
        const bool tooShort = now.live && theirs < ours - clockTolerance;
        const bool tooLong = start.live && theirs > ours + clockTolerance;
        if (theirs > 0s && !tooShort && !tooLong)
            return theirs;
        if (!now.live || (!start.live && !theirs))
            return std::nullopt;
        change.byOurClock = change.byOurClock || theirs.has_value();
        return std::max<Duration>(ours, 1ms);
    };
    // A slow write can make the two measures differ too, but only clocks can put a takeover before a renewal.
    if (acquired && acquired < memory.renewal.written) {
        const bool oldWasOff = !track.clockOffsets.empty() && track.clockOffsets.back() > clockTolerance;
        change.skewedHost = oldWasOff ? change.from : change.to;
    }
    if (seen.resolution > 0s)
        change.uncertainty = seen.resolution;
    // A list hides every write between our last sight and now. A replay hides none.
    if (!seen.complete) {
        change.leaderless = since(memory.release.value_or(memory.renewal));
        change.sinceLastRenewal = since(memory.renewal);
    }

    if (change.kind == Kind::Expired)
        beginLeaderless(track, now.seen - change.leaderless.value_or(now.seen - memory.renewal.seen));
    m_timeline.changes.push_back(change);
}

void LeaseAnalysis::remove(LeaseTrack& track, Instant time)
{
    track.state = LeaseTrack::State::Deleted;
    endTerm(track, time);
    endLeaderless(track, time);
    // A Lease that is created anew counts its transitions from zero.
    m_memories[track.name].record.transitions.reset();
}

} // namespace leaseline::analysis
