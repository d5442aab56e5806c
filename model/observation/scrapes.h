#pragma once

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
    /// Whether `name` is a host. If not, only the metrics can tell whose they are.
    bool isHost = false;
    /// Other names that the cluster gives for that host.
    QStringList aliases;
    /// A pod that may not see a token: the user has not agreed, and it is no mirror pod on a control-plane node.
    bool tokenWithheld = false;
    /// How often a store scrapes it. 0 where we do.
    Duration interval = 0s;

    bool operator==(const ScrapeRoute&) const = default;
};

/// All the routes that exist now to one component.
struct RoutesFound {
    std::vector<ScrapeRoute> routes;
    Source source = Source::Scheduler;
};

/// One answer of one replica.
struct Scraped {
    Target target;
    Instant started;
    /// The reply's Date header: the process's own clock.
    std::optional<WallTime> date;
    metrics::Scrape scrape;
    /// How long before the observation a store made it, if it came too late for its place.
    Duration age = 0s;
};
/// The route to a Lease holder's host: by its name, then ignoring case, then by an alias, then by a short name
/// that only one route has. Null if there is none.
const ScrapeRoute* routeToHost(std::span<const ScrapeRoute> routes, const QString& host);

} // namespace leaseline
