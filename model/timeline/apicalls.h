#pragma once

#include "model/timeline/storage/countlog.h"
#include "model/timeline/storage/histogramlog.h"

#include "model/catalog/objectives.h"
#include "model/observation/observation.h"
#include <QString>

namespace leaseline {

/// One kind of request to the API server, by the labels of its metrics.
struct ApiCall {
    QString verb;
    /// Empty for the core group.
    QString group;
    QString resource;
    QString subresource;
    /// `resource`, `namespace` or `cluster`.
    QString scope;
    /// Old releases give any call in a namespace the scope `namespace`, even if it names one object.
    bool hasOldScope = false;

    auto labels() const { return std::tie(resource, subresource, verb, scope, group); }
    /// The objective that counts it. None does for a custom, an aggregated or a virtual resource.
    const catalog::Objective* objective() const;
    /// Whether these calls mix the deletions of one object with those of a collection.
    bool mayBeOnMany() const { return verb == u"DELETE" && scope == u"namespace" && hasOldScope; }
    bool operator==(const ApiCall&) const = default;
    bool operator<(const ApiCall& other) const { return labels() < other.labels(); }
};

/// What the API servers' metrics say of their calls, kept so that it can be added up over any range.
struct ApiCalls {
    /// The time between two scrapes of one process.
    struct Interval {
        /// From when one scrape was asked for until the next was. The logs are dated by its end.
        Span span;
        /// No gap lies in the span.
        bool timed = false;
        /// The requests that it turned away because it was overloaded.
        double rejected = 0;
    };
    struct Replica {
        /// The name of the route that it answers at.
        QString route;
        Instant firstAsked;
        Instant lastAsked;
        History<Interval> intervals;
        /// Under each call's place in `kinds`, as text.
        HistogramLog latencies;
        /// By the place in `outcomes`.
        CountLog responses;
    };
    struct Outcome {
        /// A place in `kinds`.
        size_t kind = 0;
        QString statusCode;
    };

    /// A call that Leaseline itself made.
    struct Own {
        Instant ended;
        OwnCallEnded call;
    };

    History<Own> own;
    History<ApiCall> kinds;
    History<Outcome> outcomes;
    /// By the names in `ComponentState::processes`.
    std::map<QString, Replica> replicas;

    /// How long each of our own calls of that kind took, of those that scrapes at both ends of the span may have
    /// counted.
    std::vector<Duration> ownCallsIn(const ApiCall& kind, Span span) const;
};

} // namespace leaseline
