#pragma once

#include "model/collect/store/client/address.h"
#include "model/observation/observation.h"

#include <set>

namespace leaseline::collect {

struct ImportRequest {
    prometheus::Address address;
    /// Needed only if the address is a service, which is reached through the API server.
    std::optional<kube::ClusterAccess> cluster;
    WallTime from;
    WallTime to;
    /// The components that `--components` leaves out. At least one must remain.
    std::set<Source> leftOut;
    std::vector<MetricRequest> metricRequests;

    /// Why this range can't be imported, if it can't.
    std::optional<Error> problem() const;
};

struct ImportHandlers {
    /// Takes the next observations. An error ends the import.
    std::function<std::optional<Error>(const Observations&)> store;
    /// Is called several times a second with the share that is done, from 0 to 1. Returning false cancels the import.
    std::function<bool(double)> goOn;
};

/// Reads a past range from Prometheus, one window of time after another, and turns it into a run's observations. It
/// runs its own event loop. Returns notes for the user: first what it found, and then any warnings.
Result<QStringList> importRange(const ImportRequest& request, const ImportHandlers& handlers);

} // namespace leaseline::collect
