#pragma once

#include "model/collect/store/client/address.h"
#include "model/observation/observation.h"

namespace leaseline::collect {

struct ImportRequest {
    prometheus::Address address;
    /// For a service.
    std::optional<kube::ClusterAccess> cluster;
    WallTime from;
    WallTime to;

    /// What is wrong with the range.
    std::optional<Error> problem() const;
};

struct ImportHandlers {
    /// Takes the next observations. An error ends the import.
    std::function<std::optional<Error>(const Observations&)> store;
    /// Gets the share that is done, several times a second. False cancels.
    std::function<bool(double)> goOn;
};

/// Turns a past range of a store into a run's observations, in bounded requests. It runs an event loop of its own.
/// Gives notes for the user.
Result<QStringList> importRange(const ImportRequest& request, const ImportHandlers& handlers);

} // namespace leaseline::collect
