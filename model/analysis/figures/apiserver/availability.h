#pragma once

#include "model/analysis/figures/proof/measure.h"
#include "model/timeline/timeline.h"

namespace leaseline::analysis {

/// `share` and `longestOutageSeconds` of `/readyz` at the kubeconfig's address. Time in which only we could not reach
/// the cluster, or in which that can't be told, is left out.
Measures apiAvailabilityOf(const Timeline& timeline, Span range);

/// The same for each replica that was asked by itself, by its name.
std::map<QString, Measures> replicaAvailabilityOf(const Timeline& timeline, Span range);

} // namespace leaseline::analysis
