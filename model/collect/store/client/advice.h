#pragma once

#include "model/collect/store/client/address.h"
#include "model/kube/failure.h"

namespace leaseline::prometheus {

inline constexpr const char* openShiftNamespace = "openshift-monitoring";

/// Replaces the next step, which a channel words for an API server.
kube::Failure withStoreAdvice(kube::Failure failure, const Address& address);

/// The way to OpenShift's store. `routeHost` is that of the route thanos-querier, if it is known.
QString openShiftAdvice(const QString& routeHost = {});

} // namespace leaseline::prometheus
