#pragma once

#include "model/catalog/metricrequest.h"
#include "model/metrics/scrape.h"
#include "model/observation/target.h"

#include <QStringList>

#include <span>

namespace leaseline {

/// How one replica's metrics are reached.
struct ScrapeRoute {
    /// The name of its target: the replica's host, where that is known.
    QString name;
    RouteKind kind = RouteKind::Url;
    /// The pod and port, the URL, or the path.
    QString address;
    /// Whether `name` is a host. If it is not, the route can't be matched to a Lease holder by name.
    bool isHost = false;
    /// Other names that the cluster gives for that host.
    QStringList aliases;
    /// We send this pod no token, because it is not a mirror pod on a control-plane node and the user has not allowed
    /// it.
    bool tokenWithheld = false;
    /// How often Prometheus scrapes it. It is 0 if we scrape it ourselves.
    Duration interval = 0s;

    // What a scheduler's pod says of the scheduler that it belongs to. They are empty for any other route.
    /// The name that the pod shares with its replicas: that of its Deployment, or of its static manifest.
    QString workload;
    /// The names by which its process may call itself in a Lease: its pod's, or its node's if it shares that network.
    QStringList hostNames;
    /// The `namespace/name` of the Lease that its flags name.
    QString lease;

    bool operator==(const ScrapeRoute&) const = default;
};

/// All the routes that exist now to one component.
struct RoutesFound {
    std::vector<ScrapeRoute> routes;
    Source source = Source::Scheduler;
    /// These are the routes to schedulers that don't have the default one's labels. They form a list of their own.
    bool areOfOtherSchedulers = false;
};

/// One successful scrape of one replica.
struct Scraped {
    Target target;
    Instant started;
    /// The reply's Date header: the process's own clock.
    std::optional<WallTime> date;
    metrics::Scrape scrape;
    /// How much older the scrape is than its observation. It is above 0 only if Prometheus delivered the scrape too
    /// late for it to be recorded at its own time.
    Duration age = 0s;
    /// The time until the next scrape, if this one was so costly that it is longer than the interval. Otherwise 0.
    Duration lengthenedPeriod = 0s;
    /// What such scrapes put on our link. It is 0 for one from a store, and a recording does not keep it.
    double bytesPerSecond = 0;
};

/// What a replica has of the metrics that `--metric` asks for. It comes before its first scrape, and before each scrape
/// that changes it.
struct MetricsOffered {
    Target target;
    std::vector<MetricOffer> offers;
};

/// The route to a Lease holder's host: by its name, then ignoring case, then by an alias, then by a short name
/// that only one route has. Null if there is none.
const ScrapeRoute* routeToHost(std::span<const ScrapeRoute> routes, const QString& host);

} // namespace leaseline
