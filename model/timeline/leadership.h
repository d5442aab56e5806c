#pragma once

#include "model/observation/leases.h"
#include "model/timeline/storage/history.h"

#include <map>

namespace leaseline {

struct Term {
    QString host;
    Span span;
};

/// The history of one Lease.
struct LeaseTrack {
    enum class State {
        /// The record names a holder, but it is old and we have seen no renewal yet.
        Unconfirmed,
        Held,
        Expired,
        Released,
        Deleted,
        /// The scheduler works without it, as it does with leader election off.
        Abandoned,
    };

    QString name;
    /// The name of the target that watches it.
    QString watch;
    History<Term> terms;
    History<Span> leaderless;

    State state = State::Released;
    /// The last identity that held it, also after a release.
    QString holder;
    Duration duration = 15s;
    /// When each renewal was made, on our clock. That is the time of its arrival, minus the delay that its `renewTime`
    /// shows.
    History<Instant> renewals;
    /// Until when the watch is known to have missed nothing.
    Instant watchedUntil;
    /// Stretches in which it may have changed hands more often than the changes say.
    History<Span> unseen;

    struct LateRenewal {
        QString host;
        Span span;
        Duration length;
    };
    /// The holder's retry period, taken to be its shortest pause between two renewals.
    std::optional<Duration> usualPause;
    std::optional<LateRenewal> lateRenewal;
    /// How far the holder's clock was ahead of ours, at its last few renewals.
    std::vector<Duration> clockOffsets;

    /// Null if nobody is known to have held it then.
    const Term* termAt(Instant time) const;
    bool isHeld() const { return state == State::Held || state == State::Unconfirmed; }
    bool isGone() const { return state == State::Deleted || state == State::Abandoned; }
    /// A Lease that was never renewed during the run may be a leftover of a program that no longer runs.
    bool wasRenewedInSight() const { return renewals.size() > 1; }
    Instant lastRenewal() const { return renewals.empty() ? Instant() : renewals.back(); }
    /// A longer pause means that renewals were missed. With the default timings it is 5 s.
    Duration longestNormalPause() const
    {
        return usualPause ? std::max(duration / 3, std::min(*usualPause * 5 / 2, duration)) : duration * 2 / 3;
    }
};

struct LeadershipChange {
    enum class Kind { Released, Expired, Unobserved };

    QString lease;
    /// When we saw the new holder.
    Instant at;
    Kind kind = Kind::Unobserved;
    QString from;
    QString to;
    std::optional<Duration> leaderless;
    std::optional<Duration> sinceLastRenewal;
    /// The Lease's own times disagreed with what we saw, so the durations are by our clock.
    bool byOurClock = false;
    /// We did not see whether the holder renewed on time until its release, so `leaderless` may be too short.
    bool releasedUnseen = false;
    /// Set for a change that was read from a store's samples: it happened at most this long before `at`.
    std::optional<Duration> uncertainty;
    /// The holder had stopped renewing on time before it released the Lease.
    bool missedRenewals = false;
    bool newProcessOnSameHost = false;
    /// Set if the new holder wrote a time from before the old one's last renewal: the host whose clock is likely wrong.
    QString skewedHost;
};

QString nameOf(LeadershipChange::Kind kind);

/// What the watches on Leases have shown.
struct Leadership {
    /// The elections' Leases, by `namespace/name`.
    std::map<QString, LeaseTrack> leases;
    /// Of all those Leases, oldest first.
    History<LeadershipChange> changes;
    /// Each API server renews one as a sign of life. They last an hour, so they never expire here.
    std::map<QString, LeaseTrack> apiServerLeases;
    /// Each time that a watch listed the Leases, and so skipped any writes since its last event.
    History<Instant> lists;

    /// The Lease of a component's election. Null if it has none, or has abandoned it.
    const LeaseTrack* leaseOf(const catalog::Component& component) const;
    Stretch<LeadershipChange> changesIn(Span range) const;
};

} // namespace leaseline
