#pragma once

#include "model/observation/leases.h"

namespace leaseline::analysis {

struct Term {
    QString host;
    Span span;
};

/// The history of one election Lease.
struct LeaseTrack {
    enum class State {
        /// Held, says the record, but it is old and we have seen no renewal yet.
        Unconfirmed,
        Held,
        Expired,
        Released,
        Deleted,
    };

    QString name;
    /// The name of the target that watches it.
    QString watch;
    std::vector<Term> terms;
    std::vector<Span> leaderless;

    State state = State::Released;
    /// The last identity that held it, also after a release.
    QString holder;
    Duration duration = 15s;
    Instant lastRenewal;

    bool isHeld() const { return state == State::Held || state == State::Unconfirmed; }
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
};

QString nameOf(LeadershipChange::Kind kind);

} // namespace leaseline::analysis
