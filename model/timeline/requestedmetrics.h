#pragma once

#include "model/catalog/requestedseries.h"
#include "model/observation/target.h"

#include <map>

namespace leaseline {

/// What is known of a metric that `--metric` asked for.
struct RequestedMetric {
    MetricRequest request;
    /// Null until a replica has had the metric, since the row depends on its type.
    std::shared_ptr<const catalog::RequestedRow> row;
    /// What each replica said last. One of another component is here only if it has the metric.
    std::map<Target, MetricOffer> offers;
    /// The most label sets that one replica has had while some found no room. It is 0 if all did.
    int labelSetsPastLimit = 0;
};

} // namespace leaseline
