#pragma once

#include "model/collect/store/client/address.h"
#include "model/kube/failure.h"

namespace leaseline::prometheus {

inline constexpr const char* openShiftNamespace = "openshift-monitoring";

/// Gives the failure a next step that fits a store. The one that it comes with was written for an API server.
kube::Failure withStoreAdvice(kube::Failure failure, const Address& address);

/// How to connect to OpenShift's store. `routeHost` is the host of the Route thanos-querier, if it is known.
QString openShiftAdvice(const QString& routeHost = {});

} // namespace leaseline::prometheus
