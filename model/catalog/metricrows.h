#pragma once

#include "model/catalog/metrics.h"

namespace leaseline::catalog {

// The parts of the catalogue of metrics that have a file of their own. `allMetrics` joins them.

std::vector<Metric> apiServerRows();
std::vector<Metric> controllerManagerRows();
std::vector<Metric> etcdRows();
std::vector<Metric> startupRows();

/// The two rows for each process of a component.
Metric cpuRow(MetricId id, Source source);
Metric memoryRow(MetricId id, Source source);

} // namespace leaseline::catalog
