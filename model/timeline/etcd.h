#pragma once

#include "model/base/times.h"
#include "model/timeline/storage/countlog.h"
#include "model/timeline/storage/histogramlog.h"
#include "model/timeline/storage/history.h"

#include <map>

namespace leaseline {

/// Who led etcd, by the members' own gauges and counters. etcd has no Lease, so all of it is known only from scrapes.
struct EtcdLeadership {
    /// A stretch with one leader, or with none. The time of an election lies between two terms.
    struct Term {
        Span span;
        /// False while no member in sight had a leader.
        bool hasLeader = true;
        /// Empty if only its followers were in sight.
        QString leader;
    };
    /// An election that somebody won. A host is empty if that member was not seen to lead.
    struct Change {
        /// The election lies in this span, between two scrapes. Its end is given as the time of the change.
        Span span;
        QString from;
        QString to;
        /// The winner is a new process on the old leader's host.
        bool isRestart = false;
    };

    History<Term> terms;
    /// In the order of their ends.
    History<Change> changes;
    /// Stretches that may hold more elections than `changes` has, in the order of their ends.
    History<Span> unseen;
    /// Set while there are signs of an election since that time, and the next scrapes must tell.
    std::optional<Instant> undecidedSince;
    Instant lastScrape;

    /// Null during an election, and before the first scrape.
    const Term* termAt(Instant time) const
    {
        const auto term = std::ranges::lower_bound(terms, time, {}, [](const Term& each) { return each.span.to; });
        return term != terms.end() && term->span.from <= time ? &*term : nullptr;
    }
};

/// One kind of write to disk that etcd times.
struct EtcdSync {
    /// Its name in `EtcdMember::syncs`, and its key in the JSON.
    const char* name = "";
    /// In seconds: the p99 that etcd's FAQ advises to stay under, and the one above which etcd's own rules alert.
    double advised = 0;
    double alertsAbove = 0;
};
inline constexpr EtcdSync walFsync{"walFsync", 0.01, 0.5};
inline constexpr EtcdSync backendCommit{"backendCommit", 0.025, 0.25};

struct EtcdMember {
    /// The time between two scrapes of one process.
    struct Interval {
        Span span;
        /// No gap lies in the span.
        bool timed = false;
    };
    /// A peer that has a leader says that it has lost its connection to this member.
    struct CutOff {
        Span span;
    };
    struct Size {
        Instant since;
        double bytes = 0;
        /// Infinite if the quota is switched off.
        std::optional<double> quotaBytes;
    };
    /// Intervals close after each other, in each of which a p99 was above the level of etcd's alerts.
    struct SlowDisk {
        /// From the end of the first to the end of the last.
        Span span;
        int intervals = 0;
        /// All syncs of the span, slow or not.
        metrics::Histogram fsyncs;
        metrics::Histogram commits;
        bool isOver = false;
    };
    /// Scrapes in a row that say that it has no leader, with no leader in between.
    struct WithoutLeader {
        /// From the first to the last.
        Span span;
        /// Its process has not had a leader yet.
        bool isStarting = false;
        bool isOver = false;
    };

    History<Interval> intervals;
    HistogramLog syncs;
    /// An entry for each change.
    History<Size> sizes;
    /// At its last scrape: what defragmenting would leave of the file.
    std::optional<double> bytesInUse;
    /// The newest of each.
    std::optional<SlowDisk> slowDisk;
    std::optional<WithoutLeader> withoutLeader;
    /// The last one may be open.
    History<CutOff> cutOffs;
};

/// What one API server's metrics say of etcd. The logs are dated like that replica's in `ApiCalls`.
struct EtcdByApiServer {
    HistogramLog requests;
    /// Under the key 0.
    CountLog errors;
    /// Releases before 1.28 do not.
    bool countsErrors = false;
    History<EtcdMember::Size> sizes;
};

struct Etcd {
    EtcdLeadership leadership;
    /// By the names of their routes.
    std::map<QString, EtcdMember> members;
    /// By the names in `ComponentState::processes`.
    std::map<QString, EtcdByApiServer> byApiServers;
};

} // namespace leaseline
